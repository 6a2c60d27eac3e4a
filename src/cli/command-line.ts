import type { NormalisedArguments } from "./arguments.js";
import type { Handover } from "./interruption.js";
import type { Command, Given } from "./options.js";

/** A command line that has been parsed. */
export interface Request extends Omit<NormalisedArguments, "options"> {
  readonly given: Given;
  readonly command: Command;
  /** In one run of a sweep: those of `given.define` that `--sweep` gave. */
  readonly swept?: readonly string[];
  /** In one run of a sweep: what sets the names of its trails apart. */
  readonly trailTag?: string;
  /** Present if the command is running in a thread. */
  readonly handover?: Handover;
}
