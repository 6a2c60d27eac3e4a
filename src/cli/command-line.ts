import type { NormalisedArguments } from "./arguments.js";
import type { Command, Given } from "./options.js";

/** A command line that has been parsed. */
export interface Request extends Omit<NormalisedArguments, "options"> {
  readonly given: Given;
  readonly command: Command;
}
