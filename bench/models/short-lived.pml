/* A server that starts a process for each request. */
byte busy;
int served;

proctype Worker(byte request) {
  byte done;
  do
  :: done < request -> done++
  :: else -> break
  od;
  served++;
  busy--
}

init {
  do
  :: _nr_pr < 5 -> busy++; run Worker(served % 4)
  od
}
