// Saving a simulation as a trail file.
import { plainLine } from "../report/escape.js";
import { counted } from "../report/style.js";
import type { Simulation } from "../run/simulation.js";
import { MAX_TRAIL_STEPS } from "../run/step-log.js";
import { writeTrailFile } from "./files.js";
import { replayCommands } from "./trails.js";

/** Gives a sentence on how it went. */
export async function saveSimulation(simulation: Simulation, model: string, file: string): Promise<string> {
  const trail = await simulation.trail();
  if (!trail) return `No trail was written: a trail holds at most ${counted(MAX_TRAIL_STEPS, "step")}.`;
  if (!writeTrailFile(file, trail)) return "No trail was written.";
  const [command] = replayCommands(model, new Map([[trail, file]])).values();
  return plainLine(`Wrote ${file}. Replay it: ${command}`);
}
