// The variables are those that Slurm 22.05, Open MPI 4.1 and 5.0 and MPICH 4.0 set. test/cluster runs the real programs.
import { expect, test } from "vitest";
import { taskOf } from "../../src/node/work/task.js";

const BATCH = { SLURM_CLUSTER_NAME: "c", SLURM_JOB_ID: "4", SLURM_NTASKS: "4", SLURM_PROCID: "0" };
const STEP = { ...BATCH, SLURM_STEP_ID: "0", SLURM_STEP_NUM_TASKS: "4", SLURM_PROCID: "3" };
const MPI5 = { OMPI_COMM_WORLD_RANK: "1", OMPI_COMM_WORLD_SIZE: "2", PMIX_NAMESPACE: "prterun-vm-31060@1" };
const MPI4 = { ...MPI5, PMIX_NAMESPACE: "364969985", OMPI_MCA_orte_precondition_transports: "0fdaf24ab6a27f0d-fda6c0218fd8acb9" };
const MPICH = { PMI_RANK: "1", PMI_SIZE: "2" };

test.each([
  ["srun", STEP, 3, 4],
  ["srun from the shell of srun --pty", { ...STEP, SLURM_PTY_PORT: "1", SLURM_STEP_ID: "1" }, 3, 4],
  ["Open MPI 4", MPI4, 1, 2],
  ["Open MPI 5", MPI5, 1, 2],
  ["Open MPI on a second node of an allocation", { ...STEP, ...MPI5 }, 1, 2],
  ["MPICH in an allocation", { ...STEP, ...MPICH }, 1, 2],
])("a task of %s", (_, env, rank, tasks) => {
  expect(taskOf(env)).toEqual({ rank, tasks, job: expect.any(String) });
});

test.each([
  ["a plain command", {}],
  ["a batch script", BATCH],
  ["a member of an array", { ...BATCH, SLURM_ARRAY_TASK_ID: "2", SLURM_ARRAY_TASK_COUNT: "8" }],
  ["a job submitted from a step", { ...STEP, SLURM_PROCID: "0", SLURM_NTASKS: "1" }],
  ["the interactive step of salloc", { ...STEP, SLURM_STEP_ID: "4294967290" }],
  ["the shell of srun --pty", { ...STEP, SLURM_PTY_PORT: "1" }],
  ["a step of one task", { ...STEP, SLURM_NTASKS: "1", SLURM_STEP_NUM_TASKS: "1", SLURM_PROCID: "0" }],
  ["one MPI process within a step", { ...STEP, ...MPI5, OMPI_COMM_WORLD_RANK: "0", OMPI_COMM_WORLD_SIZE: "1" }],
  ["MPICH with no name for the launch", MPICH],
  ...["", "-1", "4", "1.5", "x"].map((rank) => [`the rank '${rank}'`, { ...STEP, SLURM_PROCID: rank }]),
])("%s is no task", (_, env) => {
  expect(taskOf(env)).toBeUndefined();
});

test("the nodes of an MPI launch agree on the job, though only the later ones are in a step", () => {
  expect(taskOf({ ...BATCH, ...MPI5 }).job).toBe(taskOf({ ...STEP, ...MPI5 }).job);
});

test("launches differ in their job", () => {
  const launches = [
    STEP,
    { ...STEP, SLURM_STEP_ID: "1" },
    { ...STEP, SLURM_JOB_ID: "5" },
    { ...STEP, SLURM_RESTART_COUNT: "1" },
    { ...STEP, SLURM_CLUSTER_NAME: "d" },
    MPI4,
    { ...MPI4, OMPI_MCA_orte_precondition_transports: "1-2" },
    MPI5,
    { ...BATCH, ...MPI5 },
    { ...BATCH, ...MPI5, SLURM_RESTART_COUNT: "1" },
  ];
  expect(new Set(launches.map((env) => taskOf(env).job)).size).toBe(launches.length);
});
