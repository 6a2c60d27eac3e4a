export const TALK = `mtype = { req, ack };
chan q = [2] of { mtype, byte };
chan r = [0] of { byte };
byte x;
proctype B() { byte y; mtype z; q?z,y; printf("got %e %d\\n", z, y); r!y + 1; end: false }
active proctype A() {
  run B();
  atomic { x = 1; q!req,2 };
  r?x;
  assert(x == 2)
}
`;

export const DEADLOCK = "byte x;\nactive [2] proctype P() { x++; x == 5 }\n";

export const ENDLESS = `byte n;
chan q = [3] of { byte };
active [3] proctype P() { do :: q!_pid :: q?n :: atomic { n++; n < 200 -> n++ } :: n = 0; printf("%d\\n", _pid) od }
`;

export const COUNT_INPUT = `chan STDIN;
init {
  int c, n;
  do
  :: STDIN?c -> if :: c == -1 -> break :: else -> n++; printf("%c", c) fi
  od;
  printf("%d bytes\\n", n);
  assert(n != 3)
}
`;

export const OVERFLOW = "chan q = [1] of { byte };\ninit { q!1; q!2; q?1; assert(nempty(q)) }\n";
