// The cores and the memory that this process can really use. Node 20 overlooks a container's CPU quota, and no Node
// looks at the control groups above its own, which is where Slurm and systemd put their limits.
import { existsSync, readFileSync } from "node:fs";
import { availableParallelism, freemem, totalmem } from "node:os";
import { memoryWithin, memoryWithinData, threadsWithin, threadsWithinData } from "./address-space.js";

/** The rest is for Node itself, the counterexample, and other programs. */
const SHARE_OF_MEMORY = 0.8;
const MOUNT = "/sys/fs/cgroup";

export interface Grant {
  readonly threads: number;
  readonly memoryBytes: number;
  /** The setting that limits the memory, if one does. */
  readonly limitedBy?: "ulimit -v" | "ulimit -d";
}

/** Gives nothing for a file that is not there. */
export type SystemReader = (path: string) => string;

function readSystemFile(path: string): string {
  try {
    return existsSync(path) ? readFileSync(path, "latin1") : "";
  } catch {
    return "";
  }
}

/** The folders of this process's group and of those above it, in either version of control groups. */
function groupFolders(controller: string, read: SystemReader): string[] {
  return [...read("/proc/self/cgroup").matchAll(/^\d+:([^:]*):(.*)$/gm)].flatMap(([, controllers, path]) => {
    if (controllers !== "" && !controllers.split(",").includes(controller)) return [];
    const parts = path.split("/").filter(Boolean);
    const root = controllers === "" ? MOUNT : `${MOUNT}/${controller}`;
    return [root, ...parts.map((_, index) => [root, ...parts.slice(0, index + 1)].join("/"))];
  });
}

/** In cores, and infinite if there is none. */
export function cpuQuota(read: SystemReader = readSystemFile): number {
  const quotas = groupFolders("cpu", read).map((folder) => {
    const text = read(`${folder}/cpu.max`) || `${read(`${folder}/cpu.cfs_quota_us`)} ${read(`${folder}/cpu.cfs_period_us`)}`;
    const [quota, period] = text.split(/\s+/).map(Number);
    return quota / period;
  });
  return Math.min(...quotas.filter((cores) => cores > 0));
}

/** The bytes that the tightest group has left, and infinite if none has a limit. */
export function memoryHeadroom(read: SystemReader = readSystemFile): number {
  const rooms = groupFolders("memory", read).map((folder) => {
    const limit = Number.parseInt(read(`${folder}/memory.max`) || read(`${folder}/memory.limit_in_bytes`), 10);
    if (!(limit < Number.MAX_SAFE_INTEGER)) return Number.POSITIVE_INFINITY;
    const used = Number(read(`${folder}/memory.current`) || read(`${folder}/memory.usage_in_bytes`));
    // The kernel drops cached files before it kills. Version 1 lists the totals last.
    const stat = read(`${folder}/memory.stat`);
    const cached = [...stat.matchAll(/^(?:total_)?(?:in)?active_file (\d+)$/gm)].slice(-2);
    return Math.max(0, limit - used + cached.reduce((sum, [, bytes]) => sum + Number(bytes), 0));
  });
  return Math.min(...rooms);
}

/** What a resource limit leaves, by its name and that of its use in /proc. It is infinite if the limit is not set. */
function headroomUnder(name: string, use: string, read: SystemReader): number {
  const [, limit] = new RegExp(`^${name} +(\\d+)`, "m").exec(read("/proc/self/limits")) ?? [];
  if (limit === undefined) return Number.POSITIVE_INFINITY;
  const [, usedKilobytes = 0] = new RegExp(`^${use}:\\s+(\\d+)`, "m").exec(read("/proc/self/status")) ?? [];
  return Math.max(0, Number(limit) - 1024 * Number(usedKilobytes));
}

/** The addresses that `ulimit -v` leaves. */
export function addressHeadroom(read: SystemReader = readSystemFile): number {
  return headroomUnder("Max address space", "VmSize", read);
}

/** The writable memory that `ulimit -d` leaves. */
export function dataHeadroom(read: SystemReader = readSystemFile): number {
  return headroomUnder("Max data size", "VmData", read);
}

/** Only Linux and Windows count cached files as free. Elsewhere next to nothing is free once the machine has run a while. */
export function freeMemory(platform: string, free: number, total: number): number {
  return platform === "linux" || platform === "win32" ? free : Math.max(free, total / 2);
}

function availableThreads(): number {
  return Math.min(availableParallelism(), Math.ceil(cpuQuota()));
}

function availableMemory(): number {
  return Math.floor(SHARE_OF_MEMORY * Math.min(freeMemory(process.platform, freemem(), totalmem()), memoryHeadroom()));
}

/** What was asked for, or else what is available, as far as `ulimit` allows. */
export function grant(asked: { readonly threads?: number; readonly memoryBytes?: number }): Grant {
  const { threads = availableThreads(), memoryBytes = availableMemory() } = asked;
  const [addresses, data] = [addressHeadroom(), dataHeadroom()];
  const granted = Math.min(memoryBytes, memoryWithin(addresses), memoryWithinData(data));
  return {
    threads: Math.min(threads, threadsWithin(addresses), threadsWithinData(data)),
    memoryBytes: granted,
    limitedBy: granted === memoryBytes ? undefined : granted === memoryWithin(addresses) ? "ulimit -v" : "ulimit -d",
  };
}
