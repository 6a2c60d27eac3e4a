/*
 * Mutual exclusion in three states, second attempt: what liveness has to assume.
 *
 * When both processes are trying, a turn decides. A process may also linger, in
 * its critical section or outside it. One that tries now gets in, given two
 * assumptions: scheduling is fair, and nobody stays critical for ever. The first
 * is --fair, the second is the premise of a formula. Neither is enough alone.
 *
 * With -DCTL the second is a fairness constraint instead, which every formula then
 * assumes. CTL needs that, as it cannot say "on the runs where" in a premise.
 *
 * Try:
 *   tspin -a --fair --check entry three-state-turn.pml
 *     violated: the other process stays critical
 *   tspin -a --check entry_if_all_leave three-state-turn.pml
 *     violated: the trying process is never scheduled
 *   tspin -a --fair --check entry_if_all_leave three-state-turn.pml
 *     holds
 *   tspin -a -DCTL --check ctl_entry three-state-turn.pml
 *     violated: the trying process is never scheduled
 *   tspin -a -DCTL --fair three-state-turn.pml
 *     holds: now entry does too
 */

mtype = { noncritical, trying, critical };

mtype state[2] = noncritical;
bit turn;

#define me    _pid
#define other (1 - _pid)

#define may_enter (state[other] == noncritical || (state[other] == trying && turn == me))

active [2] proctype User() {
  do
  :: d_step { state[me] == noncritical -> state[me] = trying }
  :: d_step { state[me] == trying && may_enter -> state[me] = critical }
  :: d_step { state[me] == critical -> state[me] = noncritical; turn = other }
  :: state[me] != trying  /* linger */
  od
}

#define gets_in(p) ([] (state[p] == trying -> <> (state[p] == critical)))
#define leaves(p)  ([] <> (state[p] != critical))

ltl exclusion          { [] !(state[0] == critical && state[1] == critical) }
ltl entry              { gets_in(0) && gets_in(1) }
ltl entry_if_all_leave { (leaves(0) && leaves(1)) -> (gets_in(0) && gets_in(1)) }

#ifdef CTL
fairness { state[0] != critical }
fairness { state[1] != critical }

ctl ctl_entry { AG (state[0] == trying -> AF (state[0] == critical)) }
#endif
