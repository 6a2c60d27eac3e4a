/*
 * Dekker's lock in the short form of lectures, also known as Peterson's.
 *
 * A process raises its flag, gives the turn away, and waits until the other's
 * flag is down or the turn is its own. The two are never inside together.
 *
 * Only P has a progress label, so the progress check asks whether the system
 * can run for ever without P getting in. It can, but only if P is never
 * scheduled although it could move. Weak fairness rules such runs out.
 *
 * Try:
 *   tspin -a dekker-lecture.pml
 *     violated: safety holds, but Q can go round alone for ever
 *   tspin -a --fair dekker-lecture.pml
 *     holds
 */

bool flag[2];
bit turn;
byte inside;  /* how many are in the critical section */

active proctype P() {
  do
  :: flag[0] = true;
     turn = 1;
     !flag[1] || turn == 0;
progress:
     inside++;
     assert(inside == 1);
     inside--;
     flag[0] = false
  od
}

active proctype Q() {
  do
  :: flag[1] = true;
     turn = 0;
     !flag[0] || turn == 1;
     inside++;
     assert(inside == 1);
     inside--;
     flag[1] = false
  od
}
