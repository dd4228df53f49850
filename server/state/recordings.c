#include "server/state/recordings.h"

#include "platform/clock.h"

// Records go to the writer at this size at the latest.
enum { HANDOVER_BYTES = 64 << 10 };

Recording *recorder_find(const Recorder *recorder, const World *world) {
  return recorder->recordings[world->index];
}

void recorder_hand_over(Recorder *recorder, Recording *recording) {
  if (recording->stage == RECORDING_STAGE_OPEN) {
    recording_writer_write(&recorder->writer, recording->file, &recording->buffer);
    recording->handed_over_ns = clock_now_ns();
  }
}

void recorder_init(Recorder *recorder, uint32_t max_worlds) {
  *recorder = (Recorder){.recordings = memory_zeroed(max_worlds, sizeof(Recording *))};
}

bool recorder_has(const Recorder *recorder, const World *world) {
  const Recording *recording = recorder_find(recorder, world);
  return recording != NULL && recording->stage != RECORDING_STAGE_REQUESTED;
}

bool recorder_is_starting(const Recorder *recorder, const World *world) {
  const Recording *recording = recorder_find(recorder, world);
  return recording != NULL && recording->stage != RECORDING_STAGE_OPEN;
}

const char *recorder_file_name(const Recorder *recorder, const World *world) {
  const Recording *recording = recorder_find(recorder, world);
  return recording != NULL ? recording->name.text : "";
}

RecordingPosition recorder_position(const Recorder *recorder, const World *world) {
  const Recording *recording = recorder_find(recorder, world);
  return recording != NULL ? (RecordingPosition){true, recording->name, recording->sequence}
                           : (RecordingPosition){0};
}

bool recorder_is_behind(const Recorder *recorder, const World *world) {
  return recorder_has(recorder, world) &&
         atomic_load(&recorder->writer.waiting_bytes) > RECORDER_BEHIND_BYTES;
}

void recorder_append(Recorder *recorder, const World *world, const Bytes *record, uint64_t sequence,
                     const Bytes *uses) {
  if (!recorder_has(recorder, world)) {
    return;
  }
  Recording *recording = recorder_find(recorder, world);
  if (uses != NULL) {
    record_buffer_add_assets(&recording->buffer, uses, &recording->assets);
  }
  bytes_append(&recording->buffer.records, record->data, record->size);
  recording->sequence = sequence;
  if (recording->buffer.records.size >= HANDOVER_BYTES) {
    recorder_hand_over(recorder, recording);
  }
}
