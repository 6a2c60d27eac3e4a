// Runs each lossy store beside pan's, with no reduction. pan's time leaves out spin and gcc.
import { count, megabytes, ratio, seconds } from "./markdown.js";
import { buildPan, runRoute, storedStates } from "./pan.js";
import { tspin } from "./workshop.js";

/** pan's table has 2^24 slots, which is at least one for each state. */
const PAN_SLOTS = "-w24";
/** Not much more than pan needs, as its stack counts towards its memory. */
const PAN_DEPTH = "-m2000000";

const compact = (model) => ({ name: `${model}, compact`, model, store: "-DHC4", size: PAN_SLOTS });
/** Both bit tables have 2^bits bits. */
const bitstate = (model, bits) => ({ name: `${model}, 2^${bits} bits`, model, store: "-DBITSTATE", size: `-w${bits}` });

function rowsOf(workshop, { name, model, store, size }) {
  const file = workshop.fetch(`bench/models/${model}.pml`);
  const search = (command) => {
    const result = workshop.run(command);
    const states = storedStates(workshop.output());
    return { ...result, states, failed: !states && !result.stopped };
  };
  const build = buildPan(file, { spin: ["-o1", "-o2", "-o3"], gcc: ["-O2", "-DNOREDUCE", "-DSAFETY", store] });
  if (workshop.hasSpin) runRoute(workshop, build);
  const [ours, pan] = workshop.medians([
    () => search(tspin("-run", "-noreduce", store, size, file)),
    workshop.hasSpin ? () => search(["./pan", "-n", PAN_DEPTH, size]) : undefined,
  ]);
  const states = [pan, ours].map((result) => (result?.states ? count(result.states) : ""));
  return [[name, seconds(pan), seconds(ours), ratio(pan, ours), megabytes(pan), megabytes(ours), ...states]];
}

export const STORES = {
  title: "Lossy stores",
  columns: ["Model and store", "pan, s", "tspin, s", "Ratio", "pan, MB", "tspin, MB", "pan's states", "tspin's states"],
  cases: [
    compact("filter-lock"),
    bitstate("filter-lock", 31),
    bitstate("filter-lock", 25),
    compact("go-back-n"),
    bitstate("go-back-n", 30),
  ],
  rowsOf,
};
