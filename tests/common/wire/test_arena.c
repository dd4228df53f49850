// The limit on a decoded message, against what protobuf-c takes for each field of the schema.
#include <criterion/criterion.h>

#include "common/base/memory.h"
#include "common/wire/arena.h"
#include "common/wire/schema.h"
#include "jounce/v1/checkpoint.pb-c.h"
#include "jounce/v1/recording.pb-c.h"

// protobuf-c records each field that it meets in slabs of 16, 32, 64 and so on, so a list costs the
// most for each item when one item is in a new slab.
enum { WORST_CASE_COUNT = 16 + 32 + 64 + 128 + 256 + 512 + 1 };

static Bytes pack_required(const ProtobufCMessageDescriptor *type);

// The shortest form of a field: a tag, and a zero or a message with only what it requires.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the schema, which has no cycle
static void append_empty(Bytes *packed, const ProtobufCFieldDescriptor *field) {
  ProtobufCWireType wire_type = PROTOBUF_C_WIRE_TYPE_VARINT;
  size_t size = 1;
  switch (field->type) {
  case PROTOBUF_C_TYPE_MESSAGE:
  case PROTOBUF_C_TYPE_STRING:
  case PROTOBUF_C_TYPE_BYTES:
    wire_type = PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
    break;
  case PROTOBUF_C_TYPE_FLOAT:
  case PROTOBUF_C_TYPE_FIXED32:
  case PROTOBUF_C_TYPE_SFIXED32:
    wire_type = PROTOBUF_C_WIRE_TYPE_32BIT;
    size = 4;
    break;
  case PROTOBUF_C_TYPE_DOUBLE:
  case PROTOBUF_C_TYPE_FIXED64:
  case PROTOBUF_C_TYPE_SFIXED64:
    wire_type = PROTOBUF_C_WIRE_TYPE_64BIT;
    size = 8;
    break;
  default:
    break;
  }
  bytes_append_varint(packed, field->id << 3U | wire_type);
  if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
    Bytes inner = pack_required(field->descriptor);
    bytes_append_varint(packed, inner.size);
    bytes_append(packed, inner.data, inner.size);
    bytes_free(&inner);
  } else {
    bytes_extend_zeroed(packed, size);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): as above
static Bytes pack_required(const ProtobufCMessageDescriptor *type) {
  Bytes packed = {0};
  for (unsigned i = 0; i < type->n_fields; i++) {
    if (type->fields[i].label == PROTOBUF_C_LABEL_REQUIRED) {
      append_empty(&packed, &type->fields[i]);
    }
  }
  return packed;
}

static size_t measure_unpacking(const ProtobufCMessageDescriptor *type, const Bytes *packed) {
  Arena arena = {.limit = SIZE_MAX};
  ProtobufCAllocator allocator = arena_allocator(&arena);
  cr_assert_not_null(protobuf_c_message_unpack(type, &allocator, packed->size, packed->data),
                     "%zu bytes of %s", packed->size, type->name);
  arena_deinit(&arena);
  return arena.used;
}

// A message costs the sum of its fields, so it fits if each field pays for itself. Returns how many
// fields were checked.
// NOLINTNEXTLINE(misc-no-recursion): as above
static size_t check_fields(const ProtobufCMessageDescriptor *type) {
  size_t checked = type->n_fields;
  Bytes packed = pack_required(type);
  size_t bare_size = packed.size;
  size_t bare_cost = measure_unpacking(type, &packed);
  cr_assert_leq(bare_cost, arena_limit_to_unpack(bare_size));
  for (unsigned i = 0; i < type->n_fields; i++) {
    const ProtobufCFieldDescriptor *field = &type->fields[i];
    packed.size = bare_size;
    int count = field->label == PROTOBUF_C_LABEL_REPEATED
                    ? WORST_CASE_COUNT
                    : field->label != PROTOBUF_C_LABEL_REQUIRED;
    for (; count > 0; count--) {
      append_empty(&packed, field);
    }
    size_t cost = measure_unpacking(type, &packed) - bare_cost;
    cr_expect_leq(cost, arena_limit_to_unpack(packed.size) - arena_limit_to_unpack(bare_size),
                  "%s.%s takes %zu bytes for %zu", type->name, field->name, cost,
                  packed.size - bare_size);
    checked += field->type == PROTOBUF_C_TYPE_MESSAGE ? check_fields(field->descriptor) : 0;
  }
  bytes_free(&packed);
  return checked;
}

Test(arena, every_field_of_requests_checkpoints_and_recordings_decodes_within_the_limit) {
  const ProtobufCMessageDescriptor *roots[] = {
      &jounce__v1__request__descriptor, &jounce__v1__saved__descriptor,
      &jounce__v1__saved_cache__descriptor, &jounce__v1__record__descriptor};
  for (size_t i = 0; i < COUNT_OF(roots); i++) {
    cr_assert_gt(check_fields(roots[i]), roots[i]->n_fields);
  }
}
