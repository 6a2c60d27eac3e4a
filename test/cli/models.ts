// Small models with known verdicts.

export const SAFE = "byte x; active proctype P() { x = 1; assert(x == 1) }";

export const FAILING = "byte x; active proctype P() { x = 1; assert(x == 2) }";

export const DEADLOCK = "byte x; active proctype P() { x == 1 }";

/** `done` only holds under fairness. */
export const STARVING = `bit x, finished;
active proctype Spinner() { do :: x = 1 - x od }
active proctype Worker() { finished = 1 }
ltl small { [] (x < 2) }
ltl done { <> finished }`;

export const ENDLESS = "int a, b, c; active proctype P() { do :: a++ :: b++ :: c++ :: a + b + c < 0 -> break od }";

/** 65,536 states. */
export const GRID = "byte a, b; active proctype P() { do :: a = (a + 1) % 256 :: b = (b + 1) % 256 :: assert(a + b < 600) od }";

export const THREE_ERRORS = `active proctype P() {
  if
  :: assert(1 == 2)
  :: assert(1 == 3)
  :: assert(1 == 4)
  fi
}`;
