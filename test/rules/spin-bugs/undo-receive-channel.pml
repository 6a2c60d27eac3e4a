/* Right result: no errors. pan takes the receive back with the new i, and so puts the message into the other channel. */
chan c[2] = [1] of { byte };
byte i = 1;
init {
  c[1]!0;
  if :: c[i]?i :: assert(len(c[1]) == 1) fi
}
