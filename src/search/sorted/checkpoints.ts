// Saves the standing of a sorted search in its folder, and takes it up again.
import { type NextState, type SlowPath, successorWordsOf, type VectorLayout } from "../../lts/next-state.js";
import type { Storable } from "../../lts/storable.js";
import { UsageError } from "../../text/usage-error.js";
import type { SearchFolder } from "./folder.js";
import { pagesOf, type Standing } from "./standing.js";

/** Checkpoints are as frequent as this share of the time allows, within these bounds. */
const SPACING = { share: 1 / 25, leastMilliseconds: 1000, mostMilliseconds: 20_000 };
const SIGNED_STEPS = 256;

interface Checkpoint {
  readonly standing: Standing;
  readonly pageBytes: number;
  /** The former one, if pages are still to be converted, and then the current one. */
  readonly layouts: readonly unknown[];
  readonly signature: number;
  readonly notes: unknown;
}

/** A hash of the successors along one run. It differs if a state's words have come to mean something else. */
function signatureOf(nextState: NextState & SlowPath<unknown>): number {
  const { layout, successors, sources, ends } = nextState;
  const [words, stride] = [layout.stateWords, successorWordsOf(layout)];
  let hash = words;
  for (let step = 0, count = nextState.initial(); step < SIGNED_STEPS && count > 0; step++) {
    for (let at = 0; at < count * stride; at += stride)
      for (let word = 0; word < words; word++) hash = Math.imul(hash ^ (hash >>> 15) ^ successors[at + word], 0x9e3779b1);
    const chosen = ((hash >>> 8) % count) * stride;
    sources.set(successors.subarray(chosen, chosen + words));
    count = nextState.expand(1, words) === 0 ? 0 : ends[0];
  }
  return hash;
}

export class Checkpoints {
  readonly resumed?: Checkpoint;
  /** That of the resumed search's conversions. */
  readonly formerLayout?: VectorLayout;
  private layouts: readonly unknown[] = [];
  private signature = 0;
  private due = performance.now() + SPACING.leastMilliseconds;

  /** It gives the system the layout of the last checkpoint. */
  constructor(
    private readonly folder: SearchFolder,
    private readonly storable: Storable<VectorLayout>,
  ) {
    this.resumed = folder.load() as Checkpoint | undefined;
    if (!this.resumed) return;
    this.formerLayout = this.resumed.layouts.map((saved) => storable.restoreLayout(saved))[0];
    storable.absorb(this.resumed.notes);
  }

  /** Call it for each layout that the search opens. If it throws, nothing has changed. */
  follow(nextState: NextState & SlowPath<unknown>, former?: VectorLayout): void {
    const signature = signatureOf(nextState);
    if (this.layouts.length === 0 && this.resumed && this.resumed.signature !== signature)
      throw new UsageError("the work folder was written by a build of tspin that stores states in another way");
    this.layouts = [...(former ? [former] : []), nextState.layout].map((layout) => this.storable.saveLayout(layout));
    this.signature = signature;
  }

  get isDue(): boolean {
    return performance.now() >= this.due;
  }

  /** All its pages must be in files. */
  save(standing: Standing, pageBytes: number): void {
    const { signature, storable } = this;
    const started = performance.now();
    const layouts = this.layouts.slice(standing.conversions.length > 0 ? 0 : -1);
    this.folder.save(
      { standing, pageBytes, layouts, signature, notes: storable.notes() } satisfies Checkpoint,
      pagesOf(standing),
    );
    const spacing = (performance.now() - started) / SPACING.share;
    this.due = performance.now() + Math.max(SPACING.leastMilliseconds, Math.min(SPACING.mostMilliseconds, spacing));
  }
}
