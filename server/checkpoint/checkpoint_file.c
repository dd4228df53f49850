#include "server/checkpoint/checkpoint_file.h"

#include <errno.h>
#include <zlib.h>

#include "platform/file.h"
#include "server/log/record.h"

enum { FLUSH_BYTES = 1 << 20, OVERHEAD_BYTES = sizeof(CheckpointPreamble) + sizeof(uint32_t) };

static void flush(CheckpointWriter *writer) {
  Bytes *buffer = &writer->buffer;
  writer->checksum = (uint32_t)crc32_z(writer->checksum, buffer->data, buffer->size);
  if (writer->memory != NULL) {
    bytes_append(writer->memory, buffer->data, buffer->size);
  } else if (writer->error == 0 &&
             !file_write_all(writer->descriptor, buffer->data, buffer->size)) {
    writer->error = errno;
  }
  writer->size += buffer->size;
  buffer->size = 0;
}

CheckpointWriter checkpoint_writer_open(int descriptor) {
  const CheckpointPreamble preamble = {CHECKPOINT_MAGIC, CHECKPOINT_FORMAT};
  CheckpointWriter writer = {.descriptor = descriptor};
  bytes_append(&writer.buffer, &preamble, sizeof preamble);
  return writer;
}

static void begin_field(Bytes *bytes, unsigned field, size_t size) {
  bytes_append_varint(bytes, schema_tag(field));
  bytes_append_varint(bytes, size);
}

// Starts a field with `head`, and returns space for the `size` bytes of content that follow.
static uint8_t *reserve_field(CheckpointWriter *writer, CheckpointPart part, const Bytes *head,
                              size_t size) {
  if (writer->buffer.size >= FLUSH_BYTES) {
    flush(writer);
  }
  begin_field(&writer->buffer, part, head->size + size);
  bytes_append(&writer->buffer, head->data, head->size);
  return bytes_extend(&writer->buffer, size);
}

static uint8_t *reserve_entry(CheckpointWriter *writer, Pb(Saved__KindCase) kind, size_t size) {
  uint8_t storage[32];
  Bytes head = {storage, 0, sizeof storage};
  begin_field(&head, kind, size);
  return reserve_field(writer, CHECKPOINT_ENTRY, &head, size);
}

void checkpoint_writer_add(CheckpointWriter *writer, Pb(Saved__KindCase) kind,
                           const ProtobufCMessage *content) {
  protobuf_c_message_pack(content,
                          reserve_entry(writer, kind, protobuf_c_message_get_packed_size(content)));
}

void checkpoint_writer_add_packed(CheckpointWriter *writer, Pb(Saved__KindCase) kind,
                                  const uint8_t *content, size_t size) {
  memcpy(reserve_entry(writer, kind, size), content, size);
}

void checkpoint_writer_add_cache(CheckpointWriter *writer, const Pb(SavedCache) * cache) {
  size_t size = protobuf_c_message_get_packed_size(&cache->base);
  protobuf_c_message_pack(&cache->base, reserve_field(writer, CHECKPOINT_CACHE, &(Bytes){0}, size));
}

bool checkpoint_writer_close(CheckpointWriter *writer) {
  flush(writer);
  bytes_append(&writer->buffer, &writer->checksum, sizeof writer->checksum);
  flush(writer);
  bytes_free(&writer->buffer);
  errno = writer->error;
  return writer->error == 0;
}

bool checkpoint_verify(const uint8_t *file, size_t size, Status *status) {
  CheckpointPreamble preamble = {0};
  if (size >= OVERHEAD_BYTES) {
    memcpy(&preamble, file, sizeof preamble);
  }
  if (memcmp(preamble.magic, CHECKPOINT_MAGIC, sizeof preamble.magic) != 0 ||
      preamble.format == 0) {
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

CheckpointReader checkpoint_reader_open(const uint8_t *file, size_t size) {
  return size < OVERHEAD_BYTES ? (CheckpointReader){0}
                               : (CheckpointReader){file + sizeof(CheckpointPreamble),
                                                    file + size - sizeof(uint32_t)};
}

bool checkpoint_reader_next(CheckpointReader *reader, CheckpointPart *part, const uint8_t **content,
                            size_t *size, Status *status) {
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
