import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Scratch } from "../cli/tspin.js";
import { counters, PLAIN } from "../work/models.js";
import { useCluster } from "./cluster.js";

const cluster = useCluster();

const SEARCH = `tspin ${PLAIN.join(" ")} --json --threads 1 --memory 100M --work w m.pml`;
const WHOLE = { result: "holds", states: 16 ** 6, transitions: 6 * 15 * 16 ** 5 };

/** A task that is killed once the search has a checkpoint, if it has the rank that it is given. */
const MORTAL = `
if [ "\${OMPI_COMM_WORLD_RANK:-$SLURM_PROCID}" = "$1" ]; then
  (until [ -e w/tspin.search.*/checkpoint ]; do sleep 0.05; done; kill -9 $$) &
fi
exec ${SEARCH}`;

const newFolder = () => new Scratch({ "m.pml": counters(6, 15), "mortal.sh": MORTAL });

test.each(["srun", "mpirun"])("four tasks under %s give one report", (launcher) => {
  const { status, stdout } = cluster.sh(`${launcher} -n 4 ${SEARCH}`, newFolder());
  expect([status, JSON.parse(stdout).checks]).toMatchObject([0, [WHOLE]]);
});

test.each([
  ["srun", 0],
  ["srun", 2],
  ["mpirun", 0],
  ["mpirun", 2],
])("under %s, nothing is lost when task %i is killed and the job starts again", (launcher, rank) => {
  const folder = newFolder();
  expect(cluster.sh(`${launcher} -n 4 sh mortal.sh ${rank}`, folder).status).not.toBe(0);
  const [check] = JSON.parse(cluster.sh(`${launcher} -n 4 ${SEARCH}`, folder).stdout).checks;
  expect(check).toMatchObject(WHOLE);
  expect(check.resumedStates).toBeGreaterThan(0);
});

test("the manual's recipe for an exhaustive job works, and its trail replays", async () => {
  const [, recipe] = /```sh\n(sbatch --ntasks.*?)```/s.exec(readFileSync("docs/large-models.md", "utf8")) ?? [];
  const folder = new Scratch({ "replicas.pml": readFileSync("bench/models/replicas.pml", "utf8") });
  expect(cluster.sh(recipe, folder)).toMatchObject({ status: 0, stderr: "" });
  await cluster.idle();
  expect(folder.read("verdict.txt").match(/^safety: violated/gm)).toHaveLength(1);
  expect(folder.tspin(["-t", "replicas.pml"]).status).toBe(1);
});
