// The static cycle proviso (after Kurshan, Levin, Minea, Peled and Yenigün 1998). It picks sticky transitions so that every
// cycle of the state graph has one, and those are only taken from fully expanded states. So no step is postponed for ever,
// whatever the order of the search, its store or its number of threads.

import { endlessLoopsAmong } from "../analysis/endless-loops.js";
import type { Facts } from "../analysis/facts.js";
import { type Edge, edgesOf, loopsAmong } from "../analysis/loops.js";
import { actionsIn, isMessage, type MessageAction, runsBy } from "../analysis/queries.js";
import { append } from "../model/lists.js";
import type { Channel, Model, Transition } from "../model/model.js";

/** Each round picks one location of a loop. After this many, every transition that is still on a loop is picked. */
const GREEDY_ROUNDS = 64;

const messagesOf = ({ transition }: Edge): MessageAction[] => actionsIn(transition.action).filter(isMessage);

/** A cycle sends as many messages on a channel as it receives. So a send is only on one if some loop receives, and vice versa. */
function withPartners(loops: readonly Edge[][], { channels }: Facts, loseMessages: boolean): Edge[][] {
  const used = { send: new Set<Channel>(), receive: new Set<Channel>() };
  for (const { kind, channel } of loops.flat().flatMap(messagesOf))
    for (const held of channels.of(channel).channels) used[kind].add(held);
  const hasPartner = ({ transition: { action } }: Edge): boolean => {
    if (!isMessage(action) || (action.kind === "send" ? loseMessages : action.copy)) return true;
    return [...channels.of(action.channel).channels].some((held) => used[action.kind === "send" ? "receive" : "send"].has(held));
  };
  return loops.map((loop) => loop.filter(hasPartner));
}

/** The edges from the location where sticky transitions cost least. They are `free` if no stubborn set is likely to hold them. */
function cheapestExits(
  loop: readonly Edge[],
  facts: Facts,
  isDependent: (transition: Transition) => boolean,
): { edges: Edge[]; free: boolean } {
  const bySource = new Map<number, Edge[]>();
  for (const edge of loop) append(bySource, edge.source, edge);
  const scored = [...bySource.values()].map((edges) => {
    // A sticky rendezvous receive would also keep its senders out of stubborn sets.
    const listens = edges.flatMap(messagesOf).some((action) => action.kind === "receive" && facts.channels.mayRendezvous(action));
    const free = !listens && edges.every(({ transition }) => isDependent(transition));
    return { edges, free, score: (free ? 2 : listens ? 0 : 1) + edges.length / (loop.length + 1) };
  });
  return scored.reduce((best, next) => (next.score > best.score ? next : best));
}

/** `pinned` transitions are sticky anyway, and `isDependent` guesses which others will never be in a stubborn set. */
export function stickyTransitions(
  model: Model,
  facts: Facts,
  loseMessages: boolean,
  pinned: ReadonlySet<Transition>,
  isDependent: (transition: Transition) => boolean,
): Set<Transition> {
  const picked = new Set(pinned);
  let loops = model.proctypes.flatMap((proctype) => loopsAmong(edgesOf(proctype)));
  // Without these, no process on a cycle of the state graph is ever started or removed.
  for (const { transition } of loops.flat()) if (runsBy(transition).length > 0) picked.add(transition);
  for (let round = 0; ; round++) {
    for (let before = -1, size = loops.flat().length; size !== before; size = loops.flat().length) {
      model.checkpoint();
      before = size;
      const open = loops.map((loop) => loop.filter(({ transition }) => !picked.has(transition)));
      loops = withPartners(open, facts, loseMessages).flatMap((edges) => endlessLoopsAmong(edges, facts.ranges));
    }
    if (loops.length === 0) return picked;
    const choices = loops.map((loop) => ({
      ...cheapestExits(loop, facts, isDependent),
      communicates: loop.some((edge) => messagesOf(edge).length > 0),
    }));
    // Cutting one loop that sends or receives may cut others, so those are cut one at a time.
    const sure = choices.filter(({ free, communicates }) => free || !communicates);
    const edges =
      round < GREEDY_ROUNDS ? (sure.length > 0 ? sure : choices.slice(0, 1)).flatMap((choice) => choice.edges) : loops.flat();
    for (const { transition } of edges) picked.add(transition);
  }
}
