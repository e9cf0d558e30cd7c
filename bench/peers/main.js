// Measures browserd beside its peers. Linux only; `--help` lists the options.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import os from "node:os";
import { parseArgs } from "node:util";
import { measureFrontEnd, measureGrowth } from "./alone.js";
import { compareClients } from "./clients.js";
import { agentBrowser } from "./contenders/agent-browser.js";
import { browserd } from "./contenders/browserd.js";
import { chromeDevtools } from "./contenders/chrome-devtools.js";
import { playwright, playwrightTuned } from "./contenders/playwright.js";
import { browserPath } from "./contenders/shared.js";
import { compareLoop } from "./loop.js";
import { stopAll } from "./process.js";
import { reportFailure } from "./report.js";
import { scenarios } from "./scenarios.js";
import { serveSite } from "./site.js";

const contenders = [browserd, playwright, playwrightTuned, agentBrowser, chromeDevtools];
const contenderNames = contenders.map(({ name }) => name);
const otherTables = { clients: compareClients, frontend: measureFrontEnd, growth: measureGrowth };
const scenarioNames = [...Object.keys(scenarios), ...Object.keys(otherTables)];

const flags = {
  scenarios: { default: scenarioNames.join(), help: "what to measure; loop stands for the whole first table" },
  contenders: { default: contenderNames.join(), help: "whom to measure" },
  rounds: { default: "15", help: "timed rounds; slow scenarios take a fraction of them" },
  warmup: { default: "2", help: "untimed rounds before those of a quick scenario" },
  clients: { default: "1,8,32", help: "numbers of concurrent HTTP clients" },
  seconds: { default: "5", help: "how long each number of clients works" },
};

function printUsage() {
  for (const [name, flag] of Object.entries(flags)) console.log(`--${name} ${flag.default}\n    ${flag.help}`);
  console.log("TESTKIT_BINARY names the browserd to run (default bin/browserd). BENCH_TRACE=1 prints every tool call.");
}

function choose(given, known) {
  const unknown = given.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`"${unknown}" is not one of ${known.join(", ")}`);
  return known.filter((name) => given.includes(name));
}

function wholeNumber(text, least) {
  if (!/^\d+$/.test(text) || Number(text) < least) throw new Error(`"${text}" is not a whole number from ${least}`);
  return Number(text);
}

function printSetUp() {
  const cpus = os.cpus();
  const browser = execFileSync(browserPath, ["--version"], { encoding: "utf8" }).trim();
  const { dependencies } = JSON.parse(readFileSync(new URL("package.json", import.meta.url), "utf8"));
  const peers = Object.entries(dependencies).map((entry) => entry.join(" "));
  const memory = (os.totalmem() / 2 ** 30).toFixed(0);
  console.log(`${os.availableParallelism()} cores of ${cpus[0].model}, ${memory} GiB, ${os.type()} ${os.arch()}; load ${os.loadavg()[0].toFixed(1)} at the start.`);
  console.log(`${browser}, Node ${process.versions.node}; ${peers.join(", ")}.`);
}

async function main() {
  const stringFlags = Object.entries(flags).map(([name, flag]) => [name, { type: "string", default: flag.default }]);
  const { values } = parseArgs({ options: { ...Object.fromEntries(stringFlags), help: { type: "boolean" } } });
  if (values.help) return printUsage();
  const names = choose(values.scenarios.split(",").flatMap((name) => (name === "loop" ? Object.keys(scenarios) : name)), scenarioNames);
  const chosen = choose(values.contenders.split(","), contenderNames);
  const options = {
    contenders: contenders.filter(({ name }) => chosen.includes(name)),
    rounds: wholeNumber(values.rounds, 1),
    warmup: wholeNumber(values.warmup, 0),
    clients: values.clients.split(",").map((text) => wholeNumber(text, 1)).sort((a, b) => a - b),
    seconds: wholeNumber(values.seconds, 1),
    site: await serveSite(),
  };

  printSetUp();
  const loop = names.filter((name) => name in scenarios);
  const tables = Object.entries(otherTables).filter(([name]) => names.includes(name));
  if (loop.length) tables.unshift(["loop", () => compareLoop(loop, options)]);
  for (const [name, measure] of tables) {
    await measure(options).catch((error) => reportFailure(name, error));
    await stopAll();
  }
  console.error(`Took ${process.uptime().toFixed(0)} s.`);
}

for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stopAll().finally(() => process.exit(1)));
await main().catch((error) => reportFailure("the benchmark", error));
process.exit();
