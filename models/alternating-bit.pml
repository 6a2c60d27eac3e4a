/*
 * The alternating bit protocol: reliable delivery over channels that lose messages.
 *
 * The sender tags each message with a bit, and repeats it until that bit is
 * acknowledged. The receiver acknowledges everything, and knows a repeat by its
 * bit. Messages are numbered, so an assertion can check that they are delivered
 * in order, with none missing and none twice.
 *
 * A channel that loses everything stops all progress. --fair does not help: it
 * is fair between processes, not between the options of one process. Fairness
 * about losses has to be assumed: in the formula, or for every check at once by
 * fairness constraints, which SPIN does not have.
 *
 * Try:
 *   tspin -a --check safety alternating-bit.pml
 *     holds: delivery is in order
 *   tspin -a --check progress --fair alternating-bit.pml
 *     violated: the same message is lost for ever
 *   tspin -a --check delivers_given_luck alternating-bit.pml
 *     holds
 *   tspin -a -DLUCK alternating-bit.pml
 *     holds: with fairness constraints, so does progress
 */

#define NUMBERS 4  /* messages count 0, 1, 2, 3, 0, ... */

mtype = { data_passed, data_lost, ack_passed, ack_lost };

chan data = [1] of { byte, bit };
chan ack  = [1] of { bit };

mtype last;  /* what became of the last transmission */

active proctype Sender() {
  byte number;
  bit tag;
  do
  :: if
     :: atomic { data!number,tag; last = data_passed }
     :: last = data_lost
     fi;
     if
     :: ack?eval(tag) ->
        number = (number + 1) % NUMBERS;
        tag = 1 - tag
     :: timeout  /* nothing else can move, so something was lost: send again */
     fi
  od
}

active proctype Receiver() {
  byte number, expected_number;
  bit tag, expected_tag;
  do
  :: data?number,tag;
     if
     :: tag == expected_tag ->
progress:
        assert(number == expected_number);
        expected_number = (expected_number + 1) % NUMBERS;
        expected_tag = 1 - expected_tag
     :: else  /* a repeat */
     fi;
     if
     :: atomic { ack!tag; last = ack_passed }
     :: last = ack_lost
     fi
  od
}

/* If neither channel ends up losing everything, deliveries never stop. */
ltl delivers_given_luck {
  ([] <> (last == data_passed) && [] <> (last == ack_passed)) -> [] <> Receiver@progress
}

#ifdef LUCK
fairness { last == data_passed }
fairness { last == ack_passed }
#endif
