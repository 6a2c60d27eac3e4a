/* The initialiser of a new process sees where its creator is, also in the middle of an atomic. */
byte n;
active proctype p() {
  do
  :: atomic {
       n < 3 -> n++;
       if
       :: n == 2 -> skip; second: run w(1); n = n
       :: else -> run w(0); n = n
       fi
     };
     timeout
  :: else -> break
  od
}
proctype w(bit expected) {
  bool seen = p[0]@second;
  assert(seen == expected)
}
