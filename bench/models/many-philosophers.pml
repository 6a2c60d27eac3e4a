/* A hundred processes, most of them blocked. Each takes its lower fork first, so there is no deadlock. */
#define N 100
bool taken[N];

active [N] proctype Philosopher() {
  byte first = (_pid == 0 -> 0 : _pid - 1), second = (_pid == 0 -> N - 1 : _pid);
  int meals;
  do
  :: atomic { !taken[first] -> taken[first] = true };
     atomic { !taken[second] -> taken[second] = true };
     meals++;
     taken[first] = false;
     taken[second] = false
  od
}
