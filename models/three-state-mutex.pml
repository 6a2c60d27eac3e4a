/*
 * Mutual exclusion in three states, first attempt: safe, but not live.
 *
 * Each process goes from non-critical to trying to critical, and may enter
 * whenever the other is not critical. Nothing stops one from overtaking the other
 * for ever. Weak fairness does not help, because the loser is blocked each time
 * the winner is inside. three-state-turn.pml is the second attempt.
 *
 * Try:
 *   tspin -a three-state-mutex.pml
 *     violated: exclusion holds, but entry does not
 *   tspin -a --fair --check entry three-state-mutex.pml
 *     violated
 */

mtype = { noncritical, trying, critical };

mtype state[2] = noncritical;

#define me    _pid
#define other (1 - _pid)

active [2] proctype User() {
  do
  :: state[me] = trying;
     d_step { state[other] != critical -> state[me] = critical };
     state[me] = noncritical
  od
}

ltl exclusion { [] !(state[0] == critical && state[1] == critical) }
ltl entry     { [] (state[0] == trying -> <> (state[0] == critical)) }
