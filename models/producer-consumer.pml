/*
 * A producer and a consumer that pass a turn: a first model to simulate.
 *
 * A condition waits until it is true. At any moment only one process can move,
 * so the two lines come in strict alternation, whatever the seed.
 *
 * Try:
 *   tspin -u30 producer-consumer.pml
 *     prints "produce" and "consume" in turn, for 30 steps
 *   tspin -a producer-consumer.pml
 *     holds: they never get stuck
 */

mtype = { producer, consumer };

mtype turn = producer;

active proctype Producer() {
  do
  :: turn == producer ->
     printf("produce\n");
     turn = consumer
  od
}

active proctype Consumer() {
  do
  :: turn == consumer ->
     printf("consume\n");
     turn = producer
  od
}
