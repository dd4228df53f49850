#include <stdlib.h>
#include <string.h>

#include "geometry/text.h"
#include "geometry/tidy/lines.h"
#include "geometry/tidy/mesh_tidy.h"

static bool normalize_face(Lines *reader, long vertices, Bytes *normalized, size_t *faces, Status *status) {
  size_t start = normalized->size;
  size_t corners = 0;
  for (const char *word = lines_word(reader); *word != '\0'; word = lines_word(reader)) {
    char *end = NULL;
    long index = strtol(word, &end, 10);
    if (index == 0 || index < -vertices || index > vertices || (*end != '\0' && *end != '/')) {
      return lines_refuse(reader, "a face names a vertex that is not there", status);
    }
    bytes_print(normalized, "%s %ld", corners++ == 0 ? "f" : "", index);
  }
  bytes_print(normalized, "\n");
  normalized->size = corners >= 3 ? normalized->size : start;
  *faces += corners >= 3;
  return true;
}

bool mesh_tidy_obj(const Bytes *file, Bytes *normalized, Status *status) {
  Lines reader = {.text = text_decode(file->data, file->size), .continues = true};
  long vertices = 0;
  size_t faces = 0;
  bool ok = true;
  while (ok && lines_next(&reader)) {
    *strchrnul(reader.words, '#') = '\0';
    // A file that was concatenated from several may have a byte-order mark at the start of each.
    reader.words += strncmp(reader.words, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    const char *keyword = lines_word(&reader);
    if (strcasecmp(keyword, "v") == 0) {
      vertices++;
      ok = lines_copy_vertex(&reader, "v", normalized, status);
    } else if (strcasecmp(keyword, "f") == 0) {
      ok = normalize_face(&reader, vertices, normalized, &faces, status);
    } else {
      ok = lines_check_keyword(&reader, keyword, status);
    }
  }
  bytes_free(&reader.text);
  normalized->size = faces > 0 ? normalized->size : 0;
  return ok;
}
