// The reader of recordings, and the replay of what it reads.
#include "server/daemon/replay.h"
#include "server/log/record.h"
#include "tests/fuzz/target.h"

void damage_file(const Fuzz__Damage *damage, Bytes *file) {
  if (damage == NULL) {
    return;
  }
  if (damage->has_flipped_bit) {
    file->data[damage->flipped_bit / 8 % file->size] ^= 1U << damage->flipped_bit % 8;
  }
  file->size -= damage->cut_bytes % (file->size + 1);
  bytes_append(file, damage->tail.data, damage->tail.len);
}

Bytes write_record_file(const Fuzz__RecordFile *input, const char *magic) {
  RecordFilePreamble opening = {.format = RECORDING_FORMAT};
  memcpy(opening.magic, magic, sizeof opening.magic);
  Bytes records = {0};
  for (size_t i = 0; i < input->n_records; i++) {
    Pb(Record) record = *input->records[i];
    if (record.kind_case == PB(RECORD__KIND_SYNCED)) {
      record.synced = sizeof opening + records.size;
    }
    record_append(&records, &record);
  }
  records_fill_checksums(&records, &(uint32_t){0});
  Bytes file = {0};
  bytes_append(&file, &opening, sizeof opening);
  bytes_append(&file, records.data, records.size);
  damage_file(input->damage, &file);
  bytes_free(&records);
  return file;
}

void fuzz_recordings(const ProtobufCMessage *message) {
  Bytes file = write_record_file((const Fuzz__RecordFile *)message, RECORDING_MAGIC);
  Status status = {0};
  bool ok =
      replay_run(environment_file(file.data, file.size), environment_config(), stdout, &status);
  require(ok || (status.code != STATUS_OK && status.message[0] != '\0'));
  bytes_free(&file);
}
