#include <criterion/criterion.h>

#include "common/wire/framing.h"

Test(framing, a_frame_is_whole_only_with_its_last_byte) {
  uint8_t data[303] = {0xac, 0x02}; // 300, as in protobuf's own guide to varints
  FrameSpan span;
  Status status;
  for (size_t size = 0; size < 302; size++) {
    cr_assert_eq(framing_scan(data, size, 300, &span, &status), FRAME_PARTIAL);
  }
  cr_assert_eq(framing_scan(data, 303, 300, &span, &status), FRAME_WHOLE);
  cr_assert(span.start == 2 && span.size == 300);
}

Test(framing, a_length_over_the_limit_is_refused_before_any_content) {
  FrameSpan span;
  Status status;
  cr_assert_eq(framing_scan((uint8_t[]){0xac, 0x02}, 2, 299, &span, &status), FRAME_BAD);
  cr_assert_eq(status.code, STATUS_TOO_LARGE);
  // 2^32, which a 32-bit length would read as 0.
  cr_assert_eq(framing_scan((uint8_t[]){0x80, 0x80, 0x80, 0x80, 0x10}, 5, 299, &span, &status),
               FRAME_BAD);
}
