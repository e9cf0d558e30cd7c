import { browserPath, installed, refMatching } from "./shared.js";

export const chromeDevtools = {
  name: "chrome-devtools",
  stdio: (dir) => ({
    command: [
      process.execPath,
      installed("chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js"),
      ...["--no-usage-statistics", "--no-performance-crux", "--headless", "--isolated"],
      ...["--executable-path", browserPath, "--chrome-arg=--no-sandbox", "--viewport", "1280x720"],
    ],
    env: { HOME: dir, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1", CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: "1" },
  }),

  /** @returns {import("./shared.js").Tools} */
  tools(mcp) {
    const call = (name, args) => mcp.text(name, { pageId: 1, ...args });
    const click = (uid) => call("click", { uid, includeSnapshot: true });
    return {
      open: [(url) => call("navigate_page", { url })],
      snapshot: () => call("take_snapshot"),
      target: refMatching(/uid=(\S+)/),
      click: [click],
      fill: (uid, value) => call("fill", { uid, value }),
      async submit(fields, button) {
        await call("fill_form", { elements: fields.map(({ target, value }) => ({ uid: target, value })) });
        return click(button);
      },
      evaluate: (expression) => call("evaluate_script", { function: `() => ${expression}`, waitForStableDom: false }),
      screenshot: () => mcp.call("take_screenshot", { pageId: 1 }),
    };
  },
};
