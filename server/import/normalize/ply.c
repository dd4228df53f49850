#include <string.h>

#include "common/base/array.h"
#include "server/import/normalize/line_reader.h"
#include "server/import/normalize/mesh_normalize.h"
#include "server/import/text.h"

enum { PLY_MAX_HEADER_BYTES = 1 << 16 };

// A property's sizes in a binary file, in bytes.
typedef struct PlyProperty {
  size_t count_size; // 0 unless it is a list
  size_t value_size;
} PlyProperty;

typedef struct PlyElement {
  double count;
  size_t first_property;
  size_t property_count;
} PlyElement;

typedef struct PlyHeader {
  bool is_ascii;
  bool is_big_endian;
  double records; // of all elements
  double faces;
  ARRAY(PlyElement) elements;
  ARRAY(PlyProperty) properties; // of all elements
} PlyHeader;

static bool normalize_element(LineReader *reader, PlyHeader *header, Bytes *normalized,
                              Status *status) {
  const char *name = line_reader_next_word(reader);
  PlyElement element = {.first_property = header->properties.count};
  if (!line_reader_parse_number(line_reader_next_word(reader), &element.count) ||
      !(element.count >= 0)) {
    return line_reader_fail(reader, "an element needs a name and a count", status);
  }
  array_push(&header->elements, element);
  bool is_face = strcmp(name, "face") == 0;
  header->records += element.count;
  header->faces += is_face ? element.count : 0;
  // assimp skips the data of an edge element, but reads an unknown element's data as the next
  // element's. So every unknown element is renamed to "edge".
  bytes_print(normalized, "element %s %.0f\n",
              is_face || strcmp(name, "vertex") == 0 ? name : "edge", element.count);
  return true;
}

// 0 for a type that PLY does not have.
static size_t size_of_type(const char *type) {
  static const struct {
    const char *names[2];
    size_t size;
  } types[] = {{{"char", "int8"}, 1},     {{"uchar", "uint8"}, 1},   {{"short", "int16"}, 2},
               {{"ushort", "uint16"}, 2}, {{"int", "int32"}, 4},     {{"uint", "uint32"}, 4},
               {{"float", "float32"}, 4}, {{"double", "float64"}, 8}};
  for (size_t i = 0; i < COUNT_OF(types); i++) {
    if (strcmp(type, types[i].names[0]) == 0 || strcmp(type, types[i].names[1]) == 0) {
      return types[i].size;
    }
  }
  return 0;
}

static bool normalize_property(LineReader *reader, PlyHeader *header, Bytes *normalized,
                               Status *status) {
  const char *first = line_reader_next_word(reader);
  bool is_list = strcmp(first, "list") == 0;
  const char *count_type = is_list ? line_reader_next_word(reader) : "";
  const char *type = is_list ? line_reader_next_word(reader) : first;
  PlyProperty property = {size_of_type(count_type), size_of_type(type)};
  if (property.value_size == 0 || (is_list && property.count_size == 0)) {
    return line_reader_fail(reader, "a property has a type that PLY does not", status);
  }
  array_push(&header->properties, property);
  header->elements.items[header->elements.count - 1].property_count++;
  bytes_print(normalized, "property %s%s%s%s %s\n", is_list ? "list " : "", count_type,
              is_list ? " " : "", type, line_reader_next_word(reader));
  return true;
}

static const PlyProperty *property_of(const PlyHeader *header, const PlyElement *element,
                                      size_t i) {
  return header->properties.items + element->first_property + i;
}

static bool normalize_header(LineReader *reader, PlyHeader *header, Bytes *normalized,
                             Status *status) {
  bytes_print(normalized, "ply\n");
  bool ok = true;
  while (ok && line_reader_next_line(reader)) {
    const char *keyword = line_reader_next_word(reader);
    if (strcmp(keyword, "end_header") == 0) {
      bytes_print(normalized, "end_header\n");
      return true;
    }
    if (strcmp(keyword, "format") == 0) {
      const char *format = line_reader_next_word(reader);
      header->is_ascii = strcmp(format, "ascii") == 0;
      header->is_big_endian = strcmp(format, "binary_big_endian") == 0;
      // assimp takes the first byte of binary data for part of the header's last line end if it
      // looks like one. So binary data get a dummy first element, of one byte that cannot end a
      // line.
      bytes_print(normalized, "format %s 1.0\n%s", format,
                  header->is_ascii ? "" : "element edge 1\nproperty uchar padding\n");
    } else if (strcmp(keyword, "element") == 0) {
      ok = normalize_element(reader, header, normalized, status);
    } else if (strcmp(keyword, "property") == 0 && header->elements.count > 0) {
      ok = normalize_property(reader, header, normalized, status);
    } else {
      ok = line_reader_check_keyword(reader, keyword, status);
    }
  }
  return ok &&
         status_fail(status, STATUS_INVALID, "", "it has no PLY header that ends in end_header");
}

static bool copy_number(LineReader *reader, double *number, Bytes *normalized, Status *status) {
  const char *word = line_reader_next_word(reader);
  if (!line_reader_parse_number(word, number)) {
    return line_reader_fail(
        reader, *word == '\0' ? "it is cut short" : "expected numbers, such as 1.5", status);
  }
  bytes_print(normalized, "%.10g ", *number);
  return true;
}

static bool normalize_record(LineReader *reader, const PlyHeader *header, const PlyElement *element,
                             Bytes *normalized, Status *status) {
  do {
    if (!line_reader_next_line(reader)) {
      return line_reader_fail_truncated(status);
    }
  } while (line_reader_is_blank(reader));
  bool ok = true;
  for (size_t i = 0; ok && i < element->property_count; i++) {
    double first = 0;
    ok = copy_number(reader, &first, normalized, status);
    bool is_list = property_of(header, element, i)->count_size > 0;
    for (size_t item = 0; ok && is_list && (double)item < first; item++) {
      ok = copy_number(reader, &(double){0}, normalized, status);
    }
  }
  normalized->data[normalized->size - 1] = '\n';
  return ok;
}

static bool normalize_ascii_body(LineReader *reader, const PlyHeader *header, Bytes *normalized,
                                 Status *status) {
  const PlyElement *elements = header->elements.items;
  bool ok = true;
  for (size_t i = 0; i < header->elements.count; i++) {
    for (size_t record = 0; ok && (double)record < elements[i].count; record++) {
      ok = normalize_record(reader, header, &elements[i], normalized, status);
    }
  }
  return ok;
}

// Where the data of a binary file start. The header's last line ends as the others do, since the
// data's own first byte may look like the rest of a line end.
static const uint8_t *find_ply_data(const Bytes *file) {
  const uint8_t *end = file->data + file->size;
  const uint8_t *at = memmem(file->data, file->size, "end_header", strlen("end_header"));
  while (at != NULL && at < end && *at != '\r' && *at != '\n') {
    at++;
  }
  if (at == NULL || end - at < 2) {
    return end;
  }
  bool is_crlf = memmem(file->data, (size_t)(at - file->data), "\r\n", 2) != NULL;
  return at + 1 + (is_crlf && memcmp(at, "\r\n", 2) == 0);
}

// Checked here because assimp would read past the end of a short file.
static bool holds_all_records(const PlyHeader *header, const uint8_t *data, size_t size) {
  const PlyElement *elements = header->elements.items;
  size_t at = 0;
  for (size_t i = 0; i < header->elements.count; i++) {
    for (size_t n = 0; n < (size_t)elements[i].count * elements[i].property_count; n++) {
      const PlyProperty *property =
          property_of(header, &elements[i], n % elements[i].property_count);
      uint32_t count = property->count_size == 0;
      for (size_t byte = 0; byte < property->count_size && at + property->count_size <= size;
           byte++) {
        count = count << 8U |
                data[at + (header->is_big_endian ? byte : property->count_size - 1 - byte)];
      }
      at += property->count_size + count * property->value_size;
      if (at > size) {
        return false;
      }
    }
  }
  return true;
}

bool mesh_normalize_ply(const Bytes *file, Bytes *normalized, Status *status) {
  PlyHeader header = {0};
  size_t start = file->size < PLY_MAX_HEADER_BYTES ? file->size : PLY_MAX_HEADER_BYTES;
  LineReader reader = {.text = text_decode(file->data, start)};
  bool ok = normalize_header(&reader, &header, normalized, status) &&
            (header.records <= (double)file->size || line_reader_fail_truncated(status));
  if (!ok || header.faces == 0) {
    normalized->size = 0;
  } else if (header.is_ascii) {
    bytes_free(&reader.text);
    reader.text = text_decode(file->data, file->size);
    ok = normalize_ascii_body(&reader, &header, normalized, status);
  } else {
    const uint8_t *data = find_ply_data(file);
    size_t size = (size_t)(file->data + file->size - data);
    ok = holds_all_records(&header, data, size) || line_reader_fail_truncated(status);
    bytes_append(normalized, "x", 1); // the padding element's one byte
    bytes_append(normalized, data, size);
  }
  bytes_free(&reader.text);
  array_free(&header.elements);
  array_free(&header.properties);
  return ok;
}
