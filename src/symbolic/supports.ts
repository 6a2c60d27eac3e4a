// What runs of a model's groups have shown: which slots change, and which are used together. The variable order is made from it.
import { seededRandom } from "../lts/random.js";
import type { Group, Move, Outcome, TransitionGroups } from "../lts/transition-groups.js";

const LONGEST_WALK = 400;

export class Supports {
  readonly changing = new Set<number>();
  /** By a hash of each list: the slots that one run has read or written. */
  private readonly lists = new Map<number, readonly number[]>();
  private readonly random = seededRandom(1);

  constructor(private readonly model: TransitionGroups) {}

  get all(): (readonly number[])[] {
    return [...this.lists.values()];
  }

  note({ rank }: Group, { reads, moves }: Outcome): void {
    // The groups of the last ranks are fired on whole sets, so the order does little for them.
    if (moves.length === 0 && rank > 0) return;
    for (const { writes } of moves) {
      let hash = reads.reduce((sum, slot) => Math.imul(sum + slot, 0x9e3779b1) + 1, 0);
      for (let at = 0; at < writes.length; at += 2) hash = Math.imul(hash + writes[at], 0x85ebca6b) + 1;
      if (!this.lists.has(hash)) this.lists.set(hash, [...new Set([...reads, ...writes.filter((_, at) => at % 2 === 0)])]);
    }
  }

  /** Takes random walks from the initial state, for about this many runs. */
  sample(runs: number, checkpoint: () => void): void {
    const { model } = this;
    const left = { runs };
    while (left.runs > 0) {
      for (const [slot, value] of model.initial.entries()) model.give(slot, value);
      // Favouring some groups fills channels and drives counters further than a fair walk does.
      const weights = model.roots.map(() => 1 + this.random(4) ** 3);
      for (let length = 0; length < LONGEST_WALK && left.runs > 0; length++) {
        checkpoint();
        const writes = this.randomMove(weights, left)?.writes;
        if (!writes) break;
        for (let at = 0; at < writes.length; at += 2) {
          model.give(writes[at], writes[at + 1]);
          if (writes[at + 1] !== model.initial[writes[at]]) this.changing.add(writes[at]);
        }
      }
      left.runs--;
    }
  }

  private randomMove(weights: readonly number[], left: { runs: number }): Move | undefined {
    const { model, random } = this;
    const waiting = model.roots.map((group, index) => ({ group, draw: weights[index] * (1 + random(16)) }));
    let failedRank = Number.POSITIVE_INFINITY;
    for (let next = takeNext(waiting); next && next.group.rank <= failedRank; next = takeNext(waiting)) {
      const outcome = model.run(next.group);
      left.runs--;
      this.note(next.group, outcome);
      if (outcome.moves.length > 0) return outcome.moves[random(outcome.moves.length)];
      if (outcome.fails || outcome.lacksRoom) failedRank = next.group.rank;
      for (const group of outcome.groups) waiting.push({ group, draw: next.draw + random(16) / 16 });
    }
    return undefined;
  }
}

/** Removes the one with the lowest rank, and among those the highest draw. */
function takeNext<Entry extends { readonly group: Group; readonly draw: number }>(waiting: Entry[]): Entry | undefined {
  let best = 0;
  for (let index = 1; index < waiting.length; index++) {
    if ((waiting[index].group.rank - waiting[best].group.rank || waiting[best].draw - waiting[index].draw) < 0) best = index;
  }
  return waiting.splice(best, 1)[0];
}
