// Saving a simulation as a trail file.

import { counted } from "../promela/interpreter/wording.js";
import type { Simulation } from "../promela/simulation/simulation.js";
import { MAX_TRAIL_STEPS } from "../promela/simulation/step-log.js";
import { plainLine } from "../report/escape.js";
import type { TrailFolder } from "./trail-folder.js";

export async function saveSimulation(
  simulation: Simulation,
  trails: TrailFolder,
  path: string = trails.pathOf(),
): Promise<{ readonly saved: boolean; readonly message: string }> {
  const trail = await simulation.trail();
  if (!trail)
    return { saved: false, message: `No trail was written: a trail holds at most ${counted(MAX_TRAIL_STEPS, "step")}.` };
  if (!trails.saveSimulated(trail, path)) return { saved: false, message: "No trail was written." };
  return { saved: true, message: plainLine(`Wrote ${path}. Replay it: ${trails.replayCommand(path)}`) };
}
