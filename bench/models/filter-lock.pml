/* Peterson's filter lock for four processes: shared variables, and millions of narrow states. */
#define N 4
byte level[N], victim[N], inside, guarded;

active [N] proctype User() {
  byte stage, other;
  do
  :: stage = 1;
     do
     :: stage < N ->
        level[_pid] = stage;
        victim[stage] = _pid;
        do
        :: other < N && (other == _pid || level[other] < stage) -> other++
        :: other == N || victim[stage] != _pid -> break
        od;
        stage++;
        other = 0
     :: else -> break
     od;
     inside++;
     assert(inside == 1);
     guarded = (guarded + 1) % 4;
     inside--;
     level[_pid] = 0
  od
}
