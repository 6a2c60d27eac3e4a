/*
 * Foxes and rabbits: a shortest plan from a failed assertion.
 *
 * Three foxes and three rabbits must cross a river in a boat that carries one or
 * two. On the bank that the boat has just left, rabbits must not be outnumbered
 * by foxes. We assert that they never all get across; the counterexample is a plan.
 *
 * Try:
 *   tspin -a foxes-and-rabbits.pml
 *     violated: a plan of 9 crossings
 *   tspin -a -DMAX_CROSSINGS=8 foxes-and-rabbits.pml
 *     holds: there is no shorter one
 *   tspin -a --check formula --ctl 'EF (foxes[1] + rabbits[1] == 6)' foxes-and-rabbits.pml
 *     holds: CTL asks for the plan directly, and the witness is a shortest one
 */

#ifndef MAX_CROSSINGS
#define MAX_CROSSINGS 20
#endif

/* Bank 0 is where they start. */
byte foxes[2]   = { 3, 0 };
byte rabbits[2] = { 3, 0 };
bit boat;
byte crossings;

#define safe(f, r) ((r) == 0 || (r) >= (f))
#define may_cross(f, r) (foxes[boat] >= f && rabbits[boat] >= r && safe(foxes[boat] - f, rabbits[boat] - r))

/* Take f foxes and r rabbits to the other bank, if that is allowed. */
inline cross(f, r) {
  d_step {
    may_cross(f, r) && crossings < MAX_CROSSINGS;
    foxes[boat] = foxes[boat] - f;
    rabbits[boat] = rabbits[boat] - r;
    boat = 1 - boat;
    foxes[boat] = foxes[boat] + f;
    rabbits[boat] = rabbits[boat] + r;
    crossings++;
    printf("to bank %d: foxes %d, rabbits %d\n", boat, f, r)
  }
}

active proctype Boat() {
end:  /* running out of crossings is no error */
  do
  :: cross(1, 0)
  :: cross(2, 0)
  :: cross(0, 1)
  :: cross(0, 2)
  :: cross(1, 1)
  :: assert(foxes[1] + rabbits[1] < 6)
  od
}
