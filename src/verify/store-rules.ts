// Which choices of store make sense.

import { type Check, seeksWitness } from "../promela/checks.js";
import { formatBytes } from "../promela/interpreter/wording.js";
import { MAX_MEMORY_BYTES } from "../store/arena.js";
import type { StoreKind } from "../store/tables/table.js";
import { UsageError } from "../text/usage-error.js";
import { questionOf } from "./explore.js";
import type { StoreChoice } from "./strategy.js";
import { canBoundDepth, needsExactStore } from "./strategy.js";

export const STORE_KINDS: readonly StoreKind[] = ["exact", "compact", "bitstate"];
const MAX_HASHES = 16;
export const MAX_SWARM_TASKS = 1_000_000;

export interface StoreRequest extends StoreChoice {
  /** How many tasks the swarm has, for its report. */
  readonly swarmTasks?: number;
  /** Whether to go on, however long it takes, until a finite counterexample is a shortest one. */
  readonly shortest?: boolean;
  /** Searches only this many steps deep, where an `atomic` is one step. A check is `incomplete` unless that was everything. */
  readonly maxDepth?: number;
}

/** What the user calls each option. */
export type OptionNames = Partial<Record<keyof StoreRequest | "memoryBytes", string>>;

const isWithin = (value: number, most: number): boolean => Number.isInteger(value) && value >= 1 && value <= most;

/** The store that is asked for. Throws a `UsageError` that names the option at fault. */
export function chosenStore(request: StoreRequest, memoryBytes: number, names: OptionNames = {}): StoreKind {
  const {
    swarmTask,
    swarmTasks = swarmTask,
    store = swarmTask === undefined ? "exact" : "bitstate",
    tableBits,
    hashes,
  } = request;
  const refuse = (option: keyof OptionNames, complaint: string): never => {
    throw new UsageError(`${names[option] ?? option} ${complaint}`);
  };
  if (!STORE_KINDS.includes(store)) refuse("store", `needs exact, compact or bitstate, not "${store}"`);
  for (const option of ["tableBits", "hashes", "swarmTask"] as const) {
    if (request[option] !== undefined && store !== "bitstate")
      refuse(option, `belongs to the bitstate store, not to the ${store} one`);
  }
  if (hashes !== undefined && !isWithin(hashes, MAX_HASHES))
    refuse("hashes", `needs a number from 1 to ${MAX_HASHES}, not ${hashes}`);
  if (swarmTask !== undefined) {
    if (!isWithin(swarmTasks ?? 0, MAX_SWARM_TASKS))
      refuse("swarmTasks", `needs from 1 to ${MAX_SWARM_TASKS} tasks, not ${swarmTasks}`);
    if (!isWithin(swarmTask, swarmTasks ?? 0)) refuse("swarmTask", `needs a task from 1 to ${swarmTasks}, not ${swarmTask}`);
    for (const option of ["shortest", "maxDepth"] as const)
      if ((request[option] ?? false) !== false) refuse(option, "cannot go with a swarm, whose tasks search depth first");
  }
  const { maxDepth = 0 } = request;
  if (!Number.isInteger(maxDepth) || maxDepth < 0) refuse("maxDepth", `needs a whole number from 0 up, not ${maxDepth}`);
  if (tableBits !== undefined) {
    if (!(tableBits >= 1)) refuse("tableBits", `needs at least one bit, not ${tableBits}`);
    const room = Math.min(memoryBytes, MAX_MEMORY_BYTES);
    const limit = room < memoryBytes ? "the most that a search can use" : (names.memoryBytes ?? "memoryBytes");
    if (tableBits / 8 >= room)
      refuse(
        "tableBits",
        `asks for a table of ${formatBytes(tableBits / 8)}, which leaves no room in ${formatBytes(room)} (${limit})`,
      );
  }
  return store;
}

/** Throws a `UsageError` if a check cannot be answered on the store that was chosen. */
export function refuseUnsuitedStore(checks: readonly Check[], { store, swarmTask, maxDepth }: StoreRequest): void {
  for (const check of store === "exact" ? [] : checks) {
    const refuse = (need: string): never => {
      throw new UsageError(`the check "${check.name}" ${need}; use the exact store, or pick other checks`);
    };
    const whose = check.config.recordsGraph
      ? "its CTL formula"
      : check.config.strongFair
        ? "strong fairness"
        : "a fairness pair or a strong option";
    if (needsExactStore(questionOf(check.config)))
      refuse(`needs the whole graph for ${whose}, and the ${store} store keeps neither states nor edges`);
    if (maxDepth !== undefined && !canBoundDepth(questionOf(check.config), { store, swarmTask }))
      refuse(`looks for cycles, which on the ${store} store goes depth first and so cannot be bounded in depth`);
    if (swarmTask !== undefined && seeksWitness(check)) refuse("asks for a witness, and a swarm only hunts for violations");
  }
}
