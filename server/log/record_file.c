#include "server/log/record_file.h"

#include <string.h>

#include "platform/file.h"

typedef struct PendingAsset {
  size_t offset; // where in the buffer's records the asset is inserted
  AssetUse use;
} PendingAsset;

size_t record_buffer_add_assets(RecordBuffer *buffer, const Bytes *uses, AssetSet *written) {
  size_t size = 0;
  for (size_t i = 0; i < asset_uses_count(uses); i++) {
    PendingAsset pending = {buffer->records.size, asset_use_at(uses, i)};
    if (asset_set_add(written, pending.use.asset)) {
      size += asset_size(asset_retain(pending.use.asset));
      bytes_append(&buffer->assets, &pending, sizeof pending);
    }
  }
  return size;
}

void record_buffer_clear(RecordBuffer *buffer) {
  for (size_t i = 0; i < buffer->assets.size / sizeof(PendingAsset); i++) {
    asset_release(((PendingAsset *)buffer->assets.data)[i].use.asset);
  }
  buffer->assets.size = buffer->records.size = 0;
}

void record_buffer_free(RecordBuffer *buffer) {
  record_buffer_clear(buffer);
  bytes_free(&buffer->records);
  bytes_free(&buffer->assets);
}

static bool write_bytes(RecordFile *file, const void *data, size_t size) {
  file->size += size;
  return file_write_all(file->descriptor, data, size);
}

bool record_file_write_preamble(RecordFile *file, const char *magic) {
  RecordFilePreamble preamble = {.format = RECORDING_FORMAT};
  memcpy(preamble.magic, magic, sizeof preamble.magic);
  return write_bytes(file, &preamble, sizeof preamble);
}

static bool write_records(RecordFile *file, const Bytes *records, size_t from, size_t to) {
  if (from == to) {
    return true;
  }
  Bytes part = {records->data + from, to - from, 0};
  records_fill_checksums(&part, &file->checksum);
  return write_bytes(file, part.data, part.size);
}

typedef struct AssetOutput {
  RecordFile *file;
  Bytes record;
  bool ok;
} AssetOutput;

static bool write_piece(void *user, Pb(AssetPiece) * piece) {
  AssetOutput *output = user;
  RECORD(record, ASSET, asset, piece);
  output->record.size = 0;
  record_append(&output->record, &record);
  output->ok = write_records(output->file, &output->record, 0, output->record.size);
  return output->ok;
}

static bool write_asset(RecordFile *file, AssetUse use) {
  AssetOutput output = {.file = file, .ok = true};
  record_split_asset(use.asset, use.is_terrain, write_piece, &output);
  bytes_free(&output.record);
  return output.ok;
}

bool record_file_write(RecordFile *file, RecordBuffer *buffer) {
  size_t done = 0;
  for (size_t i = 0; i < buffer->assets.size / sizeof(PendingAsset); i++) {
    PendingAsset pending = ((PendingAsset *)buffer->assets.data)[i];
    if (!write_records(file, &buffer->records, done, pending.offset) ||
        !write_asset(file, pending.use)) {
      return false;
    }
    done = pending.offset;
  }
  return write_records(file, &buffer->records, done, buffer->records.size);
}
