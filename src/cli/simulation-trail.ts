// Saving a simulation as a trail file.
import { renameSync } from "node:fs";
import type { Trail } from "../promela/interpreter/trail.js";
import type { Simulation } from "../promela/simulation/simulation.js";
import { MAX_TRAIL_STEPS } from "../promela/simulation/step-log.js";
import { plainLine } from "../report/escape.js";
import { counted } from "../report/style.js";
import { causeOf, readIfPresent, trailName, writeTrailFile } from "./files.js";
import { writeError } from "./terminal.js";
import { replayCommands } from "./trails.js";

/** Gives whether it was written. A search may have taken hours, so its trail is moved aside and not replaced. */
export function writeSimulated(trail: Trail, model: string, file: string = trailName(model)): boolean {
  const previous = file === trailName(model) ? readIfPresent(file) : undefined;
  if (previous !== undefined && !/^[^\n]*"simulated":true/.test(previous)) {
    const kept = trailName(model, "kept");
    try {
      renameSync(file, kept);
    } catch (error) {
      writeError(`tspin: warning: cannot move ${plainLine(file)} aside: ${causeOf(error)}\n`);
      return false;
    }
    writeError(`tspin: the last verification's trail is now ${plainLine(kept)}; -t -k replays it\n`);
  }
  return writeTrailFile(file, trail);
}

/** Gives a sentence on how it went. */
export async function saveSimulation(simulation: Simulation, model: string, file: string): Promise<string> {
  const trail = await simulation.trail();
  if (!trail) return `No trail was written: a trail holds at most ${counted(MAX_TRAIL_STEPS, "step")}.`;
  if (!writeSimulated(trail, model, file)) return "No trail was written.";
  const [command] = replayCommands(model, new Map([[trail, file]])).values();
  return plainLine(`Wrote ${file}. Replay it: ${command}`);
}
