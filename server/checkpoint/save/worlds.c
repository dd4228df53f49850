// Saves a world's settings, counters, vehicle models, scheduled batches and events.
#include <stdlib.h>

#include "server/checkpoint/save/entries.h"
#include "server/protocol/checks.h"

static void save_settings(Saver *saver, Pb(SavedWorld) * saved) {
  const World *world = saver->world;
  Pb(Vec3) origin = write_point(world->terrain_origin);
  Pb(Vec3) gravity = write_point(world->gravity);
  Pb(Vec3) low = write_point(world->low);
  Pb(Vec3) high = write_point(world->high);
  Pb(Bounds) bounds = PB(BOUNDS__INIT);
  bounds.min = &low;
  bounds.max = &high;
  Pb(Quota) quota = PB(QUOTA__INIT);
  quota.bodies = world->quota.bodies;
  quota.joints = world->quota.joints;
  quota.terrain_tiles = world->quota.terrain_tiles;
  Pb(CreateWorld) settings = PB(CREATE_WORLD__INIT);
  settings.name = (char *)world->name;
  settings.terrain = saver->captured->terrain != NULL ? saver->captured->terrain->id : "";
  settings.terrain_origin = &origin;
  settings.gravity = &gravity;
  settings.paused = world->paused;
  settings.bounds = &bounds;
  settings.never_sleep = !world->sleeps;
  settings.detail_distance = world->detail_distance;
  settings.contact_threshold = world->contact_threshold;
  settings.quota = &quota;
  const RecordingPosition *position = &saver->captured->recording;
  settings.record = position->is_wanted && saver->only_world == 0;
  Pb(SavedRecording) recording = PB(SAVED_RECORDING__INIT);
  recording.file = (char *)position->file.text;
  recording.sequence = position->sequence;
  Pb(SavedWorld) whole = *saved;
  whole.recording = settings.record && position->file.text[0] != '\0' ? &recording : NULL;
  whole.settings = &settings;
  SAVE(saver, WORLD, &whole);
}

static void save_world_entry(Saver *saver) {
  const CapturedWorld *captured = saver->captured;
  const World *world = saver->world;
  Pb(SavedJournal) journals[COUNT_OF(captured->journals)];
  Pb(SavedJournal) * list[COUNT_OF(captured->journals)];
  Pb(SavedWorld) saved = PB(SAVED_WORLD__INIT);
  saved.id = world->id;
  saved.tick = world->tick;
  saved.dropped_pairs = world->dropped_pairs;
  saved.scene_version = world->scene_version;
  saved.viewers = captured->viewers;
  saved.n_viewers = 3 * (size_t)captured->record.viewer_count;
  saved.last_field = world->last_field_id;
  saved.last_trigger = world->last_trigger_id;
  saved.last_joint = world->joints.last_id;
  saved.last_look = world->looks.last_number;
  saved.last_batch = captured->last_batch;
  saved.earlier_events =
      saver->only_world == 0 ? captured->first_event - 1 : captured->journals[0].last_number;
  saved.journals = list;
  for (size_t i = 0; i < COUNT_OF(captured->journals); i++) {
    Pb(SavedJournal) *journal = list[saved.n_journals] = &journals[saved.n_journals];
    *journal = (Pb(SavedJournal))PB(SAVED_JOURNAL__INIT);
    journal->id = captured->journals[i].id;
    journal->last_event = captured->journals[i].last_number;
    journal->has_current = journal->current = i == 0;
    saved.n_journals += journal->id != 0;
  }
  save_settings(saver, &saved);
}

static void save_batch(Saver *saver, const CapturedBatch *batch) {
  const Bytes *packed = &batch->request->parts[0];
  Arena arena = {.limit = SIZE_MAX};
  ProtobufCAllocator allocator = arena_allocator(&arena);
  Pb(SavedBatch) saved = PB(SAVED_BATCH__INIT);
  saved.number = batch->number;
  saved.batch = jounce__v1__request__unpack(&allocator, packed->size, packed->data)->batch;
  SAVE(saver, BATCH, &saved);
  arena_deinit(&arena);
}

void save_world(Saver *saver) {
  const CapturedWorld *captured = saver->captured;
  if (captured->terrain != NULL) {
    save_terrain(saver, captured->terrain);
  }
  save_world_entry(saver);
  for (uint32_t i = 0; i < saver->world->model_count; i++) {
    const Asset *definition = saver->world->models[i].definition;
    if (definition != NULL) {
      const Bytes *packed = &definition->parts[0];
      checkpoint_writer_add_packed(saver->writer, PB(SAVED__KIND_MODEL), packed->data,
                                   packed->size);
    }
  }
  save_scenery(saver);
  save_bodies(saver);
  save_joints(saver);
  save_players(saver);
  for (uint32_t i = 0; i < captured->batch_count; i++) {
    save_batch(saver, &captured->batches[i]);
  }
  for (uint32_t i = saver->only_world == 0 ? captured->journal_slices.count : 0; i-- > 0;) {
    JournalSlice events =
        ((const JournalSlice *)
             saver->capture->journal_slices.data)[captured->journal_slices.first + i];
    checkpoint_writer_add_packed(saver->writer, PB(SAVED__KIND_EVENTS), events.data, events.size);
  }
}
