// Serves the page that the README's first example visits.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

const page = readFileSync(new URL("index.html", import.meta.url));

createServer((_, response) => response.writeHead(200, { "Content-Type": "text/html" }).end(page))
  .listen(8000, "127.0.0.1", () => console.log("The demo page is at http://127.0.0.1:8000/"));
