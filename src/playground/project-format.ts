// Reads a project from JSON that anyone may have written.
import { basename } from "pathe";
import * as v from "valibot";
import { isObject } from "../text/json-shape.js";
import { FAIRNESSES, FORMAT_VERSION, LOGICS, type NamedProject } from "./project.js";

const MOST_FILES = 1000;

const NAME = v.pipe(v.string(), v.nonEmpty(), v.maxLength(4096));
const TEXTS = v.optional(v.array(v.string()), []);
const BASE64 = v.pipe(
  v.string(),
  v.regex(/^[A-Za-z\d+/]*={0,2}$/),
  v.check(({ length }) => length % 4 === 0),
);
const FILE = v.union([v.object({ path: NAME, text: v.string() }), v.object({ path: NAME, base64: BASE64 })]);

const PUBLISHED = v.object({
  version: v.optional(v.literal(FORMAT_VERSION)),
  name: v.optional(NAME),
  onDisk: v.optional(NAME),
  files: v.pipe(
    v.array(FILE),
    v.nonEmpty(),
    v.maxLength(MOST_FILES),
    v.check((files) => new Set(files.map(({ path }) => path)).size === files.length),
  ),
  defines: TEXTS,
  includePaths: TEXTS,
  realPaths: v.optional(v.array(v.tuple([v.string(), v.string()])), []),
  formula: v.optional(v.string(), ""),
  logic: v.optional(v.picklist(LOGICS), "LTL"),
  fairness: v.optional(v.picklist(FAIRNESSES), "none"),
});

/** Takes a `Published`, or a single file. Throws an `Error` whose message is for the user. */
export function readProject(json: unknown): NamedProject & { readonly onDisk?: string } {
  if (isObject(json) && typeof json.version === "number" && json.version > FORMAT_VERSION)
    throw new Error("it was made by a newer version of tspin");
  const read = v.safeParse(PUBLISHED, isObject(json) && "path" in json ? { files: [json] } : json, { abortEarly: true });
  if (!read.success) throw new Error(`its ${v.getDotPath(read.issues[0]) ?? "content"} is not valid`);
  const { version: _, name, onDisk, ...project } = read.output;
  return { name: name ?? basename(project.files[0].path), onDisk, project };
}
