#include "geometry/tidy/lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// DOS ends a file with the last of these.
static const char spaces[] = " \t\v\f\x1a";

bool lines_next(Lines *lines) {
  char *text = (char *)lines->text.data;
  size_t at = lines->next;
  lines->words = text + at;
  for (bool joins = at < lines->text.size; joins; lines->number++) {
    size_t length = strcspn(text + at, "\r\n");
    at += length;
    size_t ending = text[at] == '\r' && text[at + 1] == '\n' ? 2 : 1;
    joins = lines->continues && length > 0 && text[at - 1] == '\\' && text[at] != '\0' &&
            memchr(text + at - length, '#', length) == NULL;
    memset(text + at - joins, joins ? ' ' : '\0', ending + joins);
    at += ending;
  }
  bool found = at > lines->next;
  lines->next = at;
  return found;
}

bool lines_is_blank(const Lines *lines) {
  return lines->words[strspn(lines->words, spaces)] == '\0';
}

const char *lines_word(Lines *lines) {
  const char *word = strtok_r(lines->words, spaces, &lines->words);
  return word != NULL ? word : "";
}

bool lines_refuse(const Lines *lines, const char *cause, Status *status) {
  return status_fail(status, STATUS_INVALID, "", "line %zu: %s", lines->number, cause);
}

bool lines_refuse_short_file(Status *status) {
  return status_fail(status, STATUS_INVALID, "", "it is empty or cut short");
}

bool lines_parse_number(const char *word, double *number) {
  char *end = NULL;
  *number = strtod(word, &end);
  return end != word && *end == '\0';
}

bool lines_check_keyword(const Lines *lines, const char *keyword, Status *status) {
  return strstr(keyword, "\xc2\xa0") == NULL ||
         lines_refuse(lines, "it has a no-break space (U+00A0); use a plain one", status);
}

bool lines_copy_vertex(Lines *lines, const char *keyword, Bytes *tidy, Status *status) {
  double point[3];
  for (size_t axis = 0; axis < 3; axis++) {
    if (!lines_parse_number(lines_word(lines), &point[axis]) || !isfinite(point[axis])) {
      return lines_refuse(lines, "a vertex needs three numbers, such as 1.5", status);
    }
  }
  bytes_print(tidy, "%s %.9g %.9g %.9g\n", keyword, point[0], point[1], point[2]);
  return true;
}
