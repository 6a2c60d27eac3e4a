import { Lane } from "../store/lane.js";
import { LimitReached } from "../wasm/limit.js";
import { type Briefing, Signal, Trouble } from "./board.js";
import { Hand } from "./hand.js";

/** V8 sends the length of a view in 32 bits, so one of 4 GiB or more arrives cut short. Its buffer arrives whole. */
function whole({ buffer }: Int32Array): Int32Array {
  return new Int32Array(buffer);
}

function handFor({ board, setup, lane, memory, edges }: Briefing): Hand {
  const space = { ...setup.store.space, origins: whole(setup.store.space.origins) };
  return new Hand(
    board,
    new Lane({ ...setup, store: { ...setup.store, space } }, lane, memory),
    edges && { ...edges, starts: whole(edges.starts), pool: whole(edges.pool) },
  );
}

/** The life of a worker thread. `receive` gives the next waiting message without going through the event loop. */
export function serve(first: Briefing, receive: () => Briefing | undefined): never {
  const { signals } = first.board;
  Atomics.store(first.board.serving, first.lane, 1);
  let briefing = first;
  let hand: Hand | undefined;
  for (let epoch = -1; ; Atomics.wait(signals, Signal.epoch, epoch)) {
    epoch = Atomics.load(signals, Signal.epoch);
    // Counting itself in before it looks means that the main thread cannot close the job unnoticed.
    Atomics.add(signals, Signal.active, 1);
    try {
      if (Atomics.load(signals, Signal.open) === 0) continue;
      while (briefing.version !== signals[Signal.version]) {
        briefing = receive() ?? briefing;
        hand = undefined;
      }
      hand ??= handFor(briefing);
      hand.work(Number.POSITIVE_INFINITY);
      hand.leaveJob();
    } catch (error) {
      Atomics.store(
        signals,
        Signal.trouble,
        error instanceof LimitReached || error instanceof RangeError ? Trouble.outOfMemory : Trouble.failure,
      );
      Atomics.store(signals, Signal.halt, 1);
    } finally {
      if (Atomics.sub(signals, Signal.active, 1) === 1) Atomics.notify(signals, Signal.active);
    }
  }
}
