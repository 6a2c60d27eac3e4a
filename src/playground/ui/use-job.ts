// The verification or the simulation that is running, and the outcome of the last one.
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Trail } from "../../promela/interpreter/trail.js";
import { Engine } from "../engine/engine.js";
import type { Input, JobKind, Simulated } from "../engine/protocol.js";

type JobOf<Kind extends JobKind> = { readonly kind: Kind; readonly input: Input<Kind> };
export type Job = JobOf<"verify"> | JobOf<"replay"> | JobOf<"simulate">;

export interface Outcome extends Partial<Simulated> {
  readonly job: Job;
  /** The counterexamples of a verification, which can be replayed after an edit. */
  readonly trails?: readonly Trail[];
  readonly error?: string;
}

export interface JobControl {
  readonly outcome?: Outcome;
  /** Present while a job runs. */
  readonly progress?: string;
  readonly isStopping: boolean;
  /** Does nothing while a job runs. */
  start(job: Job): void;
  stop(): void;
}

export function useJob(): JobControl {
  const engine = useMemo(() => new Engine(), []);
  const [running, setRunning] = useState<Job>();
  const [progress, setProgress] = useState<string>();
  const [isStopping, setStopping] = useState(false);
  const [outcome, setOutcome] = useState<Outcome>();
  useLayoutEffect(() => () => engine.dismiss(), []);

  const perform = async ({ kind, input }: Job): Promise<Omit<Outcome, "job">> => {
    if (kind === "simulate") return engine.run(kind, input, setProgress);
    if (kind === "replay") return { page: await engine.run(kind, input, setProgress) };
    const { trails, ...page } = await engine.run(kind, input, setProgress).finally(() => engine.dismiss());
    return { page, trails };
  };

  const start = async (job: Job): Promise<void> => {
    if (running) return;
    // Old verdicts must not be taken for those of this job, but a run that is being continued stays.
    const kept =
      job.kind === "simulate" && job.input.trail
        ? { ...outcome, job, error: undefined }
        : { job, trails: job.kind === "replay" ? job.input.trails : undefined };
    setOutcome(kept);
    setRunning(job);
    setProgress("Working…");
    setOutcome({ ...kept, ...(await perform(job).catch(({ message }: Error) => ({ error: message }))) });
    setRunning(undefined);
    setProgress(undefined);
    setStopping(false);
  };

  const stop = (): void => {
    if (!running) return;
    // A simulation spends most of its time on recording the run, when it hears no message.
    if (isStopping || running.kind !== "verify") engine.dismiss();
    else engine.stop();
    setStopping(true);
  };

  return { outcome, progress, isStopping, start, stop };
}
