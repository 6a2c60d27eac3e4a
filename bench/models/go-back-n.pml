/* A sliding window over channels that lose messages: millions of states, most of whose bytes are buffers. */
#ifndef WINDOW
#define WINDOW 3
#endif
#ifndef SLOTS
#define SLOTS 5
#endif
#define MODULUS (WINDOW + 1)

chan frames = [SLOTS] of { byte };
chan acks = [SLOTS] of { byte };

active proctype Sender() {
  byte base, sent, ack;
  do
  :: sent < WINDOW -> frames!(base + sent) % MODULUS; sent++
  :: acks?ack ->
     if
     :: (ack + MODULUS - base) % MODULUS <= sent -> sent = sent - (ack + MODULUS - base) % MODULUS; base = ack
     :: else
     fi
  :: sent > 0 -> sent = 0
  od
}

active proctype Receiver() {
  byte expected, number;
  do
  :: frames?number ->
     if
     :: number == expected -> expected = (expected + 1) % MODULUS
     :: else
     fi;
     acks!expected
  od
}

active proctype Noise() {
  do
  :: frames?_
  :: acks?_
  od
}
