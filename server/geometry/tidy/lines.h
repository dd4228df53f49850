// Reads a text file line by line, and a line word by word. The text is modified in place.
#ifndef JOUNCE_GEOMETRY_TIDY_LINES_H
#define JOUNCE_GEOMETRY_TIDY_LINES_H

#include "base/memory.h"
#include "base/status.h"

typedef struct Lines {
  Bytes text;     // from text_decode; the caller frees it
  size_t next;    // where the next line starts
  size_t number;  // of the current line, from 1
  char *words;    // what is left of the current line
  bool continues; // a backslash at a line's end joins the next line to it
} Lines;

// A line ends in LF, CR LF or CR. False at the text's end.
bool lines_next(Lines *reader);
bool lines_is_blank(const Lines *reader);

// The next word, or "" at the line's end.
const char *lines_word(Lines *reader);

// False unless the whole word is a number.
bool lines_parse_number(const char *word, double *number);

// Appends `keyword` and the next three numbers to `normalized` as one line.
bool lines_copy_vertex(Lines *reader, const char *keyword, Bytes *normalized, Status *status);

// Refuses a keyword that is joined to a no-break space, since it would pass for an unknown
// statement and be skipped.
bool lines_check_keyword(const Lines *reader, const char *keyword, Status *status);

// Both return false. The first names the current line.
bool lines_refuse(const Lines *reader, const char *cause, Status *status);
bool lines_refuse_short_file(Status *status);

#endif
