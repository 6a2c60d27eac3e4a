// Serves the built playground to this machine alone. No request ever names a file on disk.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { PROJECT_FILE, type Project } from "../playground/project.js";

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

/** Gives its address. Port 0 is any free one. `project` takes the place of the example that the page opens with. */
export async function servePlayground(folder: string, port: number, project?: () => Project): Promise<string> {
  const files = new Map(readdirSync(folder).map((name) => [name, (): string | Buffer => readFileSync(join(folder, name))]));
  if (project) files.set(PROJECT_FILE, () => JSON.stringify(project()));
  const server = createServer((request, response) => {
    const { status, body, type = "text/plain" } = answer(request, files);
    const headers = {
      "content-type": `${type}; charset=utf-8`,
      "cache-control": "no-store",
      "x-content-type-options": "nosniff",
    };
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(port, LOOPBACK), "listening");
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
}
