// How numbers and processes are written, in reports and in messages alike.
import type { ProcessName } from "./describe.js";

/** With commas. `Intl` would cost more to load than a small search takes. */
export function grouped(count: number | bigint): string {
  return String(typeof count === "bigint" ? count : Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Such as `a, b and c`. */
export function listed(names: readonly string[]): string {
  return names.length > 1 ? `${names.slice(0, -1).join(", ")} and ${names.at(-1)}` : names.join("");
}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return power === 0 ? counted(bytes, "byte") : `${(bytes / 1024 ** power).toFixed(1)} ${"KMG"[power - 1]}iB`;
}

/** As a remote reference names it: `user[2]`. */
export function processLabel({ pid, proctype, isAlone }: ProcessName): string {
  return isAlone ? proctype : `${proctype}[${pid}]`;
}
