/* A state of 16 kB, of which each step changes one word. */
int cells[4000];

active [8] proctype Writer() {
  int at = _pid;
  do
  :: cells[at]++
  :: at = (at * 7 + 1) % 4000
  :: cells[at] > 3 -> cells[at] = 0
  od
}
