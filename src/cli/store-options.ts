// The store that a command line asks for, in tspin's words or in pan's.
import { availableMemory } from "../node/limits.js";
import { chosenStore, type StoreRequest } from "../verify/store-rules.js";
import type { Request } from "./request.js";

/** Refuses a bad combination here, where the options still have the names that the user typed. */
export function storeOptionsOf({ given, habits }: Request): StoreRequest & { readonly memoryBytes: number } {
  const { store, swarm, shortest, "table-size": tableBytes, memory: memoryBytes = availableMemory() } = given;
  // With any other store, pan's -w only sizes a table that tspin grows by itself.
  const panBits = habits.tableLog !== undefined && (store === "bitstate" || swarm) ? 2 ** habits.tableLog : undefined;
  const request: StoreRequest = {
    store,
    shortest,
    tableBits: tableBytes === undefined ? panBits : 8 * tableBytes,
    hashes: given.hashes ?? habits.hashes,
    swarmTask: swarm?.task,
    swarmTasks: swarm?.tasks,
  };
  chosenStore(request, memoryBytes, {
    tableBits: tableBytes === undefined ? `-w${habits.tableLog}` : "--table-size",
    hashes: given.hashes === undefined ? "-k" : "--hashes",
    swarmTask: "--swarm",
    swarmTasks: "--swarm",
    shortest: "--shortest",
    memoryBytes: given.memory === undefined ? "the default of --memory here" : "--memory",
  });
  return { ...request, memoryBytes };
}
