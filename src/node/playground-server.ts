// Serves the built playground to this machine alone. No request ever names a file on disk.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { FORMAT_VERSION, PROJECT_FILE, type Published, SERVER_HEADER } from "../playground/project.js";

const LOOPBACK = "127.0.0.1";
/** Another site could point a name of its own at this address, and then read the model. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

const TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
};

interface Answer {
  readonly status: number;
  readonly body: string | Buffer;
  readonly type?: string;
}

function answer({ method, headers, url = "" }: IncomingMessage, files: ReadonlyMap<string, () => string | Buffer>): Answer {
  if (!OWN_HOST.test(headers.host ?? "")) return { status: 403, body: "The playground only answers as localhost." };
  if (method !== "GET" && method !== "HEAD") return { status: 405, body: "The playground only serves files." };
  const name = url.replace(/\?.*/, "").slice(1) || "index.html";
  const read = files.get(name);
  try {
    return read ? { status: 200, body: read(), type: TYPES[extname(name)] } : { status: 404, body: "There is no such file." };
  } catch (error) {
    return { status: 500, body: error instanceof Error ? error.message : String(error) };
  }
}

/** On the first port that is free. Port 0 is any free one. */
async function listen(server: Server, [port, ...spare]: readonly number[]): Promise<void> {
  try {
    await once(server.listen(port, LOOPBACK), "listening");
  } catch (error) {
    if (spare.length === 0) throw error;
    await listen(server, spare);
  }
}

/** Gives its address. `model` takes the place of the example that the page opens with. */
export async function servePlayground(
  folder: string,
  ports: readonly number[],
  model?: () => Omit<Published, "version">,
): Promise<URL> {
  const files = new Map(readdirSync(folder).map((name) => [name, (): string | Buffer => readFileSync(join(folder, name))]));
  if (model) files.set(PROJECT_FILE, () => JSON.stringify({ version: FORMAT_VERSION, ...model() }));
  const server = createServer((request, response) => {
    const { status, body, type = "text/plain" } = answer(request, files);
    const headers = {
      "content-type": `${type}; charset=utf-8`,
      "cache-control": "no-store",
      "x-content-type-options": "nosniff",
      [SERVER_HEADER]: ports.length > 1 && request.socket.localPort !== ports[0] ? "moved" : "local",
    };
    response.writeHead(status, headers).end(body);
  });
  await listen(server, ports);
  return new URL(`http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`);
}
