#include "gpu/repertoire.h"

bool repertoire_init(Repertoire *cache, const Device *device, Status *status) {
  bool ok = true;
  for (size_t i = 0; ok && i < REPERTOIRE_TUNES; i++) {
    ok = channel_init(&cache->tunes[i].channel, device->handle, device->queue, status);
  }
  return ok;
}

void repertoire_deinit(Repertoire *cache) {
  for (size_t i = 0; i < REPERTOIRE_TUNES; i++) {
    channel_deinit(&cache->tunes[i].channel);
  }
}

void repertoire_forget(Repertoire *cache) {
  for (size_t i = 0; i < REPERTOIRE_TUNES; i++) {
    cache->tunes[i].last_run = 0;
  }
}

static void write_key(const Encoder *encoder, const GpuWork *work, Score *key) {
  memset(key, 0, sizeof *key);
  key->work = *work;
  memcpy(key->pool_sizes, encoder->parameters.pool_sizes, sizeof key->pool_sizes);
  for (GpuTable table = 0; table < GPU_TABLE_COUNT; table++) {
    const Mirror *mirror = &encoder->store->mirrors[table];
    key->uploads[table] = (Range){mirror->first_stale, mirror->end_stale - mirror->first_stale};
  }
}

// Bytes are compared so that no new member can be forgotten. Padding could only cost a recording.
static bool has_key(const Tune *entry, const void *key) {
  return entry->last_run != 0 && memcmp((const char *)&entry->score, key, sizeof(Score)) == 0;
}

static bool has_schedule(const Tune *entry, Turns wide) {
  return entry->wide.colours == wide.colours && entry->wide.rounds == wide.rounds;
}

// The best entry that will do: one with exactly this schedule, or else the most recently used. NULL
// if none will.
static Tune *find_entry(Repertoire *cache, const Score *key, const Pacing *schedule) {
  Tune *latest = NULL;
  for (Tune *entry = cache->tunes; entry < cache->tunes + REPERTOIRE_TUNES; entry++) {
    if (has_key(entry, key) && pacing_tolerates(schedule, entry->wide)) {
      if (has_schedule(entry, schedule->wide)) {
        return entry;
      }
      latest = latest == NULL || entry->last_run > latest->last_run ? entry : latest;
    }
  }
  return latest;
}

// Records over the least recently used entry.
static Tune *record(Repertoire *cache, const Encoder *encoder, const Score *key,
                    Status *status) {
  Tune *oldest = cache->tunes;
  for (Tune *entry = oldest; entry < cache->tunes + REPERTOIRE_TUNES; entry++) {
    oldest = entry->last_run < oldest->last_run ? entry : oldest;
  }
  oldest->last_run = 0;
  if (!channel_begin(&oldest->channel, status)) {
    return NULL;
  }
  Encoder entry_encoder = *encoder;
  entry_encoder.channel = &oldest->channel;
  passes_record(&entry_encoder, &key->work);
  memcpy(&oldest->score, key, sizeof *key);
  oldest->wide = encoder->pacing.wide;
  oldest->last_run = encoder->trace == NULL ? ++cache->runs : 0;
  return oldest;
}

bool repertoire_run(Repertoire *cache, Encoder *encoder, const GpuWork *work, Status *status) {
  Score key;
  write_key(encoder, work, &key);
  Tune *entry = encoder->trace == NULL ? find_entry(cache, &key, &encoder->pacing) : NULL;
  if (entry == NULL) {
    entry = record(cache, encoder, &key, status);
    return entry != NULL && channel_finish(&entry->channel, status);
  }
  entry->last_run = ++cache->runs;
  // A recording takes half as long as a small tick, so the better schedule is recorded while the
  // device works.
  bool ok =
      channel_submit(&entry->channel, status) &&
      (has_schedule(entry, encoder->pacing.wide) || record(cache, encoder, &key, status) != NULL);
  passes_mark_uploaded(encoder);
  return ok && channel_wait(&entry->channel, 0, status);
}
