/*
 * The hippies: a model checker as a puzzle solver.
 *
 * Four hippies must cross a narrow bridge at night. Ann needs 5 minutes, Bob
 * 10, Cat 20 and Dan 25. At most two cross at once, at the pace of the slower,
 * and nobody crosses without their only lamp. Can all be over within an hour?
 *
 * We claim that they cannot: on every run the clock passes 60. The
 * counterexample to that claim is the plan. The same claim about 55 minutes
 * holds, so no plan is faster.
 *
 * Try:
 *   tspin -a hippies.pml
 *     violated: the counterexample of over_60 is the 60-minute plan
 *   tspin -a --check over_55 hippies.pml
 *     holds
 */

mtype = { Ann, Bob, Cat, Dan };

#define minutes(h) (h == Ann -> 5 : (h == Bob -> 10 : (h == Cat -> 20 : 25)))
#define all_across (across[Ann] && across[Bob] && across[Cat] && across[Dan])

/* A message names the faster walker, then the slower. One who walks alone is named twice. */
chan over  = [0] of { mtype, mtype };
chan back  = [0] of { mtype, mtype };
chan watch = [0] of { mtype, mtype };

bool across[5];  /* indexed by name: Dan is 1, Cat 2, Bob 3 and Ann 4 */
byte time;

#define here(h) (across[h] == side)

/* Send any one or two of those on this side of the bridge. */
inline send_party(side, bridge) {
  if
  :: here(Ann) -> bridge!Ann,Ann
  :: here(Bob) -> bridge!Bob,Bob
  :: here(Cat) -> bridge!Cat,Cat
  :: here(Dan) -> bridge!Dan,Dan
  :: here(Ann) && here(Bob) -> bridge!Ann,Bob
  :: here(Ann) && here(Cat) -> bridge!Ann,Cat
  :: here(Ann) && here(Dan) -> bridge!Ann,Dan
  :: here(Bob) && here(Cat) -> bridge!Bob,Cat
  :: here(Bob) && here(Dan) -> bridge!Bob,Dan
  :: here(Cat) && here(Dan) -> bridge!Cat,Dan
  fi
}

/* Wait for a party, and with it the lamp. */
inline receive_party(side, bridge) {
  d_step { bridge?fast,slow; across[fast] = side; across[slow] = side };
  watch!fast,slow
}

active proctype Near() {
  mtype fast, slow;
  do
  :: send_party(false, over);
end: receive_party(false, back)
  od
}

active proctype Far() {
  mtype fast, slow;
  do
  :: receive_party(true, over);
     if
     :: all_across -> break
     :: send_party(true, back)
     fi
  od
}

active proctype Timer() {
  mtype fast, slow;
end:
  do
  :: d_step {
       watch?fast,slow;
       if
       :: time <= 60 -> time = time + minutes(slow)
       :: else  /* too late already; stopping the clock keeps the model small */
       fi;
       if
       :: fast == slow -> printf("%e crosses alone: %d minutes\n", fast, time)
       :: else -> printf("%e and %e cross: %d minutes\n", fast, slow, time)
       fi
     }
  od
}

ltl over_60 { <> (time > 60) }
ltl over_55 { <> (time > 55) }
