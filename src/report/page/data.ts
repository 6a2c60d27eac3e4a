// What the viewer shows, as JSON. A page needs no engine, and a worker can post it.
import type { ProcessName } from "../../promela/interpreter/describe.js";
import type { SourceFile } from "../../text/source.js";
import type { Verdict } from "../../verify/results.js";
import type { Statistics } from "../../verify/statistics.js";
import type { QueueEdit } from "./queue-edit.js";

/** A span, with the path of its file. */
export interface Place {
  readonly file: string;
  readonly start: number;
  readonly end: number;
}

/** A scalar, or one element of an array. */
export interface Cell {
  /** Such as `a[1].b`. */
  readonly name: string;
  /** Such as `a[].b`. The cells of a variable are neighbours. */
  readonly variable: string;
  /** Whose local it is. */
  readonly lane?: number;
  /** True if `--watch` names other variables. The notes then leave it out. */
  readonly isUnwatched?: boolean;
}

export interface Queue {
  readonly name: string;
  readonly capacity: number;
  readonly lane?: number;
}

/** What a step changed, by index into the recording's `cells`, `queues` and `lanes`. */
export interface Effects {
  readonly cells: readonly (readonly [cell: number, value: string])[];
  readonly queues: readonly (readonly [queue: number, edit: QueueEdit])[];
  /** The place is null once the process is gone. */
  readonly positions: readonly (readonly [lane: number, place: number | null])[];
}

export interface RecordedAction {
  readonly lane: number;
  readonly place: number;
  readonly text: string;
  /** `send` if it sends anything, whatever else it does. */
  readonly kind: "send" | "receive" | "local";
  /** In an inline, the calls that lead to it, outermost first. */
  readonly calls?: readonly { readonly place: number; readonly text: string }[];
}

/** A message that a step received. It was sent `age` steps earlier, which is none in a rendezvous. */
export interface Delivery {
  readonly from: number;
  readonly to: number;
  readonly age: number;
}

export interface RecordedStep extends Effects {
  readonly actions: readonly RecordedAction[];
  readonly deliveries: readonly Delivery[];
  readonly output: string;
  /** Whether it goes on with the row of the step before, as in an `atomic`. */
  readonly joinsRow?: boolean;
}

export interface Ending {
  readonly title: string;
  readonly message: string;
  readonly isViolation: boolean;
  /** As a failed assertion does. Only a `d_step` can have changed something by then. */
  readonly failsLastStep?: boolean;
  readonly place?: number;
  /** Sentences about the run. */
  readonly remarks: readonly string[];
  /** Lines that are aligned with each other. */
  readonly details: readonly string[];
  /** In a deadlock, what each stuck process waits at. */
  readonly stuck: readonly { readonly lane: number; readonly text: string }[];
}

export interface Recording {
  /** A process that takes the pid and the proctype of an earlier one shares its lane. */
  readonly lanes: readonly ProcessName[];
  readonly cells: readonly Cell[];
  readonly queues: readonly Queue[];
  readonly places: readonly Place[];
  /** How many steps of a very long run come before `start`. */
  readonly skipped: number;
  readonly start: Effects;
  /** A long run mostly repeats itself, so `steps` holds indices into this. */
  readonly distinctSteps: readonly RecordedStep[];
  readonly steps: readonly number[];
  /** How many of `steps` come before the cycle. Negative if it starts among the skipped ones. */
  readonly cycleStart?: number;
  readonly ending: Ending;
  /** A simulation opens with a row for each step, since any of them can be a point to go on from. */
  readonly isSimulation?: boolean;
  /** Of a long run, the first and the last step of each row that the terminal's report keeps. */
  readonly causes?: readonly (readonly [first: number, last: number])[];
}

export interface PageCheck {
  readonly name: string;
  /** One run without an error says nothing of the others, so it has no verdict. */
  readonly result: Verdict | "simulated";
  /** Whether it asks for values or a count, so that `holds` means that the answer is complete. */
  readonly isQuestion?: boolean;
  /** The property as it was written. */
  readonly property?: string;
  /** The first line says what the result means. */
  readonly notes: readonly string[];
  readonly statistics?: Statistics;
  /** Those behind the statistics, as the terminal's report gives them. */
  readonly reductions?: string;
  readonly runs: readonly Recording[];
}

export interface Page {
  readonly model: string;
  /** From `-D`. The verdicts depend on them, and the files do not show them. */
  readonly defines: readonly string[];
  readonly files: readonly SourceFile[];
  readonly checks: readonly PageCheck[];
  readonly warnings: readonly string[];
}
