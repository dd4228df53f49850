#include "geometry/tidy/lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The last of these, Ctrl-Z, ends a DOS text file.
static const char spaces[] = " \t\v\f\x1a";

bool lines_next(Lines *reader) {
  char *text = (char *)reader->text.data;
  size_t at = reader->next;
  reader->words = text + at;
  for (bool joins = at < reader->text.size; joins; reader->number++) {
    size_t length = strcspn(text + at, "\r\n");
    at += length;
    size_t ending = text[at] == '\r' && text[at + 1] == '\n' ? 2 : 1;
    joins = reader->continues && length > 0 && text[at - 1] == '\\' && text[at] != '\0' &&
            memchr(text + at - length, '#', length) == NULL;
    memset(text + at - joins, joins ? ' ' : '\0', ending + joins);
    at += ending;
  }
  bool found = at > reader->next;
  reader->next = at;
  return found;
}

bool lines_is_blank(const Lines *reader) {
  return reader->words[strspn(reader->words, spaces)] == '\0';
}

const char *lines_word(Lines *reader) {
  const char *word = strtok_r(reader->words, spaces, &reader->words);
  return word != NULL ? word : "";
}

bool lines_refuse(const Lines *reader, const char *cause, Status *status) {
  return status_fail(status, STATUS_INVALID, "", "line %zu: %s", reader->number, cause);
}

bool lines_refuse_short_file(Status *status) {
  return status_fail(status, STATUS_INVALID, "", "it is empty or cut short");
}

bool lines_parse_number(const char *word, double *number) {
  char *end = NULL;
  *number = strtod(word, &end);
  return end != word && *end == '\0';
}

bool lines_check_keyword(const Lines *reader, const char *keyword, Status *status) {
  return strstr(keyword, "\xc2\xa0") == NULL ||
         lines_refuse(reader, "it has a no-break space (U+00A0); use a plain one", status);
}

bool lines_copy_vertex(Lines *reader, const char *keyword, Bytes *normalized, Status *status) {
  double point[3];
  for (size_t axis = 0; axis < 3; axis++) {
    if (!lines_parse_number(lines_word(reader), &point[axis]) || !isfinite(point[axis])) {
      return lines_refuse(reader, "a vertex needs three numbers, such as 1.5", status);
    }
  }
  bytes_print(normalized, "%s %.9g %.9g %.9g\n", keyword, point[0], point[1], point[2]);
  return true;
}
