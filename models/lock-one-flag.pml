/*
 * A broken lock: test a flag, then set it.
 *
 * The test and the assignment are two steps, so both users can pass the test
 * before either sets the flag.
 *
 * Try:
 *   tspin -a lock-one-flag.pml
 *     violated: the assertion fails with both users inside
 */

bool locked;
byte inside;  /* how many are in the critical section */

active [2] proctype User() {
  do
  :: !locked;  /* a condition waits until it is true */
     locked = true;
     inside++;
     assert(inside == 1);
     inside--;
     locked = false
  od
}
