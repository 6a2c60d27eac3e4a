/* Buffered channels, a rendezvous, and a choice at most steps. */
mtype = { data };
chan link[4] = [4] of { mtype, byte };
chan report = [0] of { byte };

active [4] proctype Node() {
  byte value;
  do
  :: link[(_pid + 1) % 4]!data, value
  :: link[_pid]?data, value -> value = (value + 1) % 100
  :: report!value
  od
}

active proctype Sink() {
  byte value;
  do
  :: report?value
  od
}
