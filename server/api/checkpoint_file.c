#include "api/checkpoint_file.h"

#include <errno.h>
#include <zlib.h>

#include "api/record.h"
#include "base/file.h"

enum { FLUSH_BYTES = 1 << 20, FRAME_BYTES = sizeof(CheckpointOpening) + sizeof(uint32_t) };

static void flush(Sink *sink) {
  Bytes *waiting = &sink->waiting;
  sink->check = (uint32_t)crc32_z(sink->check, waiting->data, waiting->size);
  if (sink->memory != NULL) {
    bytes_append(sink->memory, waiting->data, waiting->size);
  } else if (sink->error == 0 && !file_write_all(sink->descriptor, waiting->data, waiting->size)) {
    sink->error = errno;
  }
  sink->size += waiting->size;
  waiting->size = 0;
}

Sink sink_open(int descriptor) {
  const CheckpointOpening opening = {CHECKPOINT_MAGIC, CHECKPOINT_FORMAT};
  Sink sink = {.descriptor = descriptor};
  bytes_append(&sink.waiting, &opening, sizeof opening);
  return sink;
}

static void begin_field(Bytes *bytes, unsigned field, size_t size) {
  bytes_append_varint(bytes, schema_tag(field));
  bytes_append_varint(bytes, size);
}

// Returns the room for a field's `size` bytes of content, which come after its `head`.
static uint8_t *extend(Sink *sink, CheckpointPart part, const Bytes *head, size_t size) {
  if (sink->waiting.size >= FLUSH_BYTES) {
    flush(sink);
  }
  begin_field(&sink->waiting, part, head->size + size);
  bytes_append(&sink->waiting, head->data, head->size);
  return bytes_extend(&sink->waiting, size);
}

static uint8_t *extend_by_entry(Sink *sink, Pb(Saved__KindCase) kind, size_t size) {
  uint8_t room[32];
  Bytes head = {room, 0, sizeof room};
  begin_field(&head, kind, size);
  return extend(sink, CHECKPOINT_ENTRY, &head, size);
}

void sink_add(Sink *sink, Pb(Saved__KindCase) kind, const ProtobufCMessage *content) {
  protobuf_c_message_pack(content,
                          extend_by_entry(sink, kind, protobuf_c_message_get_packed_size(content)));
}

void sink_add_packed(Sink *sink, Pb(Saved__KindCase) kind, const uint8_t *content, size_t size) {
  memcpy(extend_by_entry(sink, kind, size), content, size);
}

void sink_add_cache(Sink *sink, const Pb(SavedCache) * cache) {
  size_t size = protobuf_c_message_get_packed_size(&cache->base);
  protobuf_c_message_pack(&cache->base, extend(sink, CHECKPOINT_CACHE, &(Bytes){0}, size));
}

bool sink_close(Sink *sink) {
  flush(sink);
  bytes_append(&sink->waiting, &sink->check, sizeof sink->check);
  flush(sink);
  bytes_free(&sink->waiting);
  errno = sink->error;
  return sink->error == 0;
}

bool checkpoint_verify(const uint8_t *file, size_t size, Status *status) {
  CheckpointOpening opening = {0};
  if (size >= FRAME_BYTES) {
    memcpy(&opening, file, sizeof opening);
  }
  if (memcmp(opening.magic, CHECKPOINT_MAGIC, sizeof opening.magic) != 0 || opening.format == 0) {
    return status_fail(status, STATUS_MALFORMED, "", "it does not start as a checkpoint does");
  }
  if (opening.format > CHECKPOINT_FORMAT) {
    return status_fail(status, STATUS_UNSUPPORTED, "",
                       "it has format %u, and this jounced reads up to %u; run a newer one",
                       opening.format, CHECKPOINT_FORMAT);
  }
  uint32_t check = (uint32_t)crc32_z(0, file, size - sizeof check);
  return memcmp(file + size - sizeof check, &check, sizeof check) == 0 ||
         status_fail(status, STATUS_MALFORMED, "",
                     "its checksum is wrong, so it has been changed or cut short");
}

Source source_open(const uint8_t *file, size_t size) {
  return size < FRAME_BYTES
             ? (Source){0}
             : (Source){file + sizeof(CheckpointOpening), file + size - sizeof(uint32_t)};
}

bool source_take(Source *source, CheckpointPart *part, const uint8_t **content, size_t *size,
                 Status *status) {
  unsigned tag = *source->next++;
  *part = tag == schema_tag(CHECKPOINT_CACHE) ? CHECKPOINT_CACHE : CHECKPOINT_ENTRY;
  if (tag != schema_tag(*part)) {
    return status_fail(status, STATUS_UNSUPPORTED, "",
                       "this server does not know field %u of Checkpoint", tag >> 3U);
  }
  *content = record_find(&source->next, source->end, size);
  return *content != NULL ||
         status_fail(status, STATUS_MALFORMED, "", "it runs past the end of the file");
}
