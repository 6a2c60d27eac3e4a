/* Uses the common parts of the language and every reduction, so that the build's code cache covers them. */
#ifdef LARGE
#define ROUNDS 40
#else
#define ROUNDS 1
#endif
#define next(n) (((n) + 1) % 3)

mtype = { ping, pong };
typedef Tally { byte seen[3]; bit done }
chan post = [2] of { mtype, byte };
chan hand = [0] of { byte };
Tally tally;
bit busy[3];
byte spare = 1;

inline count(who) { d_step { who < 3; tally.seen[who] = next(tally.seen[who]) } }

proctype client(chan out; byte id) {
  byte round;
  for (round : 1 .. ROUNDS) { out!ping(id) }
  atomic { hand!id; tally.done = true }
}

active proctype server() {
  byte id;
end:
  do
  :: post?ping,id -> progress: count(id)
  :: hand?id -> if :: id > 0 && !tally.done -> printf("first %d\n", id) :: else -> goto end fi
  od
}

#ifndef LARGE
/* These are symmetric, and touch only their own cells. Nothing depends on `spare`. */
active [2] proctype helper() {
  byte turn = 0;
  busy[_pid] = 1;
  if :: turn == 0 -> spare = spare / 2 :: turn != 0 -> skip fi;
  assert(busy[_pid]);
  busy[_pid] = 0;
end:
  do :: false od
}
#endif

init {
  atomic { run client(post, 1); run client(post, 2) };
  timeout -> assert(len(post) == 0)
}

ltl finishes { <> tally.done }
ltl answers { [] (tally.seen[2] > 0 -> <> tally.done) }
ltl idle { [] (tally.seen[1] == 0) }
