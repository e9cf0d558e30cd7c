import { browserPath, installed, refMatching } from "./shared.js";

/** @returns {import("./shared.js").Tools} */
const tools = (mcp) => ({
  open: [(url) => mcp.text("browser_navigate", { url })],
  snapshot: () => mcp.text("browser_snapshot"),
  target: refMatching(/\[ref=(\w+)\]/),
  click: [(target) => mcp.text("browser_click", { target })],
  fill: (target, text) => mcp.text("browser_type", { target, text }),
  async submit(fields, target) {
    await mcp.call("browser_fill_form", { fields: fields.map((field) => ({ ...field, name: "field", type: "textbox" })) });
    return mcp.text("browser_click", { target });
  },
  // Its only way to do several things in one call is a Playwright script.
  batch(url, fields, button) {
    const quote = JSON.stringify;
    const steps = [
      `await page.goto(${quote(url)})`,
      ...fields.map(({ target, value }) => `await page.fill(${quote(target)}, ${quote(value)})`),
      `await page.click(${quote(button)})`,
      `return page.ariaSnapshot({ mode: "ai" })`,
    ];
    return mcp.text("browser_run_code_unsafe", { code: `async (page) => { ${steps.join("; ")} }` });
  },
  evaluate: (expression) => mcp.text("browser_evaluate", { function: `() => ${expression}` }),
  screenshot: () => mcp.call("browser_take_screenshot", { type: "png", scale: "css" }),
});

function playwrightMcp(name, flags) {
  const command = [process.execPath, installed("@playwright/mcp/cli.js"), ...flags];
  command.push("--headless", "--isolated", "--no-sandbox", "--executable-path", browserPath, "--viewport-size", "1280x720");
  return {
    name,
    stdio: (dir) => ({ command, env: { HOME: dir } }),
    // The benchmark's client opens no stream on which pings could be answered.
    http: (dir) => ({ command: [...command, "--host", "127.0.0.1", "--port", "0"], env: { HOME: dir, PLAYWRIGHT_MCP_PING_TIMEOUT_MS: "0" } }),
    endpoint: (origin) => `${origin}/mcp`,
    tools,
  };
}

export const playwright = playwrightMcp("playwright", []);
export const playwrightTuned = playwrightMcp("playwright-tuned", ["--timeout-settle", "0", "--snapshot-mode", "none"]);
