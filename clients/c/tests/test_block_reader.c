#include <criterion/criterion.h>

#include "common/wire/block_reader.h"
#include "common/wire/delta_coding.h"
#include "tests/support/random.h"

enum { MAX_ROWS = 12 };

Test(block_reader, it_reads_what_the_server_writes_and_refuses_any_less) {
  Random random = random_seeded(1);
  Bytes scratch = {0};
  Bytes packed = {0};
  BlockReader reader = {0};
  for (int round = 0; round < 300; round++) {
    uint32_t values[MAX_ROWS * STATE_COLUMNS];
    uint8_t boosts[MAX_ROWS];
    Block block = {values, 1 + random_below(&random, MAX_ROWS),
                   1 + random_below(&random, STATE_COLUMNS), boosts, state_slopes};
    for (uint32_t column = 0; column < block.columns; column++) {
      uint32_t bits = random_below(&random, 3) == 0 ? 0 : random_below(&random, 33);
      for (uint32_t row = 0; row < block.rows; row++) {
        boosts[row] = (uint8_t)random_below(&random, MAX_ROW_BOOST + 1);
        values[row * block.columns + column] =
            (uint32_t)((uint64_t)jrand48(random.state) &
                       ((1ULL << random_below(&random, bits + 1)) - 1));
      }
    }
    packed.size = 0;
    block_write(block, &scratch, &packed, NULL);
    uint32_t read[MAX_ROWS * STATE_COLUMNS];
    for (size_t size = 0; size <= packed.size; size++) {
      block_reader_open(&reader, packed.data, size);
      cr_assert_eq(block_read(&reader, block, read), size == packed.size);
    }
    cr_assert_arr_eq(read, values, sizeof *read * block.rows * block.columns);
  }
  bytes_free(&scratch);
  bytes_free(&packed);
  block_reader_free(&reader);
}
