import { beforeAll, expect, test } from "vitest";
import { Scratch } from "../cli/tspin.js";
import { bundle } from "../work/bundle.js";
import { useCluster } from "./cluster.js";

const cluster = useCluster();

/** A command that adds a line to the file `seen`. */
let probe: string;
beforeAll(() => {
  const program = bundle(`
    import { appendFileSync } from "node:fs";
    import { taskOf } from "./src/node/work/task.js";
    appendFileSync("seen", JSON.stringify(taskOf(process.env) ?? null) + "\\n");`);
  probe = `${process.execPath} ${program}`;
});

/** What each `PROBE` saw. The command may submit the script `job`. */
async function seenBy(command: string, job = "") {
  const folder = new Scratch({ job: `#!/bin/sh\n${job.replaceAll("PROBE", probe)}\n` });
  const { status, stderr } = cluster.sh(command.replaceAll("PROBE", probe), folder);
  expect(status, stderr).toBe(0);
  await cluster.idle();
  return folder
    .read("seen")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

function expectTwoLaunches(seen, tasks: number): void {
  const jobs = [...new Set(seen.map((task) => task?.job))];
  expect(jobs).toHaveLength(2);
  for (const job of jobs) {
    const launch = seen.filter((task) => task?.job === job).sort((a, b) => a.rank - b.rank);
    expect(launch).toEqual(Array.from({ length: tasks }, (_, rank) => ({ rank, tasks, job })));
  }
}

test.each(["srun -n 4", "srun --mpi=pmi2 -n 4", "mpirun -n 4"])("%s starts four tasks of one job", async (launcher) => {
  expectTwoLaunches(await seenBy(`${launcher} PROBE && ${launcher} PROBE`), 4);
});

test.each([
  ["srun", 4],
  ["srun -n 3", 3],
  ["mpirun -n 3", 3],
  ["mpirun.mpich -n 3", 3],
])("each %s in a batch script is a job of its own", async (launcher, tasks) => {
  expectTwoLaunches(await seenBy("sbatch --ntasks=4 job", `${launcher} PROBE; ${launcher} PROBE`), tasks);
});

test("a requeued job is another job", async () => {
  const job = `srun PROBE
    [ -n "$SLURM_RESTART_COUNT" ] || { touch ran; sleep 200; }`;
  const command = `id=$(sbatch --parsable --ntasks=2 job)
    until [ -e ran ]; do sleep 0.2; done
    scontrol requeue $id`;
  expectTwoLaunches(await seenBy(command, job), 2);
});

test.each([
  ["sbatch --ntasks=4 job", 1],
  ["sbatch --array=1-3 --ntasks=2 job", 3],
  ["salloc --ntasks=4 PROBE", 1],
  ["srun -n 1 PROBE", 1],
  ["salloc --ntasks=4 srun -n 1 PROBE", 1],
  ["salloc --ntasks=4 mpirun -n 1 PROBE", 1],
  ["srun -n 2 sbatch --ntasks=1 job", 2],
  ["script -qec 'srun -n 2 --pty PROBE' /dev/null", 2],
  ["mpirun.mpich -n 2 PROBE", 2],
])("%s starts no tasks", async (command, processes) => {
  expect(await seenBy(command, "PROBE")).toEqual(Array(processes).fill(null));
});
