#include <stdlib.h>
#include <string.h>

#include "server/import/normalize/line_reader.h"
#include "server/import/normalize/mesh_normalize.h"
#include "server/import/text.h"

static bool normalize_face(LineReader *reader, long vertices, Bytes *normalized, size_t *faces,
                           Status *status) {
  size_t start = normalized->size;
  size_t corners = 0;
  for (const char *word = line_reader_next_word(reader); *word != '\0';
       word = line_reader_next_word(reader)) {
    char *end = NULL;
    long index = strtol(word, &end, 10);
    if (index == 0 || index < -vertices || index > vertices || (*end != '\0' && *end != '/')) {
      return line_reader_fail(reader, "a face names a vertex that is not there", status);
    }
    bytes_print(normalized, "%s %ld", corners++ == 0 ? "f" : "", index);
  }
  bytes_print(normalized, "\n");
  normalized->size = corners >= 3 ? normalized->size : start;
  *faces += corners >= 3;
  return true;
}

bool mesh_normalize_obj(const Bytes *file, Bytes *normalized, Status *status) {
  LineReader reader = {.text = text_decode(file->data, file->size), .allows_continuation = true};
  long vertices = 0;
  size_t faces = 0;
  bool ok = true;
  while (ok && line_reader_next_line(&reader)) {
    *strchrnul(reader.words, '#') = '\0';
    // A file that was concatenated from several may have a byte-order mark at the start of each.
    reader.words += strncmp(reader.words, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    const char *keyword = line_reader_next_word(&reader);
    if (strcasecmp(keyword, "v") == 0) {
      vertices++;
      ok = line_reader_copy_vertex(&reader, "v", normalized, status);
    } else if (strcasecmp(keyword, "f") == 0) {
      ok = normalize_face(&reader, vertices, normalized, &faces, status);
    } else {
      ok = line_reader_check_keyword(&reader, keyword, status);
    }
  }
  bytes_free(&reader.text);
  normalized->size = faces > 0 ? normalized->size : 0;
  return ok;
}
