/*
 * The dining philosophers: a deadlock, and a cure.
 *
 * Five philosophers sit round a table with a fork between each two. Each has
 * three indivisible moves: take the left fork, take the right one, put both down.
 * If all five take their left fork, nobody can go on. Letting at most four be
 * hungry at once removes that state and no other.
 *
 * Try:
 *   tspin -a philosophers.pml
 *     violated: a deadlock after five steps
 *   tspin -a --no-reduce --ignore-end-states philosophers.pml
 *     holds: the whole model has 82 states and 265 transitions
 *   tspin -a --no-reduce -DMAX_HUNGRY=4 philosophers.pml
 *     holds: 81 states and 260 transitions
 */

#define N 5

#ifndef MAX_HUNGRY
#define MAX_HUNGRY N
#endif

#define left  _pid
#define right ((_pid + 1) % N)

bool taken[N];  /* the forks */
byte hungry;    /* how many philosophers hold a fork */

active [N] proctype Philosopher() {
  do
  :: d_step { !taken[left] && hungry < MAX_HUNGRY -> taken[left] = true; hungry++ };
     d_step { !taken[right] -> taken[right] = true };
     d_step { taken[left] = false; taken[right] = false; hungry-- }
  od
}
