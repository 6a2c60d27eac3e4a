/*
 * A deadlock in a packet network.
 *
 * Four nodes form a one-way ring, 1 to 2 to 3 to 4 to 1, and each link holds one
 * packet. Nodes 1, 2 and 3 send packets to each other; node 4 only forwards.
 * Once every link holds a packet that has further to go, nothing can move.
 *
 * CTL can ask about one link, whatever the rest of the ring does: can a packet
 * get stuck in it for good?
 *
 * Try:
 *   tspin -a ring-network.pml
 *     violated: a deadlock after five steps
 *   tspin -a --check formula --ctl 'EF AG link12?[3]' ring-network.pml
 *     holds: a packet for node 3 can stay in the first link for ever
 *   tspin -a --check formula --ctl 'EF AG link12?[2]' ring-network.pml
 *     violated: node 2 can always take its own packet
 */

/* A packet is just the number of the node that it is for. */
chan link12 = [1] of { byte };
chan link23 = [1] of { byte };
chan link34 = [1] of { byte };
chan link41 = [1] of { byte };

/* Pass on a packet that is for somebody else, if there is room for it. */
inline forward(me, from, to) {
  d_step {
    nempty(from) && !from?[me] && nfull(to);
    from?packet;
    to!packet;
    packet = 0
  }
}

active proctype Node1() {
  byte packet;
  do
  :: link12!2
  :: link12!3
  :: link41?1
  :: forward(1, link41, link12)
  od
}

active proctype Node2() {
  byte packet;
  do
  :: link23!1
  :: link23!3
  :: link12?2
  :: forward(2, link12, link23)
  od
}

active proctype Node3() {
  byte packet;
  do
  :: link34!1
  :: link34!2
  :: link23?3
  :: forward(3, link23, link34)
  od
}

active proctype Node4() {
  byte packet;
  do
  :: forward(4, link34, link41)
  od
}
