/* An implication in parentheses can be compared like any other condition. */
bit p, q, r;
active proctype setter() { p = 1; r = 1; q = 1 }
ltl always_equal { [] ((p -> q) == r) }
ltl first_different { (p -> q) != r }
