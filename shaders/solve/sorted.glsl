// Where the pairs of a colour start in the list buffer.
uint colour_start(uint colour) {
  uint start = list_start(LIST_SORTED);
  KEEP_LOOP for (uint before = counters.colours & (1u << colour) - 1; before != 0;
                 before &= before - 1) {
    start += counters.coloured[findLSB(before)].count;
  }
  return start;
}
