/*
 * Two-phase commit over links that lose messages. SPIN cannot read this model.
 *
 * The coordinator has a caller for each site, which repeats the current request
 * until the site answers it. A site votes once, and gives the same answer to
 * every repeat. One "no" aborts; a "yes" from all commits.
 *
 * Agreement needs no assumption. Termination does: --fair lets every process
 * move, but a link could still lose everything. `strong Caller@arrives` says that
 * a message which is sent again for ever does arrive. `forall` makes each property
 * cover all N sites.
 *
 * Try:
 *   tspin -a --fair commit.pml
 *     holds: the sites agree, and the protocol ends
 *   tspin -a --fair --check termination -DN=5 commit.pml
 *     holds
 *   tspin -a --fair --ignore-fairness commit.pml
 *     violated: one request is lost for ever
 *   tspin -a --fair -DHASTY commit.pml
 *     violated: a site that gives up after its "yes" aborts while the others commit
 *   tspin --values 'site[0]' --where 'decision == abort' commit.pml
 *     prints idle, prepared and aborted
 */

#ifndef N
#define N 3
#endif

mtype:message = { prepare, commit, abort, yes, no, done };
mtype:phase = { idle, prepared, committed, aborted };

chan down[N] = [1] of { mtype:message };
chan up[N] = [1] of { mtype:message };

mtype:phase site[N] = idle;
mtype:message decision = prepare;  /* what the coordinator asks of every site */
byte votes, finished;

/* A full link always loses the message. */
inline transmit(link, message) {
  if
  :: arrives: link!message
  :: skip
  fi
}

active [N] proctype Caller() {
  mtype:message answer;
  bool voted;
  do
  :: atomic { empty(up[_pid]) && (!voted || decision != prepare) -> transmit(down[_pid], decision) }
  :: atomic {
       up[_pid]?answer;
       if
       :: answer == done -> finished++; break
       :: answer == no -> decision = abort
       :: answer == yes && !voted && decision == prepare ->
          voted = true;
          votes++;
          if
          :: votes == N -> decision = commit
          :: else
          fi
       :: else  /* a repeat */
       fi
     }
  od
}

#define me (_pid - N)

active [N] proctype Site() {
  mtype:message request, reply;
end:
  do
  :: atomic {
       down[me]?request;
       if
       :: request == prepare && site[me] == idle -> site[me] = prepared
       :: request == prepare && site[me] == idle -> site[me] = aborted
       :: request == commit && site[me] == prepared -> site[me] = committed
       :: request == abort -> site[me] = aborted
       :: else
       fi;
       reply = (request != prepare -> done : (site[me] == aborted -> no : yes));
       transmit(up[me], reply)
     }
#ifdef HASTY
  :: atomic { site[me] == prepared -> site[me] = aborted }
#endif
  od
}

fairness { strong Caller@arrives; strong Site@arrives }

ltl agreement {
  [] !(exists (i : 0 .. N - 1) site[i] == committed && exists (i : 0 .. N - 1) site[i] == aborted)
}

ltl termination {
  <> (finished == N && forall (i : 0 .. N - 1) (site[i] == committed || site[i] == aborted))
}
