/*
 * Mutual exclusion in three states, first attempt: safe, but not live.
 *
 * Each process goes from non-critical to trying to critical, and may enter
 * whenever the other is not critical. Nothing stops one from overtaking the other
 * for ever. Weak fairness does not help, because the loser is blocked each time
 * the winner is inside. three-state-turn.pml is the second attempt.
 *
 * Two more things are wanted of a lock, and only CTL can say them, since they are
 * about what is possible. SPIN has no CTL, so they are behind -DCTL.
 *
 * Try:
 *   tspin -a three-state-mutex.pml
 *     violated: exclusion holds, but entry does not
 *   tspin -a --fair --check entry three-state-mutex.pml
 *     violated
 *   tspin -a -DCTL --check can_always_try --check no_alternation three-state-mutex.pml
 *     holds: the witness lets process 0 in twice in a row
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

#ifdef CTL
#define inside(p) (state[p] == critical)

ctl can_always_try { AG (state[0] == noncritical -> EX (state[0] == trying)) }

/* Process 0 can enter, leave and enter again, with no turn for process 1 between. */
ctl no_alternation { EF (inside(0) && E[inside(0) U !inside(0) && E[!inside(1) U inside(0)]]) }
#endif
