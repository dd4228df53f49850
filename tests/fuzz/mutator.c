#include "tests/fuzz/mutator.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

enum { FIRST_BODY = 1 << 24, GROWTH = 64, MOST_DEPTH = 6 };

// One field as it is encoded. Its value follows the length, if it has one.
typedef struct EncodedField {
  const uint8_t *start;
  const uint8_t *value;
  const uint8_t *end;
  uint32_t number;
  uint32_t wire_type;
} EncodedField;

static uint32_t below(unsigned *seed, size_t count) { return (uint32_t)(rand_r(seed) % count); }

#define PICK(seed, array) (array)[below(seed, COUNT_OF(array))]

static uint64_t read_varint(const uint8_t **at, const uint8_t *end) {
  uint64_t value = 0;
  for (unsigned shift = 0; *at < end && shift < 64; shift += 7) {
    value |= (uint64_t)(**at & 0x7fU) << shift;
    if (*(*at)++ < 0x80) {
      break;
    }
  }
  return value;
}

// An array of entries, as far as they are whole.
static Bytes split(const uint8_t *at, const uint8_t *end) {
  Bytes entries = {0};
  while (at < end) {
    EncodedField entry = {.start = at};
    uint64_t tag = read_varint(&at, end);
    entry.number = (uint32_t)(tag >> 3U);
    entry.wire_type = tag & 7U;
    uint64_t size = entry.wire_type == PROTOBUF_C_WIRE_TYPE_64BIT ? 8 : 4;
    if (entry.wire_type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED) {
      size = read_varint(&at, end);
    }
    entry.value = at;
    if (entry.wire_type == PROTOBUF_C_WIRE_TYPE_VARINT) {
      read_varint(&at, end);
      size = 0;
    }
    if (size > (size_t)(end - at)) {
      break;
    }
    entry.end = at += size;
    bytes_append(&entries, &entry, sizeof entry);
  }
  return entries;
}

static double new_real(unsigned *seed, double old) {
  static const double usual[] = {0, 0.01, 0.1, 0.5, 1, 1, 2, 3, 10, 30, 100, 1000};
  static const double edges[] = {1e-320, 1e-45, 1e-38, 1e-20, 1e-9, 1e-6, 1e-3, M_PI,     500,
                                 2e4,    1e5,   1e6,   1e9,   1e11, 1e12, 3e38, INFINITY, NAN};
  const double sign = below(seed, 4) == 0 ? -1 : 1;
  const double choices[] = {sign * PICK(seed, usual),
                            sign * PICK(seed, usual),
                            sign * PICK(seed, edges),
                            sign * pow(10, below(seed, 22) - 10.0),
                            old * (0.5 + below(seed, 100) / 64.0),
                            old + sign};
  return PICK(seed, choices);
}

static uint64_t new_integer(unsigned *seed, uint64_t old) {
  const uint64_t choices[] = {below(seed, 3),
                              below(seed, 3),
                              below(seed, 10),
                              below(seed, 300),
                              old + below(seed, 5) - 2,
                              FIRST_BODY * (1ULL + below(seed, 4) / 3) + below(seed, 16),
                              (1ULL << below(seed, 64)) - below(seed, 2),
                              0 - (uint64_t)below(seed, 3)};
  return PICK(seed, choices);
}

// `value` has 4 or 8 bytes, and need not be aligned.
static void change_real(unsigned *seed, uint8_t *value, size_t size) {
  float single = 0;
  double real = 0;
  memcpy(size == sizeof single ? (void *)&single : &real, value, size);
  real = new_real(seed, real + single);
  single = fabs(real) < 3.4e38 ? (float)real : (float)(real * INFINITY);
  memcpy(value, size == sizeof single ? (void *)&single : &real, size);
}

static void change_bytes(Bytes *value) {
  size_t size = value->size;
  bytes_extend(value, GROWTH);
  value->size = LLVMFuzzerMutate(value->data, size, value->size);
}

// Most fields of bytes hold rows of numbers.
static void change_rows(unsigned *seed, Bytes *value) {
  static const size_t row_sizes[] = {4, 8, 12, 16, 24, 32, 48};
  size_t width = below(seed, 2) == 0 ? sizeof(float) : sizeof(double);
  uint32_t way = below(seed, 4);
  if (way == 0) {
    bytes_extend_zeroed(value, PICK(seed, row_sizes) * (1 + below(seed, 4)));
  } else if (way == 1 || value->size < width) {
    change_bytes(value);
  } else {
    change_real(seed, value->data + below(seed, value->size / width) * width, width);
  }
}

static void change_text(unsigned *seed, Bytes *value) {
  static const char *const names[] = {"", "car", "hover", "default", "ann", "bob", "take", "odd"};
  if (below(seed, 3) == 0) {
    change_bytes(value);
  } else {
    value->size = 0;
    bytes_print(value, "%s", PICK(seed, names));
  }
}

static uint32_t wire_type_of(ProtobufCType type) {
  switch (type) {
  case PROTOBUF_C_TYPE_FLOAT:
  case PROTOBUF_C_TYPE_FIXED32:
  case PROTOBUF_C_TYPE_SFIXED32:
    return PROTOBUF_C_WIRE_TYPE_32BIT;
  case PROTOBUF_C_TYPE_DOUBLE:
  case PROTOBUF_C_TYPE_FIXED64:
  case PROTOBUF_C_TYPE_SFIXED64:
    return PROTOBUF_C_WIRE_TYPE_64BIT;
  case PROTOBUF_C_TYPE_STRING:
  case PROTOBUF_C_TYPE_BYTES:
  case PROTOBUF_C_TYPE_MESSAGE:
    return PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
  default:
    return PROTOBUF_C_WIRE_TYPE_VARINT;
  }
}

// Frees the value.
static void append_field(Bytes *out, uint32_t number, uint32_t wire_type, Bytes *value) {
  bytes_append_varint(out, (uint64_t)number << 3U | wire_type);
  if (wire_type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED) {
    bytes_append_varint(out, value->size);
  }
  bytes_append(out, value->data, value->size);
  bytes_free(value);
}

static void change_scalar(unsigned *seed, const ProtobufCFieldDescriptor *field, uint32_t wire_type,
                          Bytes *value) {
  if (wire_type == PROTOBUF_C_WIRE_TYPE_VARINT) {
    const uint8_t *at = bytes_extend(value, 0) - value->size;
    uint64_t old = read_varint(&at, at + value->size);
    value->size = 0;
    bool names_world = strcmp(field->name, "world") == 0 && below(seed, 8) > 0;
    bytes_append_varint(value, names_world ? 1 + below(seed, 2) : new_integer(seed, old));
  } else if (wire_type != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED) {
    size_t size = wire_type == PROTOBUF_C_WIRE_TYPE_32BIT ? sizeof(float) : sizeof(double);
    bytes_extend_zeroed(value, size - value->size);
    change_real(seed, value->data, size);
  } else if (field->type == PROTOBUF_C_TYPE_STRING) {
    change_text(seed, value);
  } else {
    change_rows(seed, value);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): to MOST_DEPTH
static void invent_field(unsigned *seed, const ProtobufCFieldDescriptor *field, int depth,
                         Bytes *out) {
  Bytes value = {0};
  if (field->type != PROTOBUF_C_TYPE_MESSAGE) {
    change_scalar(seed, field, wire_type_of(field->type), &value);
  } else if (depth < MOST_DEPTH) {
    const ProtobufCMessageDescriptor *type = field->descriptor;
    for (const ProtobufCFieldDescriptor *inner = type->fields;
         inner != type->fields + type->n_fields; inner++) {
      bool is_needed = inner->label == PROTOBUF_C_LABEL_REQUIRED ||
                       strcmp(inner->name, "world") == 0 || strcmp(inner->name, "request") == 0;
      if (is_needed || below(seed, type->n_fields + 2) < 3) {
        invent_field(seed, inner, depth + 1, &value);
      }
    }
  }
  append_field(out, field->id, wire_type_of(field->type), &value);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the schema, which has no cycle
static void change_message(unsigned *seed, const ProtobufCMessageDescriptor *type, Bytes *message) {
  const uint8_t *end = bytes_extend(message, 0);
  Bytes entries = split(message->data, end);
  size_t count = entries.size / sizeof(EncodedField);
  EncodedField entry = {.start = end, .value = end, .end = end};
  const ProtobufCFieldDescriptor *field = NULL;
  // The last is favoured: it is a request's content, or a action that no other depends on.
  if (count > 0) {
    entry =
        ((const EncodedField *)entries.data)[below(seed, 3) == 0 ? count - 1 : below(seed, count)];
    field = protobuf_c_message_descriptor_get_field(type, entry.number);
  }
  Bytes out = {0};
  bytes_append(&out, message->data, (size_t)(entry.start - message->data));
  uint32_t way = below(seed, 24);
  if (field != NULL && way >= 6) {
    Bytes value = {0};
    bytes_append(&value, entry.value, (size_t)(entry.end - entry.value));
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
      change_message(seed, field->descriptor, &value);
    } else {
      change_scalar(seed, field, entry.wire_type, &value);
    }
    append_field(&out, entry.number, entry.wire_type, &value);
  } else if (way != 0) {
    uint32_t copies = way == 1 ? 1 + (1U << below(seed, 1 + below(seed, 8))) : 1;
    for (; copies > 0; copies--) {
      bytes_append(&out, entry.start, (size_t)(entry.end - entry.start));
    }
    if (way != 1 && type->n_fields > 0) {
      invent_field(seed, &type->fields[below(seed, type->n_fields)], 0, &out);
    }
  }
  bytes_append(&out, entry.end, (size_t)(end - entry.end));
  bytes_free(&entries);
  bytes_free(message);
  *message = out;
}

// Frees `changed`. One that is too long leaves `data` as it was.
static size_t keep_if_it_fits(Bytes *changed, uint8_t *data, size_t size, size_t most) {
  if (changed->size > 0 && changed->size <= most) {
    size = changed->size;
    memcpy(data, changed->data, size);
  }
  bytes_free(changed);
  return size;
}

size_t mutate_message(const ProtobufCMessageDescriptor *type, uint8_t *data, size_t size,
                      size_t most, unsigned seed) {
  Bytes message = {0};
  bytes_append(&message, data, size);
  for (uint32_t left = 1 + below(&seed, 3); left > 0 && message.size <= most; left--) {
    change_message(&seed, type, &message);
  }
  return keep_if_it_fits(&message, data, size, most);
}

size_t mutate_number(uint8_t *data, size_t size, size_t most, unsigned seed) {
  size_t start = below(&seed, size + 1);
  while (start < size &&
         !(isdigit(data[start]) && (start == 0 || strchr(" [-", data[start - 1])))) {
    start++;
  }
  size_t end = start;
  while (end < size && (isdigit(data[end]) || data[end] == '.')) {
    end++;
  }
  Bytes text = {0};
  bytes_append(&text, data, start);
  bytes_print(&text, "%.12g",
              below(&seed, 3) > 0 ? new_real(&seed, 1) : (double)new_integer(&seed, 0));
  bytes_append(&text, data + end, size - end);
  return keep_if_it_fits(&text, data, size, most);
}

// The start of one of its fields or lines, or its end.
static size_t find_boundary(unsigned *seed, bool is_message, const uint8_t *data, size_t size) {
  if (!is_message) {
    size_t from = below(seed, size + 1);
    const uint8_t *line_end = memchr(data + from, '\n', size - from);
    return line_end != NULL ? (size_t)(line_end + 1 - data) : from;
  }
  Bytes entries = split(data, data + size);
  size_t count = entries.size / sizeof(EncodedField);
  uint32_t pick = below(seed, count + 1);
  size_t seam =
      pick < count ? (size_t)(((const EncodedField *)entries.data)[pick].start - data) : size;
  bytes_free(&entries);
  return seam;
}

size_t mutate_by_splicing(bool are_messages, ProtobufCBinaryData first, ProtobufCBinaryData second,
                          uint8_t *out, size_t most, unsigned seed) {
  size_t kept = find_boundary(&seed, are_messages, first.data, first.len);
  size_t skipped = find_boundary(&seed, are_messages, second.data, second.len);
  const uint8_t *rest = second.data + skipped;
  Bytes both = {0};
  bytes_append(&both, first.data, kept);
  bytes_append(&both, rest, find_boundary(&seed, are_messages, rest, second.len - skipped));
  bytes_append(&both, first.data + kept, below(&seed, 2) == 0 ? first.len - kept : 0);
  return keep_if_it_fits(&both, out, 0, most);
}
