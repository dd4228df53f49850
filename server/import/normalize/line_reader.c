#include "server/import/normalize/line_reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The last of these, Ctrl-Z, ends a DOS text file.
static const char spaces[] = " \t\v\f\x1a";

bool line_reader_next_line(LineReader *reader) {
  char *text = (char *)reader->text.data;
  size_t at = reader->next;
  reader->words = text + at;
  for (bool is_continued = at < reader->text.size; is_continued; reader->number++) {
    size_t length = strcspn(text + at, "\r\n");
    at += length;
    size_t ending = text[at] == '\r' && text[at + 1] == '\n' ? 2 : 1;
    is_continued = reader->allows_continuation && length > 0 && text[at - 1] == '\\' &&
                   text[at] != '\0' && memchr(text + at - length, '#', length) == NULL;
    memset(text + at - is_continued, is_continued ? ' ' : '\0', ending + is_continued);
    at += ending;
  }
  bool found = at > reader->next;
  reader->next = at;
  return found;
}

bool line_reader_is_blank(const LineReader *reader) {
  return reader->words[strspn(reader->words, spaces)] == '\0';
}

const char *line_reader_next_word(LineReader *reader) {
  const char *word = strtok_r(reader->words, spaces, &reader->words);
  return word != NULL ? word : "";
}

bool line_reader_fail(const LineReader *reader, const char *cause, Status *status) {
  return status_fail(status, STATUS_INVALID, "", "line %zu: %s", reader->number, cause);
}

bool line_reader_fail_truncated(Status *status) {
  return status_fail(status, STATUS_INVALID, "", "it is empty or cut short");
}

bool line_reader_parse_number(const char *word, double *number) {
  char *end = NULL;
  *number = strtod(word, &end);
  return end != word && *end == '\0';
}

bool line_reader_check_keyword(const LineReader *reader, const char *keyword, Status *status) {
  return strstr(keyword, "\xc2\xa0") == NULL ||
         line_reader_fail(reader, "it has a no-break space (U+00A0); use a plain one", status);
}

bool line_reader_copy_vertex(LineReader *reader, const char *keyword, Bytes *normalized,
                             Status *status) {
  double point[3];
  for (size_t axis = 0; axis < 3; axis++) {
    if (!line_reader_parse_number(line_reader_next_word(reader), &point[axis]) ||
        !isfinite(point[axis])) {
      return line_reader_fail(reader, "a vertex needs three numbers, such as 1.5", status);
    }
  }
  bytes_print(normalized, "%s %.9g %.9g %.9g\n", keyword, point[0], point[1], point[2]);
  return true;
}
