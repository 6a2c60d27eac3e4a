// Unpacked states, and when two are equal.

import { Header } from "../codegen/layout/unpacked.js";
import { Turn } from "../codegen/lower/target.js";

/** A state in the unpacked layout. Its `Header` tells of the move that led to it, so it also stands for that move. */
export type State = Int32Array;

const BYTES_AS_TEXT = new TextDecoder("latin1");

/** Equal for equal states. In the middle of a macro step, whose turn it is counts too. */
export function keyOf(state: State): string {
  return BYTES_AS_TEXT.decode(state.subarray(identityStart(state)));
}

export function sameState(first: State, second: State): boolean {
  if (first.length !== second.length || first[Header.turn] !== second[Header.turn]) return false;
  for (let word = identityStart(first); word < first.length; word++) if (first[word] !== second[word]) return false;
  return true;
}

function identityStart(state: State): number {
  return state[Header.turn] === Turn.stored ? Header.body : Header.turn;
}

export function neglectedIn(state: State): Int32Array {
  return state.subarray(Header.neglected, Header.body);
}
