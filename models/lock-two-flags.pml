/*
 * A broken lock: two flags and no turn.
 *
 * Each user raises its own flag before it looks at the other's, so they are
 * never inside together. But when both flags are up, both wait for ever.
 *
 * Try:
 *   tspin -a lock-two-flags.pml
 *     violated: an invalid end state, which is to say a deadlock
 *   tspin -a --ignore-end-states lock-two-flags.pml
 *     holds: the assertion never fails
 */

bool flag[2];
byte inside;  /* how many are in the critical section */

active [2] proctype User() {  /* _pid is 0 in one and 1 in the other */
  do
  :: flag[_pid] = true;
     !flag[1 - _pid];
     inside++;
     assert(inside == 1);
     inside--;
     flag[_pid] = false
  od
}
