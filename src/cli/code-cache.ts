// V8's code cache saves compiling the bundle on every start. V8 checks little more than its own version and the length of
// the source, and it crashes on a cache that another build of Node made or that is damaged. So this file checks both.
import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";
import { makeFolder } from "./make-folder.js";
import { VERSION } from "./version.js";

const ALIGNMENT = 8;
const WRAPPER = ["(function (module, require, __filename) {", "\n})"] as const;

interface Location {
  readonly file: string;
  /** A cache is code, so outside the installation only a file that the user owns is trusted. */
  readonly owner?: number;
}

/** Beside the bundle, then in the user's cache folder, then in the temporary folder. */
function* locationsFor(bundle: string): Generator<Location> {
  const { env, platform } = process;
  // V8 rejects a cache made under other flags. With a file of their own, such runs do not replace the usual one.
  const flags = process.execArgv.length > 0 || env.NODE_OPTIONS ? "-flags" : "";
  const name = `${VERSION}-node-${process.version}-${process.arch}${flags}.cache`;
  yield { file: join(dirname(bundle), "cache", name) };
  const owner = process.getuid?.();
  const inHome = env.HOME && join(env.HOME, platform === "darwin" ? "Library/Caches" : ".cache");
  const personal = env.XDG_CACHE_HOME || env.LOCALAPPDATA || inHome;
  if (personal && isAbsolute(personal)) yield { file: join(personal, "tspin", name), owner };
  yield { file: join(process.getBuiltinModule("node:os").tmpdir(), `tspin-${owner ?? "cache"}`, name), owner };
}

/** The first line of a cache file. It identifies the Node executable, the source and the data that follow. */
function headerOf(source: Buffer, data: Buffer): string {
  const { execPath, version, versions } = process;
  const { size, mtimeMs } = statSync(execPath);
  const line = `${JSON.stringify([execPath, size, mtimeMs, version, versions.v8, crc32(source), crc32(data)])}\n`;
  // V8 would first copy data that is not aligned.
  return " ".repeat(-Buffer.byteLength(line) & (ALIGNMENT - 1)) + line;
}

function readCache({ file, owner }: Location, source: Buffer): Buffer | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    if (owner !== undefined && fstatSync(descriptor).uid !== owner) return undefined;
    const bytes = readFileSync(descriptor);
    const start = bytes.indexOf("\n") + 1;
    const data = bytes.subarray(start);
    return bytes.toString("utf8", 0, start) === headerOf(source, data) ? data : undefined;
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function isWritable({ file }: Location): boolean {
  const folder = dirname(file);
  try {
    makeFolder(folder);
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Other processes see the whole file or none. A failure costs only time, so it is not reported. */
function writeCache({ file }: Location, source: Buffer, data: Buffer): void {
  const temporary = `${file}.${Math.random().toString(36).slice(2)}.tmp`;
  try {
    try {
      writeFileSync(temporary, Buffer.concat([Buffer.from(headerOf(source, data)), data]), { flag: "wx", mode: 0o644 });
      renameSync(temporary, file);
    } finally {
      rmSync(temporary, { force: true });
    }
  } catch {}
}

/** It reads the file into its place in the wrapper, since each copy of a bundle costs a millisecond. */
function readWrapped(filename: string): Buffer {
  const [head, tail] = WRAPPER;
  const descriptor = openSync(filename, "r");
  try {
    const end = head.length + fstatSync(descriptor).size;
    const wrapped = Buffer.allocUnsafe(end + tail.length);
    let at = wrapped.write(head);
    for (let count = 1; count > 0 && at < end; at += count) count = readSync(descriptor, wrapped, at, end - at, null);
    return wrapped.subarray(0, at + wrapped.write(tail, at));
  } finally {
    closeSync(descriptor);
  }
}

/** Compiles a CommonJS bundle, in ASCII, to a script that gives a function of `module`, `require` and `__filename`. */
export function compileCached(filename: string): Script {
  const source = readWrapped(filename);
  const code = source.toString("latin1");
  for (const location of locationsFor(filename)) {
    const cachedData = readCache(location, source);
    const script = cachedData && new Script(code, { filename, cachedData });
    if (script?.cachedDataRejected === false) return script;
  }
  const location = [...locationsFor(filename)].find(isWritable);
  if (!location) return new Script(code, { filename });
  // Every function is compiled now, so that the cache serves all commands. It must be saved under the usual flags.
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  setFlagsFromString("--no-lazy");
  const script = new Script(code, { filename });
  setFlagsFromString("--lazy");
  writeCache(location, source, script.createCachedData());
  return script;
}
