#include <stdio.h>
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

static void read_material_name(LineReader *reader, MeshGroup *group) {
  size_t length = 0;
  group->material[0] = '\0';
  for (const char *word = line_reader_next_word(reader);
       *word != '\0' && length < sizeof group->material; word = line_reader_next_word(reader)) {
    length += (size_t)snprintf(group->material + length, sizeof group->material - length, "%s%s",
                               length > 0 ? " " : "", word);
  }
}

static void enter_group(const MeshGroup *group, MeshGroups *groups, Bytes *normalized) {
  const MeshGroup *last = groups->count > 0 ? &groups->items[groups->count - 1] : NULL;
  if (last == NULL || last->object != group->object ||
      strcmp(last->material, group->material) != 0) {
    bytes_print(normalized, "o %zu\n", groups->count);
    array_push(groups, *group);
  }
}

bool mesh_normalize_obj(const Bytes *file, Bytes *normalized, MeshGroups *groups, Status *status) {
  LineReader reader = {.text = text_decode(file->data, file->size), .allows_continuation = true};
  long vertices = 0;
  size_t faces = 0;
  MeshGroup group = {0};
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
      if (groups != NULL) {
        enter_group(&group, groups, normalized);
      }
      ok = normalize_face(&reader, vertices, normalized, &faces, status);
    } else if (strcasecmp(keyword, "o") == 0 || strcasecmp(keyword, "g") == 0) {
      group.object++;
    } else if (strcasecmp(keyword, "usemtl") == 0) {
      read_material_name(&reader, &group);
    } else {
      ok = line_reader_check_keyword(&reader, keyword, status);
    }
  }
  bytes_free(&reader.text);
  normalized->size = faces > 0 ? normalized->size : 0;
  return ok;
}
