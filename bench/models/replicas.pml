/* Four replicas apply logs of different lengths, and each goes offline halfway to take a snapshot. Nothing stops them
   from doing so at once. The error lies in the middle of four billion states: too deep for a breadth-first search,
   and off the path of a depth-first one that always prefers the same process. A swarm's tasks vary that order,
   and find it. */
#define N 4
#define ENTRIES 250
#define SNAPSHOT_FROM 100
#define SNAPSHOT_TO 150

byte offline;

active [N] proctype Replica() {
  byte applied;
end:
  do
  :: d_step {
       applied < ENTRIES - _pid -> applied++;
       if
       :: applied == SNAPSHOT_FROM -> offline++
       :: applied == SNAPSHOT_TO -> offline--
       :: else
       fi;
       assert(offline < N)
     }
  od
}
