/* Right result: the assertion fails, since b can be 0. Once a model has priorities, pan leaves a last local
   of a few bits out of its comparison of states, takes the second choice for one it has seen, and finds no error. */
active proctype p() priority 2 {
  bit b;
  if :: b = 1 :: b = 0 fi;
  assert(b == 1)
}
