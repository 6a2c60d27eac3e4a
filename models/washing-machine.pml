/*
 * A washing machine: temporal formulas on a graph small enough to draw.
 *
 *   Open <----> Closed <----> Washing (which may also go on washing)
 *     |           ^
 *     v           |
 *   StartedOpen --+
 *
 * A formula must be true of every run. The machine can wash, but it need not, so
 * "eventually washing" fails. Each edge is exactly one step, so X ("in the next
 * state") means what the picture says.
 *
 * Try:
 *   tspin -a washing-machine.pml
 *     violated: must_wash fails, and stays_closed holds
 *   tspin -a --ltl '[] (washing -> X closed)' washing-machine.pml
 *     holds
 */

mtype = { Open, Closed, Washing, StartedOpen };

mtype state = Open;

#define washing (state == Washing)
#define closed  (state == Closed || state == Washing)

active proctype Machine() {
  do
  :: d_step { state == Open        -> state = Closed }
  :: d_step { state == Open        -> state = StartedOpen }
  :: d_step { state == Closed      -> state = Open }
  :: d_step { state == Closed      -> state = Washing }
  :: d_step { state == Washing     -> state = Closed }
  :: d_step { state == Washing     -> state = Washing }
  :: d_step { state == StartedOpen -> state = Closed }
  od
}

ltl must_wash { <> washing }

/*
 * [] (washing -> X closed) as a never claim, because SPIN's usual build has no X.
 * A claim describes the bad runs: washing at some point, and not closed one step later.
 */
never stays_closed {
  do
  :: true
  :: washing -> break
  od;
  !closed
}
