#include "server/import/text.h"

#include <unicode/ucnv.h>

Bytes text_decode(const uint8_t *data, size_t size) {
  const char *source = size > 0 ? (const char *)data : "";
  UErrorCode error = U_ZERO_ERROR;
  int32_t mark = 0;
  const char *marked = ucnv_detectUnicodeSignature(source, (int32_t)size, &mark, &error);
  // One byte of input becomes at most three of UTF-8.
  size_t room = 3 * size < INT32_MAX ? 3 * size : INT32_MAX;
  Bytes text = {0};
  int32_t length = ucnv_convert("UTF-8", marked != NULL ? marked : "UTF-8",
                                (char *)bytes_extend(&text, room + 1), (int32_t)room, source + mark,
                                (int32_t)size - mark, &error);
  text.size = U_SUCCESS(error) ? (size_t)length : 0;
  text.data[text.size] = '\0';
  return text;
}
