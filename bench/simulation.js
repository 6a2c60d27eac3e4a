// Times a million steps of random simulation beside SPIN's, silent and with every step printed.
import { ratio, seconds } from "./markdown.js";
import { tspin } from "./workshop.js";

const OWN_MODELS = ["peterson", "channel-ring", "many-philosophers", "wide-state", "many-counters", "chatter", "short-lived"];
const EXAMPLES = ["dekker", "alternating-bit", "producer-consumer"];

function compare(workshop, args) {
  const [ours, theirs] = workshop.medians([
    () => workshop.run(tspin(...args)),
    workshop.hasSpin ? () => workshop.run(["spin", ...args]) : undefined,
  ]);
  if (ours.status !== 0) throw new Error(`tspin ${args.join(" ")} exits with ${ours.status}`);
  return [seconds(theirs), seconds(ours), ratio(theirs, ours)];
}

export const SIMULATION = {
  title: "Simulation",
  columns: ["Model", "spin", "tspin", "Ratio", "spin -p", "tspin -p", "Ratio"],
  cases: [
    ...OWN_MODELS.map((name) => ({ name, folder: "bench/models" })),
    ...EXAMPLES.map((name) => ({ name, folder: "models" })),
  ],
  rowsOf(workshop, { name, folder }) {
    const args = ["-n1", "-u1000000", workshop.fetch(`${folder}/${name}.pml`)];
    return [[name, ...compare(workshop, args), ...compare(workshop, ["-p", ...args])]];
  },
};
