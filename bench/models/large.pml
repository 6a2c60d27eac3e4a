/* Seven odometers, each with a reading that follows its digit: 16^7 = 268,435,456 states, which take more than 4 GiB. */
#define DIGITS 7

active [DIGITS] proctype wheel() {
  byte digit;
  short reading;
end:
  do
  :: d_step { digit < 15; digit++; reading = 257 * digit }
  od
}
