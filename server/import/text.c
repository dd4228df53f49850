#include "server/import/text.h"

#include <unicode/ucnv.h>

Bytes text_decode(const uint8_t *data, size_t size) {
  const char *source = size > 0 ? (const char *)data : "";
  UErrorCode error = U_ZERO_ERROR;
  int32_t bom_size = 0;
  const char *encoding = ucnv_detectUnicodeSignature(source, (int32_t)size, &bom_size, &error);
  // One byte of input becomes at most three of UTF-8.
  size_t capacity = 3 * size < INT32_MAX ? 3 * size : INT32_MAX;
  Bytes text = {0};
  int32_t length = ucnv_convert("UTF-8", encoding != NULL ? encoding : "UTF-8",
                                (char *)bytes_extend(&text, capacity + 1), (int32_t)capacity,
                                source + bom_size, (int32_t)size - bom_size, &error);
  text.size = U_SUCCESS(error) ? (size_t)length : 0;
  text.data[text.size] = '\0';
  return text;
}
