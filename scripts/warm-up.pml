/* Uses the common parts of the language, so that the build's code cache covers them. */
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

init {
  atomic { run client(post, 1); run client(post, 2) };
  timeout -> assert(len(post) == 0)
}

ltl finishes { <> tally.done }
ltl idle { [] (tally.seen[1] == 0) }
