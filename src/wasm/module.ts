// Collects functions and globals, and encodes them in WebAssembly's binary format.

import {
  type BodyWriter,
  Code,
  type CodeType,
  type Int,
  immediate,
  type Label,
  type Local,
  type Part,
  repeatable,
  TYPE_CODES,
  unsignedBytes,
  type ValueType,
} from "./code.js";
import { type Mutable, readLocal } from "./control.js";
import { int, type Operand } from "./integers.js";

const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const END = 0x0b;
const SECTION = { custom: 0, type: 1, import: 2, function: 3, memory: 5, global: 6, export: 7, code: 10 };
const EXTERNAL = { function: 0, memory: 2 };
const FUNCTION_NAMES = 1;
const TOO_LARGE = /maximum function size|br_table|local count too large/;
export const PAGE_BYTES = 2 ** 16;
const MAX_PAGES = 2 ** 16;

export class CodeTooLarge extends Error {}

/** Every memory is shared. A `wide` one has 64-bit addresses. */
export interface MemoryType {
  readonly wide: boolean;
  readonly minPages: number;
  readonly maxPages: number;
}

export const GROWABLE: MemoryType = { wide: false, minPages: 0, maxPages: MAX_PAGES };

function limitsOf({ wide, minPages, maxPages }: MemoryType): number[] {
  return [wide ? 7 : 3, ...unsignedBytes(minPages), ...unsignedBytes(maxPages)];
}

class Bytes {
  private buffer = new Uint8Array(256);
  private length = 0;

  get content(): Uint8Array<ArrayBuffer> {
    return this.buffer.subarray(0, this.length);
  }

  private reserve(extra: number): void {
    if (this.length + extra <= this.buffer.length) return;
    const larger = new Uint8Array(2 * (this.length + extra));
    larger.set(this.buffer);
    this.buffer = larger;
  }

  byte(value: number): void {
    if (this.length === this.buffer.length) this.reserve(1);
    this.buffer[this.length++] = value;
  }

  append(bytes: ArrayLike<number>): void {
    this.reserve(bytes.length);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
  }

  unsigned(value: number): void {
    let rest = value;
    for (; rest > 0x7f; rest >>>= 7) this.byte((rest & 0x7f) | 0x80);
    this.byte(rest);
  }

  sized(bytes: ArrayLike<number>): void {
    this.unsigned(bytes.length);
    this.append(bytes);
  }

  text(value: string): void {
    // Only exports are looked up by name, and theirs are in ASCII.
    this.unsigned(value.length);
    for (let index = 0; index < value.length; index++) this.byte(value.charCodeAt(index) & 0x7f);
  }

  section<T>(id: number, items: readonly T[], write: (out: Bytes, item: T, index: number) => void): void {
    const body = new Bytes();
    body.unsigned(items.length);
    for (const [index, item] of items.entries()) write(body, item, index);
    this.byte(id);
    this.sized(body.content);
  }
}

class Body extends Bytes implements BodyWriter {
  readonly locals: ValueType[] = [];
  private readonly free: Record<ValueType, number[]> = { i32: [], i64: [], v128: [] };
  private depth = 0;

  constructor(private readonly parameters: number) {
    super();
  }

  open(label?: Label): void {
    this.depth++;
    if (label) label.depth = this.depth;
  }

  close(): void {
    this.depth--;
    this.byte(END);
  }

  depthOf(label: Label): number {
    return this.depth - label.depth;
  }

  claim(local: Local): void {
    local.index = this.free[local.type].pop() ?? this.parameters + this.locals.push(local.type) - 1;
  }

  release(local: Local): void {
    this.free[local.type].push(local.index);
  }

  /** Not recursive, since generated models have very long expressions. */
  write(root: Code<CodeType>): void {
    const outer: Code<CodeType>["parts"][] = [];
    const resumeAt: number[] = [];
    let parts = root.parts;
    for (let index = 0, depth = 0; index < parts.length || depth > 0; ) {
      if (index === parts.length) {
        parts = outer[--depth];
        index = resumeAt[depth];
      }
      const part = parts[index++];
      if (typeof part === "number") {
        if (part >= 0) this.byte(part);
        else this.unsigned(-part);
      } else if (typeof part === "function") part(this);
      else {
        if (index < parts.length) {
          outer[depth] = parts;
          resumeAt[depth++] = index;
        }
        parts = part.parts;
        index = 0;
      }
    }
  }
}

/** Every parameter is an `i32`. */
export type Callable<R extends CodeType> = (...args: readonly Operand[]) => Code<R>;

/** A compiled module, with the type of its exports. */
export type Module<Exports> = WebAssembly.Module & { readonly exports?: Exports };

const encodings = new WeakMap<WebAssembly.Module, Uint8Array<ArrayBuffer>>();

/** What a `ModuleBuilder` of this thread has compiled it from. */
export function bytesOf(module: WebAssembly.Module): Uint8Array<ArrayBuffer> {
  const bytes = encodings.get(module);
  if (!bytes) throw new Error("this module was built elsewhere");
  return bytes;
}

type Arity<Export> = Export extends (...args: infer Parameters) => unknown ? Parameters["length"] : never;
type ResultOf<Export> = Export extends (...args: never[]) => number ? "i32" : "none";

interface Signature {
  readonly name: string;
  readonly parameters: number;
  readonly result: CodeType;
}

interface Definition extends Signature {
  readonly build: (...parameters: Int[]) => Code<CodeType>;
}

export class ModuleBuilder<Exports = unknown> {
  private readonly imports: Signature[] = [];
  private readonly definitions: Definition[] = [];
  private readonly indices = new Map<string, number>();
  private readonly exported: string[] = [];
  private readonly globals = new Map<string, Mutable>();

  /** `checkpoint` is called before each function is built, and may throw. */
  constructor(
    private readonly memoryType: MemoryType = GROWABLE,
    private readonly checkpoint?: () => void,
  ) {}

  /** Globals start at 0. Each instance has its own, so threads that share a memory will not share these. */
  global(name: string): Mutable {
    let global = this.globals.get(name);
    if (!global) {
      const index = immediate(this.globals.size);
      global = { value: new Code("i32", [0x23, index], true), set: (value) => new Code("none", [value, 0x24, index]) };
      this.globals.set(name, global);
    }
    return global;
  }

  /** Must come before any function is defined. */
  import<R extends CodeType>(name: string, parameters: number, result: R): Callable<R> {
    return caller(result, this.imports.push({ name, parameters, result }) - 1);
  }

  /** Defines the function of this name unless it exists. Its body is built later, so it may call itself. */
  function<R extends CodeType>(name: string, parameters: number, result: R, build: (...args: Int[]) => Code<R>): Callable<R> {
    let index = this.indices.get(name);
    if (index === undefined) {
      index = this.imports.length + this.definitions.push({ name, parameters, result, build }) - 1;
      this.indices.set(name, index);
    }
    return caller(result, index);
  }

  export<Name extends keyof Exports & string>(
    name: Name,
    parameters: Arity<Exports[Name]>,
    result: ResultOf<Exports[Name]>,
    build: (...args: Int[]) => Code<ResultOf<Exports[Name]>>,
  ): void {
    this.function(name, parameters, result, build);
    this.exported.push(name);
  }

  encode(): Uint8Array<ArrayBuffer> {
    const bodies: Uint8Array[] = [];
    // Building one body may define more functions.
    for (const definition of this.definitions) {
      this.checkpoint?.();
      bodies.push(encodeBody(definition));
    }
    const signatures: Signature[] = [...this.imports, ...this.definitions];

    const module = new Bytes();
    module.append(HEADER);
    module.section(SECTION.type, signatures, (out, { parameters, result }) => {
      out.byte(0x60);
      out.sized(new Array<number>(parameters).fill(TYPE_CODES.i32));
      out.sized(result === "none" ? [] : [TYPE_CODES[result]]);
    });
    module.section(SECTION.import, [...this.imports, undefined], (out, signature, index) => {
      out.text("host");
      out.text(signature?.name ?? "memory");
      out.append(signature ? [EXTERNAL.function, index] : [EXTERNAL.memory, ...limitsOf(this.memoryType)]);
    });
    module.section(SECTION.function, this.definitions, (out, _, index) => out.unsigned(this.imports.length + index));
    module.section(SECTION.global, [...this.globals], (out) => out.append([TYPE_CODES.i32, 1, 0x41, 0, END]));
    module.section(SECTION.export, this.exported, (out, name) => {
      out.text(name);
      out.byte(EXTERNAL.function);
      out.unsigned(this.indices.get(name) ?? 0);
    });
    module.section(SECTION.code, bodies, (out, body) => out.sized(body));
    module.byte(SECTION.custom);
    module.sized(nameSection(signatures));
    return module.content;
  }

  compile(): Module<Exports> {
    try {
      const bytes = this.encode();
      const module = new WebAssembly.Module(bytes);
      encodings.set(module, bytes);
      return module;
    } catch (error) {
      if (!(error instanceof WebAssembly.CompileError && TOO_LARGE.test(error.message))) throw error;
      throw new CodeTooLarge("the code for one step passes WebAssembly's limit on the size of a function", { cause: error });
    }
  }
}

function caller<R extends CodeType>(result: R, index: number): Callable<R> {
  return (...args) => new Code(result, (args.map(int) as Part[]).concat(0x10, immediate(index)));
}

function encodeBody({ parameters, build }: Definition): Uint8Array {
  const body = new Body(parameters);
  body.write(build(...Array.from({ length: parameters }, (_, index) => repeatable(readLocal("i32", { type: "i32", index })))));
  const out = new Bytes();
  out.unsigned(body.locals.length);
  for (const type of body.locals) {
    out.byte(1);
    out.byte(TYPE_CODES[type]);
  }
  out.append(body.content);
  out.byte(END);
  return out.content;
}

/** Profilers show these names. */
function nameSection(signatures: readonly Signature[]): Uint8Array {
  const section = new Bytes();
  section.text("name");
  section.section(FUNCTION_NAMES, signatures, (out, { name }, index) => {
    out.unsigned(index);
    out.text(name);
  });
  return section.content;
}

/** Shared, so that threads can use it, and because V8 then does not answer each growth with a full garbage collection. */
export function newMemory(bytes: number, maxBytes: number = bytes): WebAssembly.Memory {
  const [initial, maximum] = [bytes, maxBytes].map((size) => Math.min(MAX_PAGES, Math.ceil(size / PAGE_BYTES)));
  return new WebAssembly.Memory({ initial, maximum, shared: true });
}

/** A module that only exports `memory`. On Node 20 there is no other way to make a wide one. */
export function memoryModule(type: MemoryType): Uint8Array<ArrayBuffer> {
  const module = new Bytes();
  module.append(HEADER);
  module.section(SECTION.memory, [type], (out) => out.append(limitsOf(type)));
  module.section(SECTION.export, ["memory"], (out, name) => {
    out.text(name);
    out.append([EXTERNAL.memory, 0]);
  });
  return module.content;
}

export function growTo(memory: WebAssembly.Memory, bytes: number): void {
  const missing = bytes - memory.buffer.byteLength;
  if (missing > 0) memory.grow(Math.ceil(missing / PAGE_BYTES));
}

export function instantiate<Exports>(
  module: Module<Exports>,
  memory: WebAssembly.Memory,
  imports: WebAssembly.ModuleImports = {},
): Exports {
  return new WebAssembly.Instance(module, { host: { ...imports, memory } }).exports as Exports;
}
