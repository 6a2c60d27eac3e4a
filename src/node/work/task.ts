// Tells from the environment whether `srun` or `mpirun` started this process as one of several tasks.

export interface Task {
  /** From 0. */
  readonly rank: number;
  readonly tasks: number;
  /** The same for all tasks of one launch, and different for another launch. It is not fit for a file's name. */
  readonly job: string;
}

/** From here on, Slurm's step numbers stand for a batch script, the shell of `salloc` and the like. */
const FIRST_SPECIAL_STEP = 0xfffffff0;

function wholeNumber(text: string | undefined): number {
  return text !== undefined && /^\d+$/.test(text) ? Number(text) : Number.NaN;
}

function taskFrom(rankText: string | undefined, tasksText: string | undefined, job: string | undefined): Task | undefined {
  const [rank, tasks] = [wholeNumber(rankText), wholeNumber(tasksText)];
  return job && tasks >= 2 && rank < tasks ? { rank, tasks, job } : undefined;
}

/** A requeued job keeps its number, and counts its steps from 0 again. */
function slurmJob(env: NodeJS.ProcessEnv): string | undefined {
  return env.SLURM_JOB_ID && `slurm ${env.SLURM_CLUSTER_NAME ?? ""} ${env.SLURM_JOB_ID} ${env.SLURM_RESTART_COUNT ?? 0}`;
}

/** Only `srun` sets the step. A batch script has a rank and a number of tasks too, though it runs once. */
function slurmStep(env: NodeJS.ProcessEnv): string | undefined {
  const [job, step] = [slurmJob(env), wholeNumber(env.SLURM_STEP_ID)];
  // `srun --pty bash` is a shell for one user. Steps that are started from it inherit the port, but have later numbers.
  const isShell = env.SLURM_PTY_PORT !== undefined && step === 0;
  return job && step < FIRST_SPECIAL_STEP && !isShell ? `${job} ${step}` : undefined;
}

/** The namespace has the host and pid of `mpirun`. Open MPI 4 hashes them to 16 bits, but also draws a random key. */
function openMpiJob(env: NodeJS.ProcessEnv): string | undefined {
  const parts = [env.PMIX_NAMESPACE, env.OMPI_MCA_orte_precondition_transports].filter(Boolean);
  return parts.length === 0 ? undefined : ["mpi", ...parts, slurmJob(env)].filter(Boolean).join(" ");
}

/** Undefined unless this process is one of two or more tasks that were started together. */
export function taskOf(env: NodeJS.ProcessEnv): Task | undefined {
  // MPI comes first: within an allocation, Slurm's ranks are those of the daemons that MPI starts on each node.
  if (env.OMPI_COMM_WORLD_SIZE !== undefined) {
    return taskFrom(env.OMPI_COMM_WORLD_RANK, env.OMPI_COMM_WORLD_SIZE, openMpiJob(env));
  }
  // MPICH gives a launch no name. Within an allocation it makes a step for each.
  if (env.PMI_SIZE !== undefined) return taskFrom(env.PMI_RANK, env.PMI_SIZE, slurmStep(env));
  // A job that was submitted from within a step inherits that step's variables, but has its own number of tasks.
  if (env.SLURM_STEP_NUM_TASKS !== env.SLURM_NTASKS) return undefined;
  return taskFrom(env.SLURM_PROCID, env.SLURM_STEP_NUM_TASKS, slurmStep(env));
}
