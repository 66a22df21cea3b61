// A static file server on loopback, which browsers count as secure enough for WebGPU.
// As a program: node serve.js FOLDER PORT

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".png": "image/png",
  ".wasm": "application/wasm",
};

/**
 * @param {string} folder
 * @param {number} port 0 for any free one.
 */
export async function serve(folder, port = 0) {
  const server = createServer(async (request, response) => {
    try {
      // Parsing resolves each "..", and the path is not decoded afterwards, so it stays inside the folder.
      const path = new URL(request.url ?? "/", "http://localhost").pathname.replace(/\/$/, "/index.html");
      const body = await readFile(join(folder, path));
      response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "text/plain", "cache-control": "no-store" });
      response.end(body);
    } catch {
      response.writeHead(404).end("not found");
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${address.port}/`, close: () => server.close().closeAllConnections() };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [folder, port] = process.argv.slice(2);
  try {
    console.log(`Open ${(await serve(folder, Number(port))).url} in a browser with WebGPU. Ctrl-C stops the server.`);
  } catch (error) {
    console.error(`Cannot serve on port ${port}; name another. ${error}`);
    process.exitCode = 1;
  }
}
