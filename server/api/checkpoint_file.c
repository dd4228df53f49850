#include "api/checkpoint_file.h"

#include <errno.h>
#include <zlib.h>

#include "api/record.h"
#include "base/file.h"

enum { FLUSH_BYTES = 1 << 20, OVERHEAD_BYTES = sizeof(CheckpointOpening) + sizeof(uint32_t) };

static void flush(Sink *writer) {
  Bytes *buffer = &writer->waiting;
  writer->check = (uint32_t)crc32_z(writer->check, buffer->data, buffer->size);
  if (writer->memory != NULL) {
    bytes_append(writer->memory, buffer->data, buffer->size);
  } else if (writer->error == 0 && !file_write_all(writer->descriptor, buffer->data, buffer->size)) {
    writer->error = errno;
  }
  writer->size += buffer->size;
  buffer->size = 0;
}

Sink sink_open(int descriptor) {
  const CheckpointOpening preamble = {CHECKPOINT_MAGIC, CHECKPOINT_FORMAT};
  Sink writer = {.descriptor = descriptor};
  bytes_append(&writer.waiting, &preamble, sizeof preamble);
  return writer;
}

static void begin_field(Bytes *bytes, unsigned field, size_t size) {
  bytes_append_varint(bytes, schema_tag(field));
  bytes_append_varint(bytes, size);
}

// Starts a field with `head`, and returns space for the `size` bytes of content that follow.
static uint8_t *reserve_field(Sink *writer, CheckpointPart part, const Bytes *head, size_t size) {
  if (writer->waiting.size >= FLUSH_BYTES) {
    flush(writer);
  }
  begin_field(&writer->waiting, part, head->size + size);
  bytes_append(&writer->waiting, head->data, head->size);
  return bytes_extend(&writer->waiting, size);
}

static uint8_t *reserve_entry(Sink *writer, Pb(Saved__KindCase) kind, size_t size) {
  uint8_t storage[32];
  Bytes head = {storage, 0, sizeof storage};
  begin_field(&head, kind, size);
  return reserve_field(writer, CHECKPOINT_ENTRY, &head, size);
}

void sink_add(Sink *writer, Pb(Saved__KindCase) kind, const ProtobufCMessage *content) {
  protobuf_c_message_pack(content,
                          reserve_entry(writer, kind, protobuf_c_message_get_packed_size(content)));
}

void sink_add_packed(Sink *writer, Pb(Saved__KindCase) kind, const uint8_t *content, size_t size) {
  memcpy(reserve_entry(writer, kind, size), content, size);
}

void sink_add_cache(Sink *writer, const Pb(SavedCache) * cache) {
  size_t size = protobuf_c_message_get_packed_size(&cache->base);
  protobuf_c_message_pack(&cache->base, reserve_field(writer, CHECKPOINT_CACHE, &(Bytes){0}, size));
}

bool sink_close(Sink *writer) {
  flush(writer);
  bytes_append(&writer->waiting, &writer->check, sizeof writer->check);
  flush(writer);
  bytes_free(&writer->waiting);
  errno = writer->error;
  return writer->error == 0;
}

bool checkpoint_verify(const uint8_t *file, size_t size, Status *status) {
  CheckpointOpening preamble = {0};
  if (size >= OVERHEAD_BYTES) {
    memcpy(&preamble, file, sizeof preamble);
  }
  if (memcmp(preamble.magic, CHECKPOINT_MAGIC, sizeof preamble.magic) != 0 || preamble.format == 0) {
    return status_fail(status, STATUS_MALFORMED, "", "it does not start as a checkpoint does");
  }
  if (preamble.format > CHECKPOINT_FORMAT) {
    return status_fail(status, STATUS_UNSUPPORTED, "",
                       "it has format %u, and this jounced reads up to %u; run a newer one",
                       preamble.format, CHECKPOINT_FORMAT);
  }
  uint32_t checksum = (uint32_t)crc32_z(0, file, size - sizeof checksum);
  return memcmp(file + size - sizeof checksum, &checksum, sizeof checksum) == 0 ||
         status_fail(status, STATUS_MALFORMED, "",
                     "its checksum is wrong, so it has been changed or cut short");
}

Source source_open(const uint8_t *file, size_t size) {
  return size < OVERHEAD_BYTES
             ? (Source){0}
             : (Source){file + sizeof(CheckpointOpening), file + size - sizeof(uint32_t)};
}

bool source_take(Source *reader, CheckpointPart *part, const uint8_t **content, size_t *size,
                 Status *status) {
  unsigned tag = *reader->next++;
  *part = tag == schema_tag(CHECKPOINT_CACHE) ? CHECKPOINT_CACHE : CHECKPOINT_ENTRY;
  if (tag != schema_tag(*part)) {
    return status_fail(status, STATUS_UNSUPPORTED, "",
                       "this server does not know field %u of Checkpoint", tag >> 3U);
  }
  *content = record_find(&reader->next, reader->end, size);
  return *content != NULL ||
         status_fail(status, STATUS_MALFORMED, "", "it runs past the end of the file");
}
