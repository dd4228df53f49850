#include <string.h>

#include "geometry/text.h"
#include "geometry/tidy/lines.h"
#include "geometry/tidy/mesh_tidy.h"

enum { STL_HEADER_BYTES = 84, STL_FACET_BYTES = 50, STL_START_BYTES = 1024 };

static bool normalize_ascii(Lines *reader, Bytes *normalized, Status *status) {
  size_t corners = 0; // of the current facet
  bool has_ended = false;
  while (lines_next(reader)) {
    const char *keyword = lines_word(reader);
    if (strcasecmp(keyword, "vertex") == 0) {
      bytes_print(normalized, "%s%s", normalized->size == 0 ? "solid\n" : "",
                  corners++ == 0 ? "facet normal 0 0 0\nouter loop\n" : "");
      has_ended = false;
      if (!lines_copy_vertex(reader, "vertex", normalized, status)) {
        return false;
      }
    } else if (strcasecmp(keyword, "endfacet") == 0) {
      if (corners != 3) {
        return lines_refuse(reader, "a facet needs three vertices", status);
      }
      corners = 0;
      bytes_print(normalized, "endloop\nendfacet\n");
    } else if (!lines_check_keyword(reader, keyword, status)) {
      return false;
    }
    has_ended |= strncasecmp(keyword, "endsolid", strlen("endsolid")) == 0;
  }
  if (normalized->size > 0) {
    bytes_print(normalized, "endsolid\n");
  }
  return (has_ended && corners == 0) || lines_refuse_short_file(status);
}

// A binary file may start with "solid" too.
static bool starts_as_ascii_stl(const Bytes *file) {
  Bytes start =
      text_decode(file->data, file->size < STL_START_BYTES ? file->size : STL_START_BYTES);
  const char *text = (const char *)start.data;
  bool is_ascii = strcasestr(text, "solid") != NULL &&
                  (strcasestr(text, "facet") != NULL || strcasestr(text, "endsolid") != NULL);
  bytes_free(&start);
  return is_ascii;
}

bool mesh_tidy_stl(const Bytes *file, Bytes *normalized, Status *status) {
  uint32_t facets = 0;
  if (file->size >= STL_HEADER_BYTES) {
    memcpy(&facets, file->data + STL_HEADER_BYTES - sizeof facets, sizeof facets);
  }
  size_t binary_size = STL_HEADER_BYTES + (size_t)facets * STL_FACET_BYTES;
  if (file->size != binary_size && starts_as_ascii_stl(file)) {
    Lines reader = {.text = text_decode(file->data, file->size)};
    bool ok = normalize_ascii(&reader, normalized, status);
    bytes_free(&reader.text);
    return ok;
  }
  if (file->size < binary_size) {
    return lines_refuse_short_file(status);
  }
  if (facets > 0) {
    bytes_append(normalized, file->data, binary_size);
  }
  return true;
}
