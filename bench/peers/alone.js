// browserd by itself, over /jsonrpc: the front end's cost, and how costs grow.
import assert from "node:assert/strict";
import net from "node:net";
import { mustShow } from "./agent.js";
import { browserd } from "./contenders/browserd.js";
import { jsonRpc } from "./mcp.js";
import { Process } from "./process.js";
import { figure, median, percentile, printTable, verdict } from "./report.js";
import { newId, proof } from "./site.js";

const FRONT_END_TARGET_MS = 0.3;
const GROWTH = 10;
// "About ten times" leaves a fifth for noise.
const GROWTH_TARGET = 12;

async function startUnlimited() {
  const server = new Process((dir) => {
    const { command, env } = browserd.http(dir);
    return { command, env: { ...env, BROWSERD_RATE_LIMIT: "0" } };
  });
  const origin = await server.origin();
  const call = jsonRpc(origin);
  // The browser's launch would compete for the processors.
  await call("page.goto", { url: "about:blank" });
  return { server, origin, call };
}

/** The time of work, whose result is checked once the clock has stopped. */
async function timed(work, check) {
  const start = performance.now();
  const result = await work();
  const ms = performance.now() - start;
  check(result);
  return ms;
}

/**
 * Returns a function that sends one fixed request on a kept-alive socket and
 * gives the whole response. Node's HTTP client would cost more than the server.
 */
function repeatedRequest(origin, line, body = "") {
  const { host, hostname, port } = new URL(origin);
  const request = Buffer.from(`${line} HTTP/1.1\r\nHost: ${host}\r\nContent-Length: ${body.length}\r\n\r\n${body}`);
  const socket = net.connect({ host: hostname, port, noDelay: true }).setEncoding("latin1");
  const chunks = socket[Symbol.asyncIterator]();
  return async function send() {
    socket.write(request);
    for (let response = ""; ; ) {
      const { value, done } = await chunks.next();
      assert.ok(!done, "the service closed the connection");
      response += value;
      const headEnd = response.indexOf("\r\n\r\n");
      if (headEnd < 0) continue;
      const length = /^content-length: (\d+)/im.exec(response)?.[1];
      assert.ok(length, "the response has no Content-Length");
      if (response.length >= headEnd + 4 + Number(length)) return response;
    }
  };
}

export async function measureFrontEnd({ rounds }) {
  const { origin } = await startUnlimited();
  const askStatus = repeatedRequest(origin, "POST /jsonrpc", JSON.stringify({ jsonrpc: "2.0", id: 1, method: "server.status" }));
  const askHealth = repeatedRequest(origin, "GET /health");
  const count = rounds * 300;
  const status = [];
  const floor = [];
  for (let i = 0; i < 2 * count; i++) {
    status.push(await timed(askStatus, (response) => mustShow(response, '"version"')));
    floor.push(await timed(askHealth, (response) => mustShow(response, '"ok"')));
  }
  const spread = (times) => [median(times.slice(count)), percentile(times.slice(count), 0.99)];
  printTable(
    `Round trips on a kept-alive socket: ${figure(count)} each, after as many to warm up.`,
    ["Request", "p50 (ms)", "p99 (ms)", "Target"],
    [
      ["`server.status` over /jsonrpc", ...spread(status).map(figure), verdict(spread(status)[0], FRONT_END_TARGET_MS)[1]],
      ["`GET /health`, for comparison", ...spread(floor).map(figure), "–"],
    ],
  );
}

/** Each takes a size, and gives its costs by name. */
const growing = [
  {
    unit: "rows",
    size: 500,
    async run({ call, site }, rows) {
      const onNewTable = async (method, params) => {
        const id = newId();
        const lastRow = proof(`${id}end`);
        await call("page.goto", { url: `${site}/orders?id=${newId()}` });
        await call("page.evaluate", { script: `loadTable("${id}", ${rows})` });
        return timed(() => call(method, params), (result) => mustShow(JSON.stringify(result), lastRow));
      };
      return {
        "Whole snapshot (ms)": await onNewTable("page.snapshot", { max_chars: 1_000_000 }),
        "Whole page as Markdown (ms)": await onNewTable("page.read", { max_chars: 1_000_000 }),
        "Search (ms)": await onNewTable("page.search", { regex: "p[0-9a-f]{8}" }),
      };
    },
  },
  {
    unit: "messages",
    size: 100,
    async run({ call, site }, messages) {
      const id = newId();
      await call("context.close", { all: true });
      await call("page.goto", { url: `${site}/orders?id=${id}` });
      const log = () => call("page.evaluate", { script: `for (let i = 0; i < ${messages}; i++) console.log("${id}", i); return true` });
      return {
        "Write to the console (ms)": await timed(log, ({ value }) => assert.ok(value)),
        "Read the console's log (ms)": await timed(() => call("puppeteer.get_console_logs"), ({ logs }) => assert.equal(logs.length, messages)),
      };
    },
  },
  {
    unit: "contexts",
    size: 3,
    async run({ call, site, server }, count) {
      await call("context.close", { all: true });
      const open = async (context) => {
        const id = newId();
        return timed(() => call("page.goto", { context, url: `${site}/orders?id=${id}` }), ({ snapshot }) => mustShow(snapshot, proof(id)));
      };
      let total = 0;
      for (let i = 0; i < count; i++) total += await open(`c${i}`);
      return {
        "Open a page in each (ms)": total,
        "One more page in one of them (ms)": await open("c0"),
        "List them (ms)": await timed(() => call("context.list"), ({ contexts }) => assert.equal(contexts.length, count)),
        "Total PSS (MiB)": server.memory(),
      };
    },
  },
];

export async function measureGrowth({ site, rounds }) {
  const service = { ...(await startUnlimited()), site };
  const count = Math.ceil(rounds / 5);
  const rows = [];
  for (const { unit, size, run } of growing) {
    console.error(`growth: ${unit}…`);
    const small = [];
    const large = [];
    for (let round = 0; round < count; round++) {
      small.push(await run(service, size));
      large.push(await run(service, size * GROWTH));
    }
    for (const name of Object.keys(small[0])) {
      const [before, after] = [small, large].map((costs) => median(costs.map((cost) => cost[name])));
      rows.push([name, `${size} → ${figure(size * GROWTH)} ${unit}`, figure(before), figure(after), ...verdict(after / before, GROWTH_TARGET)]);
    }
  }
  printTable(`Ten times the size: medians of ${count} rounds.`, ["Cost", "Size", "Small", "Large", "Ratio", "Target"], rows);
}
