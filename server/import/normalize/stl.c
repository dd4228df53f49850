#include <string.h>

#include "server/import/normalize/line_reader.h"
#include "server/import/normalize/mesh_normalize.h"
#include "server/import/text.h"

enum { STL_HEADER_BYTES = 84, STL_FACET_BYTES = 50, STL_START_BYTES = 1024 };

static bool normalize_ascii(LineReader *reader, Bytes *normalized, Status *status) {
  size_t corners = 0; // of the current facet
  bool has_ended = false;
  while (line_reader_next_line(reader)) {
    const char *keyword = line_reader_next_word(reader);
    if (strcasecmp(keyword, "vertex") == 0) {
      bytes_print(normalized, "%s%s", normalized->size == 0 ? "solid\n" : "",
                  corners++ == 0 ? "facet normal 0 0 0\nouter loop\n" : "");
      has_ended = false;
      if (!line_reader_copy_vertex(reader, "vertex", normalized, status)) {
        return false;
      }
    } else if (strcasecmp(keyword, "endfacet") == 0) {
      if (corners != 3) {
        return line_reader_fail(reader, "a facet needs three vertices", status);
      }
      corners = 0;
      bytes_print(normalized, "endloop\nendfacet\n");
    } else if (!line_reader_check_keyword(reader, keyword, status)) {
      return false;
    }
    has_ended |= strncasecmp(keyword, "endsolid", strlen("endsolid")) == 0;
  }
  if (normalized->size > 0) {
    bytes_print(normalized, "endsolid\n");
  }
  return (has_ended && corners == 0) || line_reader_fail_truncated(status);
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

bool mesh_normalize_stl(const Bytes *file, Bytes *normalized, Status *status) {
  uint32_t facets = 0;
  if (file->size >= STL_HEADER_BYTES) {
    memcpy(&facets, file->data + STL_HEADER_BYTES - sizeof facets, sizeof facets);
  }
  size_t binary_size = STL_HEADER_BYTES + (size_t)facets * STL_FACET_BYTES;
  if (file->size != binary_size && starts_as_ascii_stl(file)) {
    LineReader reader = {.text = text_decode(file->data, file->size)};
    bool ok = normalize_ascii(&reader, normalized, status);
    bytes_free(&reader.text);
    return ok;
  }
  if (file->size < binary_size) {
    return line_reader_fail_truncated(status);
  }
  if (facets > 0) {
    bytes_append(normalized, file->data, binary_size);
  }
  return true;
}
