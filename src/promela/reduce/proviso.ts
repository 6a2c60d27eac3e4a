// The cycle proviso, settled before the search (after Kurshan, Levin, Minea, Peled and Yenigün 1998). It picks transitions
// so that every cycle of the state graph has one, and those are only taken where every process gets its turn.
// So no step is put off for ever, whatever the order of the search, its store or its number of threads.

import type { Facts } from "../analysis/facts.js";
import { type Edge, edgesOf, endlessLoopsAmong, loopsAmong } from "../analysis/loops.js";
import { actionsIn, isMessage, type MessageAction, runsBy } from "../analysis/queries.js";
import { append } from "../model/lists.js";
import type { Channel, Model, Transition } from "../model/model.js";

/** After this many rounds of picking one location at a time, all that is still on a loop is picked. */
const CAREFUL_ROUNDS = 64;

const messagesOf = ({ transition }: Edge): MessageAction[] => actionsIn(transition.action).filter(isMessage);

/** Round a cycle, each channel gets as many messages as it gives. So it takes a loop that sends, and one that receives. */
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

/** The edges from the location where picking costs least, and how little that is. */
function cheapestExits(
  loop: readonly Edge[],
  facts: Facts,
  isHopeless: (transition: Transition) => boolean,
): { edges: Edge[]; free: boolean } {
  const bySource = new Map<number, Edge[]>();
  for (const edge of loop) append(bySource, edge.source, edge);
  const scored = [...bySource.values()].map((edges) => {
    // A receiver that must not move would keep its senders from moving alone, too.
    const listens = edges.flatMap(messagesOf).some((action) => action.kind === "receive" && facts.channels.mayRendezvous(action));
    const free = !listens && edges.every(({ transition }) => isHopeless(transition));
    return { edges, free, score: (free ? 2 : listens ? 0 : 1) + edges.length / (loop.length + 1) };
  });
  return scored.reduce((best, next) => (next.score > best.score ? next : best));
}

/** `pinned` transitions are never taken alone anyway, and `isHopeless` guesses which others will not be. */
export function cycleClosers(
  model: Model,
  facts: Facts,
  loseMessages: boolean,
  pinned: ReadonlySet<Transition>,
  isHopeless: (transition: Transition) => boolean,
): Set<Transition> {
  const picked = new Set(pinned);
  let loops = model.proctypes.flatMap((proctype) => loopsAmong(edgesOf(proctype)));
  // Without these, no process on a cycle of the state graph is ever started or removed.
  for (const { transition } of loops.flat()) if (runsBy(transition).length > 0) picked.add(transition);
  for (let round = 0; ; round++) {
    for (let before = -1, size = loops.flat().length; size !== before; size = loops.flat().length) {
      before = size;
      const open = loops.map((loop) => loop.filter(({ transition }) => !picked.has(transition)));
      loops = withPartners(open, facts, loseMessages).flatMap((edges) => endlessLoopsAmong(edges, facts.ranges));
    }
    if (loops.length === 0) return picked;
    const choices = loops.map((loop) => ({
      ...cheapestExits(loop, facts, isHopeless),
      talks: loop.some((edge) => messagesOf(edge).length > 0),
    }));
    // Opening one loop that sends or receives may open others.
    const sure = choices.filter(({ free, talks }) => free || !talks);
    const edges =
      round < CAREFUL_ROUNDS ? (sure.length > 0 ? sure : choices.slice(0, 1)).flatMap((choice) => choice.edges) : loops.flat();
    for (const { transition } of edges) picked.add(transition);
  }
}
