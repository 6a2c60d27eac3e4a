import { Crew } from "../search/crew.js";
import { type EdgeTable, newEdgeTable } from "../search/edge-table.js";
import type { Host } from "../store/host.js";
import { MAX_MEMORY_BYTES, MAX_THREADS, NARROW_MEMORY_BYTES, newSpace, type Space } from "../store/space.js";
import { LimitReached } from "../wasm/limit.js";
import { newMemory } from "../wasm/module.js";

/** Threads need memory too, so a small allowance gets few. */
const BYTES_PER_THREAD = 2 ** 26;
const PROBE_SHARE = 1 / 8;
/** What the program itself takes, beside the memory that a search is allowed. */
const OVERHEAD_BYTES = 2 ** 28;

/** A compact table spreads out over its addresses, so with twice the room either it or the records can have all the memory. */
function addressSpaceFor(bytes: number): number {
  return bytes <= NARROW_MEMORY_BYTES ? Math.min(2 * bytes, NARROW_MEMORY_BYTES) : 2 * bytes;
}

/** Every WebAssembly memory reserves about 10 GiB of addresses, however small it is. Any other error is thrown as it is. */
export function throwAsLimit(error: unknown): never {
  if (!(error instanceof RangeError && /^WebAssembly.*memory/.test(error.message))) throw error;
  throw new LimitReached("out of address space; raise `ulimit -v`", { cause: error });
}

/** The memories of one graph, each made when it is first needed. */
export class Quarters {
  private kernelMemory?: WebAssembly.Memory;
  private readonly spaces: Space[] = [];
  private edgeTable?: EdgeTable;

  constructor(
    readonly bytes: number,
    private readonly host: Host,
  ) {}

  get memory(): WebAssembly.Memory {
    try {
      this.kernelMemory ??= newMemory(0);
    } catch (error) {
      throwAsLimit(error);
    }
    return this.kernelMemory;
  }

  /** The first is for the states, and any others for their parts. */
  space(index = 0): Space {
    this.spaces[index] ??= newSpace(addressSpaceFor(this.bytes), this.host);
    return this.spaces[index];
  }

  get edges(): EdgeTable {
    this.edgeTable ??= newEdgeTable(this.bytes);
    return this.edgeTable;
  }
}

/** The threads and the memory that the checks of one model share in turn, as the garbage collector is in no hurry to free either. */
export class Resources {
  readonly memoryBytes: number;
  readonly threads: number;
  readonly main: Quarters;
  readonly probe: Quarters;
  private readonly residentBefore: number;
  private workers?: Crew;

  constructor(
    private readonly host: Host,
    memoryBytes: number,
    threads: number,
  ) {
    this.memoryBytes = Math.min(memoryBytes, MAX_MEMORY_BYTES);
    this.threads = host.startWorker ? Math.min(threads, MAX_THREADS, Math.ceil(this.memoryBytes / BYTES_PER_THREAD)) : 1;
    this.main = new Quarters(this.memoryBytes, host);
    this.probe = new Quarters(PROBE_SHARE * this.memoryBytes, host);
    this.residentBefore = host.residentBytes?.() ?? 0;
  }

  get crew(): Crew {
    this.workers ??= new Crew(this.host, this.threads);
    return this.workers;
  }

  /** Of the kernels that have run on workers. */
  get workerMemories(): readonly WebAssembly.Memory[] {
    return this.workers?.memories ?? [];
  }

  /** The last defence against being killed, for what no search counts: the heap, threads, and pages left by earlier checks. */
  get exhausted(): boolean {
    return (this.host.residentBytes?.() ?? 0) - this.residentBefore > this.memoryBytes + OVERHEAD_BYTES;
  }

  release(): void {
    this.workers?.dismiss();
  }
}
