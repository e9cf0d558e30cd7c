// Statistics and Markdown. Tables go to standard output, all else to standard error.

/** The nearest-rank percentile. */
export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

export const median = (values) => percentile(values, 0.5);

export const figure = (value) =>
  Number.isFinite(value) ? value.toLocaleString("en", value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 }) : "–";

/** The cells for a ratio and its bound, which is an upper one unless `atLeast`. */
export function verdict(ratio, bound, atLeast = false) {
  if (!Number.isFinite(ratio)) return ["–", "–"];
  if (bound === undefined) return [ratio.toFixed(2), "–"];
  const met = atLeast ? ratio >= bound : ratio <= bound;
  return [ratio.toFixed(2), `${atLeast ? "≥" : "≤"} ${bound} ${met ? "met" : "**missed**"}`];
}

export function printTable(caption, header, rows) {
  const lines = [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`\n${caption}\n\n${lines.join("\n")}`);
}

/** Reports a wrong outcome, which makes the run fail once it has finished. */
export function reportFailure(where, error) {
  console.error(`FAILED ${where}: ${error.message}`);
  process.exitCode = 1;
}
