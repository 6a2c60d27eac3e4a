/*
 * Leader election on a one-way ring, after Dolev, Klawe and Rodeh.
 *
 * Each of N nodes starts as a candidate with a value of its own. In each phase
 * a candidate learns the values of the two nearest candidates upstream. If the
 * nearer one's is the largest of the three, it takes that value over and stays
 * in the race; otherwise it only relays messages from then on. So each phase at
 * least halves the field. The candidate that gets its own value back is the last
 * one. It holds the largest value, though it need not have started with it.
 *
 * Try:
 *   tspin -a leader.pml
 *     holds: one leader is found, it never changes, and its value is 35
 *   tspin -a -DN=3 leader.pml
 *     holds
 *   tspin leader.pml
 *     prints who drops out and who wins
 */

#ifndef N
#define N 5
#endif

/* 35, 24, 13, 2, 27, 16, ...: all different, for up to 36 nodes */
#define initial_value(node) (35 - (node) * 11 % 36)

#define NOBODY 255

mtype = { candidate, elected };

chan link[N] = [1] of { mtype, byte };

#define upstream   link[_pid]
#define downstream link[(_pid + 1) % N]

/* These are for the properties. The algorithm does not depend on them. */
byte leaders;                /* how many nodes have declared themselves */
byte leader = NOBODY;        /* the last to do so */
byte first_leader = NOBODY;  /* and the first */
byte leader_value;

active [N] proctype Node() {
  byte mine = initial_value(_pid);
  byte nearer, farther;

  do  /* one phase each time round */
  :: downstream!candidate,mine;
     upstream?candidate,nearer;
     if
     :: nearer == mine -> goto win
     :: else
     fi;
     downstream!candidate,nearer;
     upstream?candidate,farther;
     if
     :: nearer > mine && nearer > farther -> mine = nearer
     :: else -> break
     fi
  od;

  printf("node %d drops out\n", _pid);
  do
  :: upstream?candidate,nearer -> downstream!candidate,nearer
  :: upstream?elected,nearer -> downstream!elected,nearer; goto done
  od;

win:
  atomic {
    printf("node %d leads, with value %d\n", _pid, mine);
    first_leader = (leaders == 0 -> _pid : first_leader);
    leader = _pid;
    leader_value = mine;
    leaders++
  };
  downstream!elected,mine;  /* tell everyone */
  upstream?elected,_;
done:
  skip
}

ltl found         { <> (leaders > 0) }
ltl only_one      { [] (leaders <= 1) }
ltl never_changes { [] (leader == first_leader) }
ltl largest_wins  { [] (leaders > 0 -> leader_value == 35) }
