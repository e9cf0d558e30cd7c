// Starts and ends a contender's server, and reads what Linux knows of its processes.
import { spawn } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { reportFailure } from "./report.js";

const GRACE_MS = 10_000;
const LOG_CHARS = 4000;

// Nothing else is inherited, so that no setting, proxy or NODE_EXTRA_CA_CERTS helps or slows anyone.
const INHERITED = ["PATH", "HOME", "LANG", "TMPDIR", "XDG_CACHE_HOME"];

const running = new Set();

export class Process {
  /** The end of standard error. */
  log = "";
  /** Ends what the server leaves running outside its own life. */
  beforeStop = async () => {};
  #stopped;

  /** @param {(dir: string) => {command: string[], env?: object}} describe Gets a fresh working folder. */
  constructor(describe) {
    this.dir = mkdtempSync(join(tmpdir(), "bench-"));
    const { command, env } = describe(this.dir);
    const inherited = Object.fromEntries(INHERITED.map((name) => [name, process.env[name]]));
    // Detached, so that Ctrl-C reaches the benchmark alone, which then stops it in order.
    this.child = spawn(command[0], command.slice(1), { cwd: this.dir, env: { ...inherited, ...env }, detached: true });
    const note = (text) => (this.log = (this.log + text).slice(-LOG_CHARS));
    this.child.stderr.on("data", note);
    this.child.stdin.on("error", note);
    this.exited = new Promise((resolve) => this.child.on("exit", resolve).on("error", (error) => resolve(note(error))));
    running.add(this);
  }

  /** The origin that an HTTP server names in its log once it listens. */
  origin() {
    return new Promise((resolve, reject) => {
      this.child.stdout.resume();
      this.child.stderr.on("data", () => {
        const address = /listening.*?((?:127\.0\.0\.1|localhost):\d+)\D/i.exec(this.log);
        if (address) resolve(`http://${address[1]}`);
      });
      this.exited.then(() => reject(new Error(`the server ended: ${this.log}`)));
    });
  }

  /** The proportional set size of the server and all its descendants, in MiB. */
  memory() {
    const kib = family(this.child.pid).map((pid) => /^Pss:\s+(\d+)/m.exec(procFile(pid, "smaps_rollup"))?.[1] ?? 0);
    return kib.reduce((sum, size) => sum + Number(size), 0) / 1024;
  }

  /** Whether the server or a descendant runs a program of this name. */
  runs(program) {
    return family(this.child.pid).some((pid) => procFile(pid, "cmdline").split(/[\0 ]/)[0].endsWith(`/${program}`));
  }

  stop() {
    return (this.#stopped ??= this.#stop());
  }

  async #stop() {
    await this.beforeStop().catch((error) => reportFailure("stopping a server", error));
    this.child.stdin.end();
    this.child.kill("SIGTERM");
    const timer = setTimeout(() => this.child.kill("SIGKILL"), GRACE_MS);
    await this.exited;
    clearTimeout(timer);
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 10 });
    running.delete(this);
  }
}

export const stopAll = () => Promise.all([...running].map((server) => server.stop()));

/** A file of /proc/pid, or nothing if the process has ended meanwhile. */
function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch (error) {
    if (error.code === "ENOENT" || error.code === "ESRCH") return "";
    throw error;
  }
}

function family(root) {
  const pids = readdirSync("/proc").map(Number).filter(Boolean);
  const parents = new Map(pids.map((pid) => [pid, Number(/^PPid:\s+(\d+)/m.exec(procFile(pid, "status"))?.[1])]));
  const found = [root];
  for (const parent of found) found.push(...pids.filter((pid) => parents.get(pid) === parent));
  return found;
}
