#include <stdlib.h>
#include <string.h>

#include "geometry/text.h"
#include "geometry/tidy/lines.h"
#include "geometry/tidy/mesh_tidy.h"

static bool tidy_obj_face(Lines *lines, long vertices, Bytes *tidy, size_t *faces, Status *status) {
  size_t start = tidy->size;
  size_t corners = 0;
  for (const char *word = lines_word(lines); *word != '\0'; word = lines_word(lines)) {
    char *end = NULL;
    long index = strtol(word, &end, 10);
    if (index == 0 || index < -vertices || index > vertices || (*end != '\0' && *end != '/')) {
      return lines_refuse(lines, "a face names a vertex that is not there", status);
    }
    bytes_print(tidy, "%s %ld", corners++ == 0 ? "f" : "", index);
  }
  bytes_print(tidy, "\n");
  tidy->size = corners >= 3 ? tidy->size : start;
  *faces += corners >= 3;
  return true;
}

bool mesh_tidy_obj(const Bytes *file, Bytes *tidy, Status *status) {
  Lines lines = {.text = text_decode(file->data, file->size), .continues = true};
  long vertices = 0;
  size_t faces = 0;
  bool ok = true;
  while (ok && lines_next(&lines)) {
    *strchrnul(lines.words, '#') = '\0';
    // Files that were joined have a byte-order mark each.
    lines.words += strncmp(lines.words, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    const char *keyword = lines_word(&lines);
    if (strcasecmp(keyword, "v") == 0) {
      vertices++;
      ok = lines_copy_vertex(&lines, "v", tidy, status);
    } else if (strcasecmp(keyword, "f") == 0) {
      ok = tidy_obj_face(&lines, vertices, tidy, &faces, status);
    } else {
      ok = lines_check_keyword(&lines, keyword, status);
    }
  }
  bytes_free(&lines.text);
  tidy->size = faces > 0 ? tidy->size : 0;
  return ok;
}
