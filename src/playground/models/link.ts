// A model in the fragment of a link, which a browser does not send to the server: gzipped JSON in base64url.
import { fromUint8Array, toUint8Array } from "js-base64";
import { grouped } from "../../promela/interpreter/wording.js";
import { MOST_CHARACTERS } from "../../text/source.js";
import { FORMAT_VERSION, type NamedProject, type Published } from "../project.js";
import { readProject } from "../project-format.js";

const PREFIX = "#model=";
/** Firefox opens no address that is much longer. */
const MOST_FRAGMENT_CHARACTERS = 1_000_000;

export function isModelFragment(fragment: string): boolean {
  return fragment.startsWith(PREFIX);
}

/** Throws an `Error` whose message is for the user. */
export async function fragmentOf({ name, project }: NamedProject): Promise<string> {
  const json = new Blob([JSON.stringify({ version: FORMAT_VERSION, name, ...project } satisfies Published)]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const fragment = PREFIX + fromUint8Array(new Uint8Array(packed), true);
  if (json.size > MOST_CHARACTERS || fragment.length > MOST_FRAGMENT_CHARACTERS) throw new Error("it is too large for a link");
  return fragment;
}

/** Throws an `Error` whose message is for the user. */
export async function readFragment(fragment: string): Promise<NamedProject> {
  let size = 0;
  // A short link can unpack to a gigabyte.
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MOST_CHARACTERS) output.terminate();
      else output.enqueue(chunk);
    },
  });
  let json: unknown;
  try {
    const packed = new Blob([new Uint8Array(toUint8Array(fragment.slice(PREFIX.length)))]);
    json = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(limit)).json();
  } catch {
    throw new Error(
      size > MOST_CHARACTERS ? `it holds more than ${grouped(MOST_CHARACTERS)} bytes` : "it is damaged or cut short",
    );
  }
  const { name, project } = readProject(json);
  return { name, project };
}
