// Reads a text file line by line, and a line word by word. The text is modified in place.
#ifndef JOUNCE_SERVER_IMPORT_NORMALIZE_LINE_READER_H
#define JOUNCE_SERVER_IMPORT_NORMALIZE_LINE_READER_H

#include "common/base/memory.h"
#include "common/base/status.h"

typedef struct LineReader {
  Bytes text;               // from text_decode; the caller frees it
  size_t next;              // where the next line starts
  size_t number;            // of the current line, from 1
  char *words;              // what is left of the current line
  bool allows_continuation; // a backslash at a line's end joins the next line to it
} LineReader;

// A line ends in LF, CR LF or CR. False at the text's end.
bool line_reader_next_line(LineReader *reader);
bool line_reader_is_blank(const LineReader *reader);

// The next word, or "" at the line's end.
const char *line_reader_next_word(LineReader *reader);

// False unless the whole word is a number.
bool line_reader_parse_number(const char *word, double *number);

// Appends `keyword` and the next three numbers to `normalized` as one line.
bool line_reader_copy_vertex(LineReader *reader, const char *keyword, Bytes *normalized,
                             Status *status);

// Refuses a keyword that is joined to a no-break space, since it would pass for an unknown
// statement and be skipped.
bool line_reader_check_keyword(const LineReader *reader, const char *keyword, Status *status);

// Both return false. The first names the current line.
bool line_reader_fail(const LineReader *reader, const char *cause, Status *status);
bool line_reader_fail_truncated(Status *status);

#endif
