// Lets a published playground open offline. The network comes first, so a newly published file is never hidden by an old one.
import { CACHED_HEADER, EXAMPLES_FILE, PROJECT_FILE } from "./project.js";

/** The DOM's library of types has none for a service worker. */
interface WorkerEvent extends Event {
  readonly request: Request;
  respondWith(response: Promise<Response>): void;
  waitUntil(work: Promise<unknown>): void;
}
declare function skipWaiting(): Promise<void>;

const PAGE = "index.html";
const FILES = [PAGE, "main.js", "playground.css", PROJECT_FILE, EXAMPLES_FILE];
/** These are only kept once a model has needed them. */
const READER = /^read-\w+\.js$/;
const FOLDER = new URL(".", location.href).href;
const CACHE = `tspin playground ${FOLDER}`;
/** After so long without an answer, the network counts as down. */
const PATIENCE_MILLISECONDS = 10_000;

async function fromCache(name: string): Promise<Response | undefined> {
  const cached = await caches.match(name, { cacheName: CACHE }).catch(() => undefined);
  const type = cached?.headers.get("content-type") ?? "";
  return cached && new Response(cached.body, { headers: { "content-type": type, [CACHED_HEADER]: "yes" } });
}

async function respond(event: WorkerEvent, name: string): Promise<Response> {
  const fetched = fetch(event.request, { cache: "no-cache" }).then((response) => {
    const copy = response.clone();
    if (response.ok) event.waitUntil(caches.open(CACHE).then((cache) => cache.put(name, copy)));
    return response;
  });
  event.waitUntil(Promise.allSettled([fetched]));
  const timeout = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS));
  const response = await Promise.race([fetched, timeout]).catch(() => undefined);
  return response && response.status < 500 ? response : ((await fromCache(name)) ?? fetched);
}

addEventListener("install", (event) => {
  const requests = FILES.map((name) => new Request(name, { cache: "no-cache" }));
  const cached = caches.open(CACHE).then((cache) => cache.addAll(requests));
  (event as WorkerEvent).waitUntil(cached.then(() => skipWaiting()));
});

addEventListener("fetch", (plainEvent) => {
  const event = plainEvent as WorkerEvent;
  const { url, method } = event.request;
  const name = url.replace(/[?#].*/, "").slice(FOLDER.length) || PAGE;
  if (method === "GET" && url.startsWith(FOLDER) && (FILES.includes(name) || READER.test(name)))
    event.respondWith(respond(event, name));
});
