// Models and formulas whose work is in proportion to a size.

const lines = (length, line, separator = "\n") => Array.from({ length }, (_, index) => line(index)).join(separator);

/** A protocol's tables written out, as a generator would: one handler after another, each run once. */
export function longText(kilobytes) {
  const handlers = Math.round(kilobytes / 2.5);
  const rule = (handler, index) => `
  /* Rule ${index} of handler ${handler}. */
  if
  :: phase == ${index} && credit[${handler % 16}] < 200 -> credit[${handler % 16}] = (credit[${index}] + ${handler % 7}) % 100
  :: else -> phase = (phase + ${index + 1}) % 14
  fi;`;
  return `byte phase, turn, credit[16];
${lines(handlers, (h) => `active proctype Handler${h}() {\n  turn == ${h};${lines(14, (i) => rule(h, i), "")}\n  turn++\n}`)}`;
}

export function macros(uses) {
  return `#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define LOW(a, b) ((a) < (b) -> (a) : (b))
#define FIELD(name, index) name##_table[(index) % 8]
#define CLAMP(value) LOW(value, 90)
#define BUMP(name, index) FIELD(name, index) = CLAMP(FIELD(name, index + 1) + 1)
byte left_table[8], right_table[8];
init {
${lines(uses, (i) => `#define STEP${i} ${i % 8}\n#if MIN(STEP${i}, 4) < 4\n  BUMP(left, STEP${i});\n#else\n  BUMP(right, STEP${i});\n#endif`)}
}`;
}

/** Each call of the outer inline makes four of the inner ones. */
export function inlines(calls) {
  return `byte cell[8], spare, total;
inline swap(a, b) { spare = a; a = b; b = spare }
inline order(a, b) { if :: a > b -> swap(a, b) :: else fi }
inline shuffle(i, j) { cell[i] = (cell[j] + total) % 50; order(cell[i], cell[j]); order(cell[j], cell[0]); total++ }
init {
${lines(calls / 5, (i) => `  shuffle(${i % 8}, ${(3 * i + 1) % 8});`)}
  assert(cell[0] < 50)
}`;
}

/** Two state machines that read each other's outputs. Each state has five transitions. */
export function transitions(total) {
  const states = total / 10;
  const state = (own, other, index) => `s${index}:
  if
  :: turn == ${own} && out[${other}] % 2 == 0 -> out[${own}] = ${index % 5}; turn = ${other}; goto s${(index + 1) % states}
  :: turn == ${own} && out[${other}] % 2 == 1 -> turn = ${other}; goto s${(index + 1) % states}
  fi;`;
  const machine = (own) => `active proctype Machine${own}() {\n${lines(states, (index) => state(own, 1 - own, index))}\n}`;
  return `byte out[2]; bit turn;\n${lines(2, machine)}\nactive proctype Watch() { assert(out[0] < 5) }`;
}

/** A token goes round a ring of channels. */
export function processes(total) {
  return `chan link[${total}] = [1] of { byte };
byte holders;
proctype Station(chan from, to) {
  byte lap;
end:
  do
  :: from?lap -> holders++; assert(holders == 1); holders--; to!lap
  od
}
init {
  byte i;
  atomic { for (i : 0 .. ${total - 1}) { run Station(link[i], link[(i + 1) % ${total}]) } };
  link[0]!1
}`;
}

/** Each proctype is a stage with a variable and a channel of its own. */
export function proctypes(total) {
  const stage = (i) => `active proctype Stage${i}() { pipe${i}?seen${i}; assert(seen${i} == ${i}); pipe${i + 1}!seen${i} + 1 }`;
  return `${lines(total + 1, (i) => `chan pipe${i} = [1] of { byte }; byte seen${i};`)}\n${lines(total, stage)}\ninit { pipe0!0 }`;
}

/** A thousand writes that are spread over a disk, whatever its size, and a process that checks them. */
export function wideState(bytes) {
  return `byte disk[${bytes}]; short writes;
active proctype Writer() {
  do
  :: writes < 1000 -> disk[(writes * 37) % ${bytes}] = writes % 200; writes++
  :: else -> break
  od
}
active proctype Scrubber() {
end:
  do
  :: writes % 10 == 0 -> assert(disk[writes % ${bytes}] < 200)
  od
}`;
}

export function variables(total) {
  const update = (i) => `  v${i} = (v${(i + total - 1) % total} + 1) % 7;`;
  return `${lines(total, (i) => `byte v${i};`)}
bool done;
active proctype Update() {\n${lines(total, update)}\n  done = true\n}
active proctype Audit() { done; assert(v${total - 1} < 7) }`;
}

export function properties(total) {
  return `byte floor, wanted;
active proctype Lift() { do :: floor < wanted -> floor++ :: floor > wanted -> floor-- od }
active proctype Caller() { do :: floor == wanted -> if :: wanted = (wanted + 3) % 10 :: wanted = (wanted + 7) % 10 fi od }
${lines(total, (i) => `ltl p${i} { [] (wanted == ${i % 10} -> <> (floor == ${i % 10} || floor > ${10 + i})) }`)}`;
}

/** Three tellers share a lock, and an auditor counts rounds. The states are in proportion to the rounds. */
export function bank(rounds, property = "") {
  return `byte owner = 255, balance[3], inside; short round;
active [3] proctype Teller() {
  do
  :: atomic { owner == 255 -> owner = _pid };
     inside++; assert(inside == 1);
     if :: balance[_pid] = (balance[_pid] + 1) % 4 :: balance[(_pid + 1) % 3] = balance[_pid] fi;
     inside--;
progress:
     owner = 255
  od
}
active proctype Auditor() {
  do
  :: atomic { owner == 255 && balance[0] == balance[1] -> round = (round + 1) % ${rounds} };
progress:
     assert(round < ${rounds})
  od
}
${property}`;
}

/** Most steps are independent, so partial-order reduction has much to remove. */
export function pipeline(items) {
  return `chan belt[4] = [2] of { short };
active proctype Source() { short n; do :: n < ${items} -> belt[0]!n; n++ :: else -> break od }
proctype Worker(chan from, to) { short item; byte effort;
end:
  do :: from?item -> if :: effort = 1 :: effort = 2 fi; do :: effort > 0 -> effort-- :: else -> break od; to!item od
}
active proctype Sink() { short item, expected;
end:
  do :: belt[3]?item -> assert(item == expected); expected++ od
}
init { atomic { run Worker(belt[0], belt[1]); run Worker(belt[1], belt[2]); run Worker(belt[2], belt[3]) } }`;
}

/** Five clients that are all alike. */
export function pool(tickets) {
  return `byte free = 2, busy; short ticket;
active [5] proctype Client() {
  do
  :: atomic { free > 0 -> free-- }; busy++; ticket = (ticket + 1) % ${tickets}; assert(busy <= 2 && ticket < ${tickets}); busy--; free++
  od
}`;
}

/** Each round is one atomic with 4,096 paths. */
export function manyPaths(rounds) {
  return `short round; byte sum;
active proctype Draw() {
  do
  :: atomic { sum = 0;\n${lines(12, (i) => `       if :: sum = sum + ${i % 3} :: sum = sum + 3 fi;`)}
       assert(sum <= 36 && round >= 0); sum = sum % 2; round = (round + 1) % ${rounds} }
  od
}`;
}

/** Each round is one atomic that picks a number in a loop. */
export function pickingLoop(rounds) {
  return `short round; byte pick;
active proctype Pick() {
  do
  :: atomic { pick = 0; do :: pick < 200 -> pick++ :: break od; assert(pick <= 200 && round >= 0); pick = pick % 2; round = (round + 1) % ${rounds} }
  od
}`;
}

/** Its one run fails after this many steps. The counter makes most of them distinct, which is hard on a page's size. */
export function longTrail(steps) {
  return `chan q = [1] of { int }; int n;
active proctype Count() { do :: q!n; q?n; n++; assert(n < ${steps / 4}) od }`;
}

/** Events that must come in this order. The automaton has a state for each. */
export function sequenceFormula(events) {
  return `${lines(events, (i) => `<> (p${i}`, " && ")}${")".repeat(events)}`;
}
