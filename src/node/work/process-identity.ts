// Names a process so that another one can tell, perhaps much later, whether it still runs.
import { readFileSync, readlinkSync } from "node:fs";
import { hostname, uptime } from "node:os";
import { unlessFailing } from "../unless-failing.js";

/** A text is empty where the system does not give it. Only Linux gives all. */
export interface ProcessIdentity {
  readonly host: string;
  readonly pid: number;
  readonly machine: string;
  readonly boot: string;
  /** Containers may share all of the above, and still count pids and time in their own ways. */
  readonly namespaces: string;
  /** In ticks since the boot. It tells a process from a later one with the same pid. */
  readonly start: string;
}

export type Liveness = "alive" | "dead" | "unknown";

/** PF_EXITING and PF_SIGNALED among the kernel's flags for a process. */
const EXITING_FLAGS = 0x4 | 0x400;
const PENDING_SIGKILL = 1 << 8;

function textOf(path: string): string {
  return unlessFailing(() => readFileSync(path, "utf8").trim()) ?? "";
}

/** The fields are numbered as in proc(5). The second is the command's name, which may hold spaces and parentheses. */
function statusOf(pid: number): { start: string; isZombie: boolean; isExiting: boolean } | undefined {
  const text = textOf(`/proc/${pid}/stat`);
  if (text === "") return undefined;
  const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
  const field = (number: number): string => fields[number - 3] ?? "";
  return {
    start: field(22),
    isZombie: /[ZX]/.test(field(3)),
    isExiting: (Number(field(9)) & EXITING_FLAGS) !== 0 || (Number(field(31)) & PENDING_SIGKILL) !== 0,
  };
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

export function ownIdentity(): ProcessIdentity {
  const target = (path: string): string => unlessFailing(() => readlinkSync(path)) ?? "";
  // A container may see the /proc of its host, where its pids mean other processes.
  const hasOwnProc = target("/proc/self") === String(process.pid);
  return {
    host: hostname(),
    pid: process.pid,
    machine: textOf("/etc/machine-id"),
    boot: textOf("/proc/sys/kernel/random/boot_id"),
    namespaces: target("/proc/self/ns/pid") + target("/proc/self/ns/time"),
    start: (hasOwnProc && statusOf(process.pid)?.start) || "",
  };
}

export function isIdentity(value: unknown): value is ProcessIdentity {
  const { host, pid, machine, boot, namespaces, start } = (value ?? {}) as Record<string, unknown>;
  const areTexts = [host, machine, boot, namespaces, start].every((text) => typeof text === "string");
  return areTexts && Number.isInteger(pid) && Number(pid) > 0;
}

/** What `own` can see of `other`, which last showed life at `lastSeen` by its own clock. A stopped process is alive. */
export function livenessOf(other: ProcessIdentity, lastSeen: number, own: ProcessIdentity): Liveness {
  const hasSameName = other.host === own.host && other.machine === own.machine;
  if (other.boot !== own.boot) {
    // Copies of one image may have the same name, but one that still runs has shown life since this boot.
    return hasSameName && lastSeen < Date.now() - uptime() * 1000 ? "dead" : "unknown";
  }
  if (other.namespaces !== own.namespaces || (own.boot === "" && !hasSameName)) return "unknown";
  if (!exists(other.pid)) return "dead";
  const status = own.start !== "" && other.start !== "" ? statusOf(other.pid) : undefined;
  if (!status) return "unknown";
  if (status.isZombie || status.start !== other.start) return "dead";
  // A killed process may take seconds to finish a write and give back its memory.
  return status.isExiting ? "unknown" : "alive";
}
