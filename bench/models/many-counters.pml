/* Two hundred processes that never block. */
int total;

active [200] proctype Counter() {
  int own;
  do
  :: own++
  :: total++
  :: own > 3 -> own = 0
  od
}
