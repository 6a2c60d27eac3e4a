/* Every other step prints. */
active [3] proctype Talker() {
  int count;
  do
  :: count++;
     printf("%d at %d\n", _pid, count)
  od
}
