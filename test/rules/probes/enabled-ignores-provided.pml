/* enabled() looks at the statements of a process, not at its provided clause. */
byte x;
active proctype high() provided (x == 0) { end: do :: x = 1 od }
active proctype low() { x == 1; assert(enabled(0)) }
