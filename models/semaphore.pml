/*
 * Dijkstra's semaphore as a process, and what an end label is for.
 *
 * The semaphore takes part in a P, then a V, then a P again, over a rendezvous
 * channel. Three users each pass through it once. After that it waits for a
 * fourth, who never comes. The end label says that this is a fine place to stop;
 * without it the verifier cannot tell that wait from a deadlock.
 *
 * Try:
 *   tspin -a semaphore.pml
 *     holds
 *   tspin -a -DNO_END_LABEL semaphore.pml
 *     violated: an invalid end state, with only the semaphore left
 */

mtype = { P, V };

chan gate = [0] of { mtype };
byte inside;  /* how many are in the critical section */

active proctype Semaphore() {
#ifndef NO_END_LABEL
end:
#endif
  do
  :: gate?P;
     gate?V
  od
}

active [3] proctype User() {
  gate!P;
  inside++;
  assert(inside == 1);
  inside--;
  gate!V
}
