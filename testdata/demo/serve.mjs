// Serves the pages that the examples of the README and of docs/agents.md visit.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

const [index, shop] = ["index.html", "shop.html"].map((name) => readFileSync(new URL(name, import.meta.url)));

createServer((request, response) => response.writeHead(200, { "Content-Type": "text/html" }).end(request.url === "/shop.html" ? shop : index))
  .listen(8000, "127.0.0.1", () => console.log("The demo page is at http://127.0.0.1:8000/"));
