/*
 * One invariant, stated in seven ways. Pick one with -DWAY=1 to -DWAY=7.
 *
 * Two users share a lock, and at most one may be inside. -DBROKEN splits taking
 * the lock into two steps. All seven ways agree on both versions, but they
 * search different numbers of states: compare them with --no-reduce.
 *
 * Try:
 *   tspin -a -DWAY=1 invariant.pml
 *     holds
 *   tspin -a -DWAY=1 -DBROKEN invariant.pml
 *     violated
 *   tspin -a -DWAY=6 -DBROKEN invariant.pml
 *     violated
 */

#ifndef WAY
#define WAY 6
#endif
#if WAY < 1 || WAY > 7
#error WAY must be from 1 to 7
#endif

bool locked;
byte inside;

#define invariant (inside <= 1)

inline use_the_lock() {
  do
  ::
#ifdef BROKEN
     !locked -> locked = true;
#else
     atomic { !locked -> locked = true };
#endif
     inside++;
     inside--;
     locked = false
  od
}

#if WAY == 1
/* A monitor started first. Its one step can come at any moment, so every state is tested. */
active proctype Monitor() { assert(invariant) }
#endif

active [2] proctype User() {
#if WAY == 7
  /* An escape, which takes over as soon as its first statement can run. */
  { use_the_lock() } unless { !invariant -> assert(false) }
#else
  use_the_lock()
#endif
}

#if WAY == 2
/* The same monitor started last. Now it can also be removed, which adds states. */
active proctype Monitor() { assert(invariant) }

#elif WAY == 3
/* A guarded monitor. It does not move in a good state, so it adds none. */
active proctype Monitor() {
end:
  atomic { !invariant -> assert(invariant) }
}

#elif WAY == 4
/* A looping monitor. It adds no states, but it can always move, which hides deadlocks. */
active proctype Monitor() {
  do
  :: assert(invariant)
  od
}

#elif WAY == 5
/* A never claim. It looks at every state of a run, and must never reach its end. */
never stays_true {
  do
  :: invariant
  :: !invariant -> break
  od
}

#elif WAY == 6
/* A formula: "always". */
ltl stays_true { [] invariant }
#endif
