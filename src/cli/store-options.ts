// The store that a command line asks for, in tspin's words or in pan's.

import type { Grant } from "../node/limits.js";
import { chosenStore, type StoreRequest } from "../verify/store-rules.js";
import type { Request } from "./command-line.js";

/** Refuses a bad combination here, where the options still have the names that the user typed. */
export function storeOptionsOf({ given, pan }: Request, { memoryBytes, limitedBy }: Grant): StoreRequest {
  const { store, swarm, shortest, "table-size": tableBytes } = given;
  // With any other store, pan's -w only sizes a table that tspin grows by itself.
  const panBits = pan.tableLog !== undefined && (store === "bitstate" || swarm) ? 2 ** pan.tableLog : undefined;
  const request: StoreRequest = {
    store,
    shortest,
    compress: given.compress,
    maxDepth: given["max-depth"],
    tableBits: tableBytes === undefined ? panBits : 8 * tableBytes,
    hashes: given.hashes ?? pan.hashes,
    swarmTask: swarm?.task,
    swarmTasks: swarm?.tasks,
  };
  const askedMemory = given.memory === undefined ? "the default of --memory here" : "--memory";
  chosenStore(request, memoryBytes, {
    tableBits: tableBytes === undefined ? `-w${pan.tableLog}` : "--table-size",
    hashes: given.hashes === undefined ? "-k" : "--hashes",
    swarmTask: "--swarm",
    swarmTasks: "--swarm",
    shortest: "--shortest",
    maxDepth: "--max-depth",
    memoryBytes: limitedBy ? `the memory that \`${limitedBy}\` leaves a search` : askedMemory,
  });
  return request;
}
