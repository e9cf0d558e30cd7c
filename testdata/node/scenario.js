// Drives the main scenario through one of the official TypeScript clients and prints what it saw.
// Usage: node scenario.js sdk|client MCP_URL PAGE_URL
const [library, endpoint, page] = process.argv.slice(2);
const identity = { name: "scenario", version: "1" };

const libraries = {
  async sdk() {
    const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
    const { StreamableHTTPClientTransport } = await import("@modelcontextprotocol/sdk/client/streamableHttp.js");
    return [new Client(identity), new StreamableHTTPClientTransport(new URL(endpoint))];
  },
  async client() {
    const { Client, StreamableHTTPClientTransport } = await import("@modelcontextprotocol/client");
    const options = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
    return [new Client(identity, options), new StreamableHTTPClientTransport(new URL(endpoint))];
  },
};

const [client, transport] = await libraries[library]();
await client.connect(transport);

async function call(name, args) {
  const result = await client.callTool({ name, arguments: args });
  if (result.isError) throw new Error(`${name}: ${result.content[0].text}`);
  return result;
}

const tools = (await client.listTools()).tools.map((tool) => tool.name);
await call("puppeteer_navigate", { url: page });
await call("puppeteer_fill_form_field", { selector: "#name", value: "Ada" });
await call("puppeteer_click_element", { selector: "button" });
const text = await call("puppeteer_get_element_text", { selector: "#out" });
const screenshot = await call("puppeteer_take_page_screenshot", {});
console.log(JSON.stringify({ revision: transport.protocolVersion, tools, text, screenshot }));
await client.close();
