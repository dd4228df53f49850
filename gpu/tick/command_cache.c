#include "gpu/tick/command_cache.h"

bool command_cache_init(CommandCache *cache, const Device *device, Status *status) {
  bool ok = true;
  for (size_t i = 0; ok && i < COMMAND_CACHE_ENTRIES; i++) {
    ok = command_buffer_init(&cache->entries[i].commands, device->handle, device->queue, status);
  }
  return ok;
}

void command_cache_deinit(CommandCache *cache) {
  for (size_t i = 0; i < COMMAND_CACHE_ENTRIES; i++) {
    command_buffer_deinit(&cache->entries[i].commands);
  }
}

void command_cache_forget(CommandCache *cache) {
  for (size_t i = 0; i < COMMAND_CACHE_ENTRIES; i++) {
    cache->entries[i].last_run = 0;
  }
}

static void write_key(const Encoder *encoder, const GpuWork *work, CommandCacheKey *key) {
  memset(key, 0, sizeof *key);
  key->work = *work;
  key->store_generation = encoder->store->table.generation;
  memcpy(key->pool_sizes, encoder->parameters.pool_sizes, sizeof key->pool_sizes);
  for (GpuTable table = 0; table < GPU_TABLE_COUNT; table++) {
    const TableMirror *mirror = &encoder->store->mirrors[table];
    key->uploads[table] = (Range){mirror->first_dirty, mirror->end_dirty - mirror->first_dirty};
  }
}

// Bytes are compared so that no new member can be forgotten. Padding could only cost a recording.
static bool has_key(const CommandCacheEntry *entry, const void *key) {
  return entry->last_run != 0 &&
         memcmp((const char *)&entry->key, key, sizeof(CommandCacheKey)) == 0;
}

static bool has_schedule(const CommandCacheEntry *entry, WideDispatches wide) {
  return entry->wide.colours == wide.colours && entry->wide.rounds == wide.rounds;
}

// The best entry that will do: one with exactly this schedule, or else the most recently used. NULL
// if none will.
static CommandCacheEntry *find_entry(CommandCache *cache, const CommandCacheKey *key,
                                     const DispatchSchedule *schedule) {
  CommandCacheEntry *latest = NULL;
  for (CommandCacheEntry *entry = cache->entries; entry < cache->entries + COMMAND_CACHE_ENTRIES;
       entry++) {
    if (has_key(entry, key) && dispatch_schedule_tolerates(schedule, entry->wide)) {
      if (has_schedule(entry, schedule->wide)) {
        return entry;
      }
      latest = latest == NULL || entry->last_run > latest->last_run ? entry : latest;
    }
  }
  return latest;
}

// Records over the least recently used entry.
static CommandCacheEntry *record(CommandCache *cache, const Encoder *encoder,
                                 const CommandCacheKey *key, Status *status) {
  CommandCacheEntry *oldest = cache->entries;
  for (CommandCacheEntry *entry = oldest; entry < cache->entries + COMMAND_CACHE_ENTRIES; entry++) {
    oldest = entry->last_run < oldest->last_run ? entry : oldest;
  }
  oldest->last_run = 0;
  if (!command_buffer_begin(&oldest->commands, status)) {
    return NULL;
  }
  Encoder entry_encoder = *encoder;
  entry_encoder.commands = &oldest->commands;
  passes_record(&entry_encoder, &key->work);
  memcpy(&oldest->key, key, sizeof *key);
  oldest->wide = encoder->schedule.wide;
  oldest->last_run = encoder->trace == NULL ? ++cache->runs : 0;
  return oldest;
}

bool command_cache_run(CommandCache *cache, Encoder *encoder, const GpuWork *work, Status *status) {
  CommandCacheKey key;
  write_key(encoder, work, &key);
  CommandCacheEntry *entry =
      encoder->trace == NULL ? find_entry(cache, &key, &encoder->schedule) : NULL;
  if (entry == NULL) {
    entry = record(cache, encoder, &key, status);
    return entry != NULL && command_buffer_finish(&entry->commands, status);
  }
  entry->last_run = ++cache->runs;
  // A recording takes half as long as a small tick, so the better schedule is recorded while the
  // device works.
  bool ok =
      command_buffer_submit(&entry->commands, status) &&
      (has_schedule(entry, encoder->schedule.wide) || record(cache, encoder, &key, status) != NULL);
  passes_mark_uploaded(encoder);
  return ok && command_buffer_wait(&entry->commands, 0, status);
}
