// Random walks on the stepper, which show what a search will only meet later.

import { seededRandom } from "../../lts/random.js";
import { type CheckConfig, PLAIN } from "../analysis/check-config.js";
import { Header } from "../codegen/layout/unpacked.js";
import { ACTOR_BITS, Turn } from "../codegen/lower/target.js";
import type { State, Stepper } from "./stepper.js";

const LONGEST_WALK = 500;
const WEIGHTS = 32;

/** The bits of choice that stubborn sets must save in a state to pay for themselves. Footprints and priorities raise their cost. */
const PRICE = { least: 0.1, perWord: 1 / 64, priorityFactor: 4 };

/** States to start from, each made when it is asked for. There is at least one. */
export interface Sample {
  readonly length: number;
  at(index: number): State | undefined;
}

export class RandomWalkSampler {
  private readonly random = seededRandom(1);
  private readonly config: CheckConfig;

  constructor(
    private readonly stepper: Stepper,
    { assertions, loseMessages }: CheckConfig,
  ) {
    this.config = { ...PLAIN, assertions, loseMessages };
  }

  /** It uses no reduction that the configuration can switch off. An `even` walk favours no process, and so meets typical states. */
  walk(starts: Sample, work: number, visit?: (state: State, movers: readonly number[]) => void, even = false): void {
    const { stepper, random, config } = this;
    stepper.within(work, () => {
      for (;;) {
        let state = starts.at(random(starts.length));
        // Favouring some processes fills channels and drives counters further than a fair walk does.
        // Half of the walks go by strict priority, so that some process starves.
        const isStrict = random(2) === 0;
        const weights = Array.from({ length: WEIGHTS }, () => (even ? 1 : isStrict ? 16 ** random(12) : 1 + random(4) ** 3));
        for (let length = 0; state && length < LONGEST_WALK; length++) {
          const moves = stepper.movesInPlace(config, state);
          const next = this.draw(moves, weights);
          visit?.(
            state,
            moves.map((at) => stepper.words[at + Header.mover]),
          );
          state = next;
        }
      }
    });
  }

  /** One of the moves that do not fail. */
  private draw(moves: readonly number[], weights: readonly number[]): State | undefined {
    const { stepper, random } = this;
    const { words } = stepper;
    let chosen = 0;
    let highest = 0;
    for (let index = 0; index < moves.length; index++) {
      const at = moves[index];
      const draw = words[at + Header.faultSite] === 0 ? weights[words[at + Header.mover] % WEIGHTS] * (1 + random(16)) : 0;
      if (draw <= highest) continue;
      chosen = at;
      highest = draw;
    }
    return highest > 0 ? stepper.recordAt(chosen) : undefined;
  }

  /** Whether stubborn sets are likely to save more time than they take. It counts moves, so the answer is the same in every run. */
  stubbornSetsPay(starts: Sample, work: number): boolean {
    const { stepper } = this;
    const reducing = { ...this.config, stubborn: true };
    const movers = new Set<number>();
    let [saved, price] = [0, 0];
    const weigh = (state: State, moves: readonly number[]): void => {
      if (state[Header.turn] !== Turn.stored || moves.length === 0) return;
      if (movers.size < 2) for (const mover of moves) movers.add(mover % 2 ** ACTOR_BITS);
      // While one process sets things up, nothing can be said of the rest.
      if (movers.size < 2) return;
      const words = stepper.layout.processCount.valueIn(state, 0) * (stepper.system.reductions.stubborn?.words ?? 0);
      price += (stepper.system.usesPriorities ? PRICE.priorityFactor : 1) * (PRICE.least + PRICE.perWord * words);
      if (moves.length > 1) saved += Math.log2(moves.length / stepper.movesInPlace(reducing, state).length);
    };
    this.walk(starts, work, weigh, true);
    return saved >= price;
  }
}
