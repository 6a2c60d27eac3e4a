// The cells that each process uses, in a model whose start-up shows every process with its pid and its arguments.
// An index that only depends on those, as in `fork[(id + 1) % N]` or a channel parameter, names one cell for each process.

import { append } from "../model/lists.js";
import type { Proctype, Variable } from "../model/model.js";
import { type Access, CELLS } from "./accesses.js";
import { UNKNOWN, valueIn } from "./concrete.js";
import { type Startup, valuationIn } from "./startup.js";

/** The cells of one resource that are read, or those that are written. */
class Users {
  private readonly byPid = new Map<number, bigint>();
  private once = 0n;
  private twice = 0n;

  add(pid: number, cells: bigint): void {
    const own = this.byPid.get(pid) ?? 0n;
    this.twice |= this.once & cells & ~own;
    this.once |= cells;
    this.byPid.set(pid, own | cells);
  }

  besides(pid: number): bigint {
    return this.twice | (this.once & ~(this.byPid.get(pid) ?? 0n));
  }
}

/** Stands for the check among the pids. */
const OBSERVER = -1;

export class ProcessUses {
  private readonly pids = new Map<number, number[]>();
  /** By resource. The second pair leaves out the start-up, if that is over before a process that it starts can move. */
  private readonly users = new Map<string, readonly { readonly reads: Users; readonly writes: Users }[]>();

  /** `initial` is the number of processes in the initial state. */
  constructor(
    private readonly startup: Startup,
    private readonly initial: number,
    private readonly written: ReadonlySet<Variable>,
  ) {
    for (const [pid, { proctype }] of startup.processes.entries()) append(this.pids, proctype.id, pid);
  }

  private cellsFor({ cells, index, cellById }: Access, pid: number): bigint {
    const known = valuationIn(this.startup, pid, (variable) => !this.written.has(variable));
    const value = index ? valueIn(index, known) : UNKNOWN;
    const cell = cellById ? (cellById[value] ?? UNKNOWN) : value;
    return Number.isNaN(cell) ? cells : cells & (1n << BigInt(cell & (CELLS - 1)));
  }

  /** Without a proctype, the access is the check's. `source` is the location of its transition. */
  add(access: Access, proctype?: Proctype, source = 0): void {
    const { starter, interleavedAt } = this.startup;
    const users = this.users.get(access.resource) ?? [0, 1].map(() => ({ reads: new Users(), writes: new Users() }));
    this.users.set(access.resource, users);
    for (const pid of proctype ? (this.pids.get(proctype.id) ?? []) : [OBSERVER]) {
      const cells = proctype ? this.cellsFor(access, pid) : access.cells;
      const isOverFirst = pid === starter?.pid && starter.isStarting[source] && !interleavedAt;
      for (const { reads, writes } of isOverFirst ? [users[0]] : users) (access.writes ? writes : reads).add(pid, cells);
    }
  }

  /** Whether some process of the proctype can conflict by this access with another process, or with the check. */
  hasConflict(access: Access, { id }: Proctype): boolean {
    const users = this.users.get(access.resource);
    if (!users) return false;
    return (this.pids.get(id) ?? []).some((pid) => {
      const { reads, writes } = users[Number(pid >= this.initial)];
      return ((writes.besides(pid) | (access.writes ? reads.besides(pid) : 0n)) & this.cellsFor(access, pid)) !== 0n;
    });
  }
}
