#include "server/log/record.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "platform/file.h"

enum {
  CHECKSUM_FIELD = 15,
  CHECKSUM_TAG = CHECKSUM_FIELD << 3U | PROTOBUF_C_WIRE_TYPE_32BIT,
  CHECKSUM_BYTES = 1 + sizeof(uint32_t),
  MAX_LENGTH_BYTES = 5,
  PIECE_BYTES = 1 << 20,
  MAX_PROGRAM_BYTES = 1 << 30,
};

static void append_blank_checksum(Bytes *records) {
  *(uint8_t *)bytes_extend_zeroed(records, CHECKSUM_BYTES) = CHECKSUM_TAG;
}

void record_append(Bytes *records, const Pb(Record) * record) {
  size_t size = jounce__v1__record__get_packed_size(record);
  bytes_append_varint(records, size + CHECKSUM_BYTES);
  jounce__v1__record__pack(record, bytes_extend(records, size));
  append_blank_checksum(records);
}

void record_append_request(Bytes *records, const Pb(Record) * record, const Bytes *request) {
  uint8_t storage[32];
  Pb(Record) stamp = PB(RECORD__INIT);
  stamp.has_tick = record->has_tick;
  stamp.tick = record->tick;
  Bytes head = {storage, jounce__v1__record__pack(&stamp, storage), sizeof storage};
  bytes_append_varint(&head, schema_tag(PB(RECORD__KIND_REQUEST)));
  bytes_append_varint(&head, request->size);
  Pb(Record) tail = *record;
  tail.has_tick = false;
  size_t tail_size = jounce__v1__record__get_packed_size(&tail);
  bytes_append_varint(records, head.size + request->size + tail_size + CHECKSUM_BYTES);
  bytes_append(records, head.data, head.size);
  bytes_append(records, request->data, request->size);
  jounce__v1__record__pack(&tail, bytes_extend(records, tail_size));
  append_blank_checksum(records);
}

void record_split_asset(const Asset *asset, bool is_terrain,
                        bool (*on_piece)(void *user, Pb(AssetPiece) * piece), void *user) {
  Pb(AssetPiece) piece = PB(ASSET_PIECE__INIT);
  piece.id_case = is_terrain ? PB(ASSET_PIECE__ID_TERRAIN) : PB(ASSET_PIECE__ID_MESH);
  *(is_terrain ? &piece.terrain : &piece.mesh) = (char *)asset->id;
  piece.has_size = piece.has_data = true;
  piece.size = asset_size(asset);
  piece.data.data = memory_resize(NULL, PIECE_BYTES, 1);
  bool wants_more = true;
  for (size_t done = 0; wants_more && done < piece.size; done += piece.data.len) {
    piece.data.len = piece.size - done < PIECE_BYTES ? piece.size - done : PIECE_BYTES;
    asset_read(asset, done, piece.data.len, piece.data.data);
    wants_more = on_piece(user, &piece);
  }
  free(piece.data.data);
}

const uint8_t *record_find(const uint8_t **cursor, const uint8_t *end, size_t *size) {
  const uint8_t *next = *cursor;
  *size = 0;
  for (unsigned i = 0; i < MAX_LENGTH_BYTES && next < end; i++) {
    *size |= (size_t)(*next & 0x7fU) << (7 * i);
    if (*next++ < 0x80) {
      bool fits = *size <= (size_t)(end - next);
      *cursor = fits ? next + *size : *cursor;
      return fits ? next : NULL;
    }
  }
  return NULL;
}

static uint32_t compute_checksum(const uint8_t *record, size_t size, uint32_t before) {
  return (uint32_t)crc32_z(before, record, size - CHECKSUM_BYTES);
}

void records_fill_checksums(Bytes *records, uint32_t *checksum) {
  for (size_t done = 0, size = 0; done < records->size;) {
    const uint8_t *cursor = records->data + done;
    const uint8_t *record = record_find(&cursor, records->data + records->size, &size);
    *checksum = compute_checksum(record, size, *checksum);
    done = (size_t)(cursor - records->data);
    memcpy(records->data + done - sizeof *checksum, checksum, sizeof *checksum);
  }
}

bool record_verify_checksum(const uint8_t *record, size_t size, uint32_t *checksum) {
  if (size < CHECKSUM_BYTES || record[size - CHECKSUM_BYTES] != CHECKSUM_TAG) {
    return false;
  }
  *checksum = compute_checksum(record, size, *checksum);
  return memcmp(record + size - sizeof *checksum, checksum, sizeof *checksum) == 0;
}

bool record_is_end(const uint8_t *start, const uint8_t *end) {
  const uint8_t tail[] = {(uint8_t)schema_tag(PB(RECORD__KIND_END)), 0, CHECKSUM_TAG};
  size_t size = sizeof tail + sizeof(uint32_t);
  return (size_t)(end - start) >= size && memcmp(end - size, tail, sizeof tail) == 0;
}

// A sync mark holds its own file offset, so a client's bytes inside a torn record do not pass for
// one.
bool record_has_sync_mark(const uint8_t *file, size_t size, size_t offset) {
  enum { CONTENT_BYTES = 1 + sizeof(uint64_t) + CHECKSUM_BYTES };
  const uint8_t head[] = {CONTENT_BYTES,
                          PB(RECORD__KIND_SYNCED) << 3U | PROTOBUF_C_WIRE_TYPE_64BIT};
  for (uint64_t cursor = offset + 1; cursor + 1 + CONTENT_BYTES <= size; cursor++) {
    if (memcmp(file + cursor, head, sizeof head) == 0 &&
        memcmp(file + cursor + sizeof head, &cursor, sizeof cursor) == 0) {
      return true;
    }
  }
  return false;
}

static void make_printable(char *text) {
  for (; *text != '\0'; text++) {
    *text = (char)(*text >= ' ' && *text <= '~' ? *text : '?');
  }
}

GpuInfo record_describe_device(const Gpu *gpu) {
  const GpuInfo *full = gpu_info(gpu);
  GpuInfo info = {.is_gpu = full->is_gpu};
  memcpy(info.name, full->name, sizeof info.name);
  memcpy(info.driver, full->driver, sizeof info.driver);
  make_printable(info.name);
  make_printable(info.driver);
  return info;
}

// The kernels are embedded, so the executable's hash covers them too.
bool record_hash_build(char build[ASSET_ID_DIGITS + 1], Status *status) {
  Asset *program = asset_create();
  bool ok = file_read("/proc/self/exe", MAX_PROGRAM_BYTES, &program->parts[0], status);
  if (ok) {
    asset_compute_id(program);
    memcpy(build, program->id, sizeof program->id);
  }
  asset_release(program);
  return ok;
}
