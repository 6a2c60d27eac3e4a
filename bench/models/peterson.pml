/* Two processes and a tiny state: the cost of one step. */
bool flag[2];
byte turn, inside;

active [2] proctype User() {
  do
  :: flag[_pid] = true;
     turn = _pid;
     !flag[1 - _pid] || turn != _pid;
     inside++;
     assert(inside == 1);
     inside--;
     flag[_pid] = false
  od
}
