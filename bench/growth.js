// Times each feature at a usual size and at ten times that.
import { FEATURES } from "./features.js";
import { count, megabytes, ratio, seconds } from "./markdown.js";
import { runRoute } from "./pan.js";
import { inProject, tspin } from "./workshop.js";

const FACTOR = 10;

const atSize = (value, size) => (typeof value === "function" ? value(size) : value);

function expect(workshop, status, command) {
  const result = workshop.run(command);
  if (result.stopped || result.status === status) return result;
  throw new Error(`${command.join(" ")} exits with ${result.status}:\n${workshop.output().slice(0, 2000)}`);
}

function callLibrary(workshop, file, [name, options]) {
  const result = expect(workshop, 0, [process.execPath, inProject("bench/library.js"), file, name, JSON.stringify(options)]);
  return result.stopped || workshop.cpu ? result : { ...result, seconds: Number(workshop.output()) };
}

function prepareTrails(workshop, file, { status, trailOfPan }) {
  expect(workshop, status, tspin("-a", file));
  if (workshop.hasSpin) runRoute(workshop, trailOfPan(`spin-${file}`));
}

function measure(workshop, feature, size) {
  const { name, model, formula, args, call, spin, status = 0 } = feature;
  const file = `${name.replace(/\W+/g, "-")}-${size}.pml`;
  // SPIN has a copy of its own, so that neither program meets the other's trail.
  if (model) for (const copy of [file, `spin-${file}`]) workshop.write(copy, `${model(size)}\n`);
  if (feature.trailOfPan) prepareTrails(workshop, file, feature);
  const ours = formula ? ["-f", formula(size)] : [...atSize(args, size), file];
  const route = formula ? [["spin", ...ours]] : spin?.(`spin-${file}`, size);
  const [command, library, theirs] = workshop.medians([
    () => expect(workshop, status, tspin(...ours)),
    call ? () => callLibrary(workshop, file, atSize(call, size)) : undefined,
    workshop.hasSpin && route ? () => runRoute(workshop, route) : undefined,
  ]);
  return { command, library, theirs };
}

function* rowsOf(workshop, feature) {
  let usual;
  for (const size of [feature.size, FACTOR * feature.size]) {
    const { command, library, theirs } = measure(workshop, feature, size);
    const memoryGrowth = usual && (command.megabytes / usual.command.megabytes).toFixed(1);
    // The library's call leaves out the start-up, which would hide growth.
    const growth = usual ? [ratio(library ?? command, usual.library ?? usual.command), memoryGrowth] : ["", ""];
    const times = [seconds(theirs), seconds(command), ratio(theirs, command), seconds(library)];
    yield [usual ? "" : feature.name, count(size), ...times, megabytes(theirs), megabytes(command), ...growth];
    usual = { command, library };
  }
}

export const GROWTH = {
  title: "Growth",
  columns: ["Job", "Size", "SPIN, s", "tspin, s", "Ratio", "Library, s", "SPIN, MB", "tspin, MB", "Time grows", "Memory grows"],
  cases: FEATURES,
  rowsOf,
};
