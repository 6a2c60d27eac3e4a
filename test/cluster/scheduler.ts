// A private Slurm of one node, and what Open MPI needs. Both listen on every interface whatever their settings, so they run in a
// network namespace that has only loopback. That takes root. Nothing outside can connect, so Slurm needs no authentication.
import { type ChildProcess, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export interface Scheduler {
  /** With this, `srun`, `sbatch`, `mpirun` and the other `CLIENTS` reach the private cluster. */
  readonly env: NodeJS.ProcessEnv;
  /** Resolves when no job is waiting or running. */
  idle(): Promise<void>;
  /** Cancels all jobs, ends the daemons and removes their folder. */
  stop(): Promise<void>;
}

const CLIENTS = ["srun", "sbatch", "salloc", "squeue", "scancel", "scontrol", "sinfo", "mpirun", "mpirun.mpich"];
const PATIENCE_MS = 240_000;

/** The first five are for Open MPI 4, and the last is for 5. */
const OPEN_MPI = {
  OMPI_ALLOW_RUN_AS_ROOT: "1",
  OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: "1",
  OMPI_MCA_rmaps_base_oversubscribe: "1",
  OMPI_MCA_oob_tcp_if_include: "lo",
  OMPI_MCA_btl_tcp_if_include: "lo",
  PRTE_MCA_rmaps_default_mapping_policy: ":oversubscribe",
};

/** The node claims four cores, however many the machine has. A requeued job waits for `cred_expire` seconds, by default 120. */
function configuration(folder: string): string {
  const host = hostname().split(".")[0];
  return `ClusterName=tspin
SlurmctldHost=${host}(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
SlurmUser=root
AuthType=auth/none
CredType=cred/none
AuthInfo=cred_expire=10
StateSaveLocation=${folder}/state
SlurmdSpoolDir=${folder}/spool
SlurmctldPidFile=${folder}/slurmctld.pid
SlurmdPidFile=${folder}/slurmd.pid
SlurmctldLogFile=${folder}/slurmctld.log
SlurmdLogFile=${folder}/slurmd.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=5
NodeName=${host} NodeAddr=127.0.0.1 CPUs=4 Sockets=1 CoresPerSocket=4 ThreadsPerCore=1 RealMemory=16000
PartitionName=test Nodes=ALL Default=YES State=UP
`;
}

/** The namespace lasts as long as the process, which ends with its standard input. */
async function openNamespace(): Promise<ChildProcess> {
  // The C library resolves no address, not even a numeric one, while 127.0.0.1 is the only one.
  const script = "ip link set lo up && ip address add 127.0.0.2/8 dev lo && echo up && exec cat";
  const holder = spawn("unshare", ["--net", "sh", "-c", script], { stdio: ["pipe", "pipe", "inherit"] });
  await Promise.race([once(holder.stdout, "data"), once(holder, "exit")]);
  if (holder.exitCode !== null) throw new Error("the cluster's tests need root and iproute2, to make a network namespace");
  return holder;
}

function writeClients(folder: string, enter: readonly string[]): void {
  mkdirSync(folder);
  for (const name of CLIENTS) {
    const path = spawnSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).stdout.trim();
    if (path === "") throw new Error(`${name} is not installed: .ci/run names the packages`);
    writeFileSync(join(folder, name), `#!/bin/sh\nexec nsenter ${enter.join(" ")} "${path}" "$@"\n`, { mode: 0o755 });
  }
}

async function end(child: ChildProcess): Promise<void> {
  if (child.kill()) await once(child, "exit");
}

/** `programs` maps a command's name to its script, and puts it on the path. */
export async function startScheduler(programs: Record<string, string> = {}): Promise<Scheduler> {
  const holder = await openNamespace();
  const enter = [`--net=/proc/${holder.pid}/ns/net`];
  const folder = mkdtempSync(join(tmpdir(), "tspin-slurm-"));
  const bin = join(folder, "bin");
  // These tests may themselves be part of a job.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(SLURM|SBATCH|SRUN|SALLOC|OMPI|PMIX?)_/.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    ...OPEN_MPI,
    SLURM_CONF: join(folder, "slurm.conf"),
    PATH: bin + delimiter + process.env.PATH,
  };
  const daemons: ChildProcess[] = [];

  const ask = (command: string, ...flags: string[]): string =>
    execFileSync(command, ["--noheader", ...flags], { env, encoding: "utf8" }).trim();
  const until = async (what: string, isSo: () => boolean): Promise<void> => {
    for (const deadline = Date.now() + PATIENCE_MS; !isSo(); await sleep(200)) {
      if (Date.now() > deadline) throw new Error(`${what}:\n${readFileSync(join(folder, "slurmctld.log"), "utf8")}`);
    }
  };
  const idle = (): Promise<void> => until("Slurm's jobs did not end", () => ask("squeue") === "");
  const close = async (): Promise<void> => {
    for (const child of [...daemons, holder]) await end(child);
    rmSync(folder, { recursive: true, force: true });
  };

  try {
    writeClients(bin, enter);
    for (const [name, script] of Object.entries(programs)) writeFileSync(join(bin, name), script, { mode: 0o755 });
    for (const name of ["state", "spool"]) mkdirSync(join(folder, name));
    writeFileSync(env.SLURM_CONF, configuration(folder));
    for (const daemon of ["slurmctld", "slurmd"]) {
      // The daemons must not outlive a test run that is killed.
      daemons.push(spawn("nsenter", [...enter, "setpriv", "--pdeathsig", "TERM", daemon, "-D"], { env, stdio: "ignore" }));
    }
    await until("Slurm did not start", () => ask("sinfo", "--format=%T") === "idle");
  } catch (error) {
    await close();
    throw error;
  }

  const stop = async (): Promise<void> => {
    try {
      execFileSync("scancel", ["--partition=test"], { env });
      await idle();
    } finally {
      await close();
    }
  };
  return { env, idle, stop };
}
