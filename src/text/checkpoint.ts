/** Lets the caller of a long computation look at its clock and its memory. It may throw to abandon the computation. */
export type Checkpoint = () => void;

/** Counts units of work, such as tokens, and reaches a checkpoint after every few thousand. */
export type Tick = (work?: number) => void;

const WORK_PER_CHECKPOINT = 2048;

export function ticker(checkpoint?: Checkpoint): Tick {
  let done = 0;
  return (work = 1) => {
    done += work;
    if (done < WORK_PER_CHECKPOINT) return;
    done = 0;
    checkpoint?.();
  };
}
