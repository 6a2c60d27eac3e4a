/*
 * Dekker's algorithm: mutual exclusion from plain reads and writes.
 *
 * A process raises its flag and enters once the other's is down. If both flags
 * are up, the one whose turn it is insists, and the other lowers its flag until
 * the turn changes. Whoever leaves gives the turn away.
 *
 * Try:
 *   tspin -a dekker.pml
 *     holds: the two are never inside together, and never stuck
 *   tspin -a --ltl '[] (flag[0] -> <> User[0]@critical)' dekker.pml
 *     violated: an unfair scheduler can starve a process
 *   tspin -a --fair --ltl '[] (flag[0] -> <> User[0]@critical)' dekker.pml
 *     holds: a fair one cannot
 */

#define me    _pid
#define other (1 - _pid)

bool flag[2];
bit turn;
byte inside;  /* how many are in the critical section */

active [2] proctype User() {
  do
  :: flag[me] = true;
     do
     :: flag[other] ->
        if
        :: turn == other ->
           flag[me] = false;
           turn == me;  /* wait */
           flag[me] = true
        :: else         /* insist */
        fi
     :: else -> break
     od;
critical:
     inside++;
     assert(inside == 1);
     inside--;
     turn = other;
     flag[me] = false
  od
}
