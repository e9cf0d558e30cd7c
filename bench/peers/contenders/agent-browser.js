import { execFile } from "node:child_process";
import { chmodSync } from "node:fs";
import { promisify } from "node:util";
import { browserPath, installed, refMatching } from "./shared.js";

// The native program, without the Node wrapper that would add to its start.
const binary = installed(`agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);

const environment = (dir) => ({
  HOME: dir,
  AGENT_BROWSER_SOCKET_DIR: dir,
  AGENT_BROWSER_NO_VERSION_CHECK: "1",
  AGENT_BROWSER_EXECUTABLE_PATH: browserPath,
  AGENT_BROWSER_ARGS: "--no-sandbox",
  // Ends the daemon even if the benchmark is killed before it can.
  AGENT_BROWSER_IDLE_TIMEOUT_MS: "300000",
});

const ref = refMatching(/ref=(e\d+)/);

export const agentBrowser = {
  name: "agent-browser",
  stdio(dir) {
    // Its install script, which is not run, would do this.
    chmodSync(binary, 0o755);
    // The debug profile holds the batch tool.
    return { command: [binary, "mcp", "--tools", "core,debug"], env: environment(dir) };
  },
  /** Its daemon outlives the MCP server. */
  close: (dir) => promisify(execFile)(binary, ["close"], { cwd: dir, env: environment(dir) }),

  /** @returns {import("./shared.js").Tools} */
  tools(mcp) {
    const call = (name, args) => mcp.text(`agent_browser_${name}`, args);
    const batch = (...commands) => call("batch", { commands, bail: true, omitCommand: true });
    const click = (selector) => call("click", { selector });
    const fill = (selector, text) => call("fill", { selector, text });
    return {
      open: [(url) => call("open", { url }), (url) => batch(["open", url], ["snapshot", "-c"])],
      // By default it lists controls alone, and no text.
      snapshot: () => call("snapshot", { interactive: false, compact: true }),
      target: (snapshot, control) => `@${ref(snapshot, control)}`,
      click: [
        click,
        (target) => batch(["click", target], ["snapshot", "-c"]),
        (target, awaited) => batch(["click", target], ["wait", "--text", awaited], ["snapshot", "-c"]),
      ],
      fill,
      async submit(fields, button) {
        for (const { target, value } of fields) await fill(target, value);
        return click(button);
      },
      batch: (url, fields, button, awaited) =>
        batch(
          ["open", url],
          ...fields.map(({ target, value }) => ["fill", target, value]),
          ["click", button],
          ["wait", "--text", awaited],
          ["snapshot", "-c"],
        ),
      evaluate: (script) => call("eval", { script }),
      screenshot: () => mcp.call("agent_browser_screenshot"),
    };
  },
};
