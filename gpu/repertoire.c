#include "gpu/repertoire.h"

bool repertoire_init(Repertoire *repertoire, const Device *device, Status *status) {
  bool ok = true;
  for (size_t i = 0; ok && i < REPERTOIRE_TUNES; i++) {
    ok = channel_init(&repertoire->tunes[i].channel, device->handle, device->queue, status);
  }
  return ok;
}

void repertoire_deinit(Repertoire *repertoire) {
  for (size_t i = 0; i < REPERTOIRE_TUNES; i++) {
    channel_deinit(&repertoire->tunes[i].channel);
  }
}

void repertoire_forget(Repertoire *repertoire) {
  for (size_t i = 0; i < REPERTOIRE_TUNES; i++) {
    repertoire->tunes[i].last_run = 0;
  }
}

static void write_score(const Encoder *encoder, const GpuWork *work, Score *score) {
  memset(score, 0, sizeof *score);
  score->work = *work;
  memcpy(score->pool_sizes, encoder->parameters.pool_sizes, sizeof score->pool_sizes);
  for (GpuTable table = 0; table < GPU_TABLE_COUNT; table++) {
    const Mirror *mirror = &encoder->store->mirrors[table];
    score->uploads[table] = (Range){mirror->first_stale, mirror->end_stale - mirror->first_stale};
  }
}

// Bytes are compared so that no new member can be forgotten. Padding could only cost a recording.
static bool has_score(const Tune *tune, const void *score) {
  return tune->last_run != 0 && memcmp((const char *)&tune->score, score, sizeof(Score)) == 0;
}

static bool is_paced(const Tune *tune, Turns wide) {
  return tune->wide.colours == wide.colours && tune->wide.rounds == wide.rounds;
}

// The best tune that will do: one with just this pacing, or else the latest. NULL if none will.
static Tune *find_tune(Repertoire *repertoire, const Score *score, const Pacing *pacing) {
  Tune *latest = NULL;
  for (Tune *tune = repertoire->tunes; tune < repertoire->tunes + REPERTOIRE_TUNES; tune++) {
    if (has_score(tune, score) && pacing_tolerates(pacing, tune->wide)) {
      if (is_paced(tune, pacing->wide)) {
        return tune;
      }
      latest = latest == NULL || tune->last_run > latest->last_run ? tune : latest;
    }
  }
  return latest;
}

// Records over the tune that has waited longest.
static Tune *record(Repertoire *repertoire, const Encoder *encoder, const Score *score,
                    Status *status) {
  Tune *oldest = repertoire->tunes;
  for (Tune *tune = oldest; tune < repertoire->tunes + REPERTOIRE_TUNES; tune++) {
    oldest = tune->last_run < oldest->last_run ? tune : oldest;
  }
  oldest->last_run = 0;
  if (!channel_begin(&oldest->channel, status)) {
    return NULL;
  }
  Encoder on_tune = *encoder;
  on_tune.channel = &oldest->channel;
  passes_record(&on_tune, &score->work);
  memcpy(&oldest->score, score, sizeof *score);
  oldest->wide = encoder->pacing.wide;
  oldest->last_run = encoder->trace == NULL ? ++repertoire->runs : 0;
  return oldest;
}

bool repertoire_run(Repertoire *repertoire, Encoder *encoder, const GpuWork *work, Status *status) {
  Score score;
  write_score(encoder, work, &score);
  Tune *tune = encoder->trace == NULL ? find_tune(repertoire, &score, &encoder->pacing) : NULL;
  if (tune == NULL) {
    tune = record(repertoire, encoder, &score, status);
    return tune != NULL && channel_finish(&tune->channel, status);
  }
  tune->last_run = ++repertoire->runs;
  // A recording takes half as long as a small tick, so a better pacing is recorded while the device
  // works.
  bool ok =
      channel_submit(&tune->channel, status) &&
      (is_paced(tune, encoder->pacing.wide) || record(repertoire, encoder, &score, status) != NULL);
  passes_mark_uploaded(encoder);
  return ok && channel_wait(&tune->channel, 0, status);
}
