#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <utf8proc.h>

static bool breaks_line(utf8proc_category_t category) {
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP;
}

void log_line(const char *level, const char *format, ...) {
  char text[2048];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);

  char line[4 * sizeof text + 64];
  time_t now = time(NULL);
  struct tm utc;
  size_t length = strftime(line, sizeof line, "%FT%TZ ", gmtime_r(&now, &utc));
  length += (size_t)snprintf(line + length, sizeof line - length, "%s: ", level);
  const uint8_t *end = (const uint8_t *)text + strlen(text);
  for (const uint8_t *at = (const uint8_t *)text; at < end;) {
    utf8proc_int32_t character = 0;
    utf8proc_ssize_t size = utf8proc_iterate(at, end - at, &character);
    bool is_plain = size > 0 && !breaks_line(utf8proc_category(character));
    for (const uint8_t *next = at + (size > 0 ? size : 1); at < next; at++) {
      length += (size_t)snprintf(line + length, 5, is_plain ? "%c" : "\\x%02x", *at);
    }
  }
  fprintf(stderr, "%s\n", line);
}
