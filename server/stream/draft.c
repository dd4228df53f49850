#include "stream/draft.h"

#include "stream/block.h"

typedef struct SnapshotBody {
  uint32_t handle;
  const Pose *packed;
  bool has_wheels;
  bool has_baseline;
  uint64_t digest;
  Bearing state;
} SnapshotBody;

void draft_free(Draft *builder) {
  for (DraftPart buffer = 0; buffer < PART_COUNT; buffer++) {
    bytes_free(&builder->parts[buffer]);
  }
}

static ProtobufCBinaryData data_of(const Bytes *bytes) {
  return (ProtobufCBinaryData){bytes->size, bytes->data};
}

void draft_set_departures(Draft *builder, const Ledger *baselines, const uint32_t *handles,
                          uint32_t count) {
  Bytes *left = &builder->parts[PART_LEFT];
  Bytes *removed = &builder->parts[PART_REMOVED];
  left->size = removed->size = 0;
  for (uint32_t i = 0; i < count; i++) {
    bytes_append(baselines->known[handles[i]].presence == PRESENCE_LEFT ? left : removed, &handles[i],
                 sizeof *handles);
  }
  builder->snapshot.left = (uint32_t *)left->data;
  builder->snapshot.n_left = left->size / sizeof *handles;
  builder->snapshot.removed = (uint32_t *)removed->data;
  builder->snapshot.n_removed = removed->size / sizeof *handles;
}

// Sorts the chosen bodies by handle, by setting a bit for each and scanning the bits.
static SnapshotBody *sort_by_handle(Draft *builder, const Ledger *baselines, const uint64_t *ranks, uint32_t count) {
  size_t words = baselines->handle_end / 64 + 1;
  uint64_t *marks = bytes_extend_zeroed(&builder->parts[PART_MARKS], words * sizeof *marks);
  for (uint32_t i = 0; i < count; i++) {
    marks[(uint32_t)ranks[i] / 64] |= 1ULL << ranks[i] % 64;
  }
  SnapshotBody *bodies = (SnapshotBody *)bytes_extend(&builder->parts[PART_ITEMS], count * sizeof *bodies);
  SnapshotBody *next = bodies;
  for (uint32_t word = 0; word < words; word++) {
    for (uint64_t left = marks[word]; left != 0; left &= left - 1) {
      (next++)->handle = 64 * word + (uint32_t)__builtin_ctzll(left);
    }
  }
  return bodies;
}

// Writes the rows of the bodies that have a baseline (updates), or of those that have none
// (arrivals). Returns the count of rows.
static uint32_t write_rows(Draft *builder, Scale scale, const Ledger *baselines, bool has_baseline) {
  const SnapshotBody *entry = (const SnapshotBody *)builder->parts[PART_ITEMS].data;
  const SnapshotBody *end = entry + builder->parts[PART_ITEMS].size / sizeof *entry;
  const Bearing anchor = {.position = {builder->anchor[0], builder->anchor[1], builder->anchor[2]}};
  size_t most = (size_t)(end - entry);
  builder->parts[PART_HEADS].size = builder->parts[PART_BOOSTS].size = builder->parts[PART_STATES].size =
      0;
  uint32_t *heads =
      (uint32_t *)bytes_extend(&builder->parts[PART_HEADS], most * HEAD_COLUMNS * sizeof *heads);
  uint32_t *states =
      (uint32_t *)bytes_extend(&builder->parts[PART_STATES], most * STATE_COLUMNS * sizeof *states);
  uint8_t *boosts = bytes_extend(&builder->parts[PART_BOOSTS], most);
  uint32_t least_age = has_baseline ? builder->snapshot.least_age : 0;
  uint32_t count = 0;
  for (uint32_t next_handle = 0; entry < end; entry++) {
    if (entry->has_baseline != has_baseline) {
      continue;
    }
    const Known *body = &baselines->known[entry->handle];
    uint32_t age = has_baseline ? (uint32_t)(builder->snapshot.tick - body->base_tick) : 0;
    uint32_t *head = heads + (size_t)count * HEAD_COLUMNS;
    head[HEAD_HANDLE] = entry->handle - next_handle;
    head[HEAD_AGE] = age - least_age;
    head[HEAD_WHEELS] = entry->has_wheels ? pose_wheel_count(entry->packed) : 0;
    boosts[count] = row_boost(age, least_age);
    row_write(scale, has_baseline ? &body->base : &anchor, age, &entry->state,
              states + (size_t)count * STATE_COLUMNS);
    if (entry->has_wheels) {
      row_write_wheels(entry->packed, &builder->parts[PART_WHEEL_ROWS]);
    }
    if (!has_baseline) {
      bytes_append(&builder->parts[PART_IDS], &body->id, sizeof body->id);
      bytes_append(&builder->parts[PART_LOOKS], &entry->packed->look, sizeof entry->packed->look);
    }
    next_handle = entry->handle + 1;
    count++;
  }
  Bytes *blocks = &builder->parts[has_baseline ? PART_UPDATES : PART_ARRIVALS];
  block_write((Block){heads, count, HEAD_COLUMNS, NULL, NULL}, &builder->parts[PART_SCRATCH], blocks,
              has_baseline ? builder->column_bits : NULL);
  block_write((Block){states, count, STATE_COLUMNS, boosts, state_slopes},
              &builder->parts[PART_SCRATCH], blocks,
              has_baseline ? builder->column_bits + HEAD_COLUMNS : NULL);
  return count;
}

static void write_arrivals(Draft *builder, Scale scale, const Ledger *baselines) {
  Pb(Arrivals) *arrivals = &builder->arrivals;
  *arrivals = (Pb(Arrivals))PB(ARRIVALS__INIT);
  arrivals->n_bodies = arrivals->n_looks = write_rows(builder, scale, baselines, false);
  arrivals->bodies = (uint64_t *)builder->parts[PART_IDS].data;
  arrivals->looks = (uint32_t *)builder->parts[PART_LOOKS].data;
  arrivals->n_anchor = COUNT_OF(builder->anchor);
  arrivals->anchor = builder->anchor;
  arrivals->states = data_of(&builder->parts[PART_ARRIVALS]);
  builder->snapshot.arrivals = arrivals->n_bodies > 0 ? arrivals : NULL;
}

void draft_set_bodies(Draft *builder, const Interest *interest, const Section *world,
                      const Ledger *baselines, const Change *changes, const uint64_t *ranks,
                      uint32_t count) {
  for (DraftPart buffer = 0; buffer < PART_LEFT; buffer++) {
    builder->parts[buffer].size = 0;
  }
  memset(builder->column_bits, 0, sizeof builder->column_bits);
  Pb(Snapshot) *snapshot = &builder->snapshot;
  uint64_t newest_baseline_tick = 0;
  SnapshotBody *bodies = sort_by_handle(builder, baselines, ranks, count);
  for (SnapshotBody *entry = bodies; entry < bodies + count; entry++) {
    const Known *body = &baselines->known[entry->handle];
    entry->packed = &world->poses[changes[entry->handle].pose];
    entry->has_wheels = changes[entry->handle].has_wheels;
    entry->has_baseline = ledger_has_base(baselines, body, world->tick);
    entry->digest = interest_digest(interest->scale, entry->packed, entry->has_wheels);
    entry->state = entry->packed->bearing;
    entry->state.position = scale_position(interest->scale, entry->packed->bearing.position);
    if (!entry->has_baseline) {
      memcpy(builder->anchor, &entry->state.position, sizeof builder->anchor);
    } else if (body->base_tick > newest_baseline_tick) {
      newest_baseline_tick = body->base_tick;
    }
  }
  snapshot->least_age = (uint32_t)(world->tick - newest_baseline_tick);
  snapshot->update_count = write_rows(builder, interest->scale, baselines, true);
  snapshot->least_age = snapshot->update_count > 0 ? snapshot->least_age : 0;
  snapshot->updates = data_of(&builder->parts[PART_UPDATES]);
  write_arrivals(builder, interest->scale, baselines);
  const Bytes *wheels = &builder->parts[PART_WHEEL_ROWS];
  uint32_t wheel_count = (uint32_t)(wheels->size / sizeof(uint32_t) / WHEEL_COLUMNS);
  block_write((Block){(const uint32_t *)wheels->data, wheel_count, WHEEL_COLUMNS, NULL, NULL},
              &builder->parts[PART_SCRATCH], &builder->parts[PART_WHEELS], NULL);
  snapshot->wheels = data_of(&builder->parts[PART_WHEELS]);
}

void draft_commit(const Draft *builder, Ledger *baselines, uint64_t now_ns) {
  const Pb(Snapshot) *snapshot = &builder->snapshot;
  const SnapshotBody *bodies = (const SnapshotBody *)builder->parts[PART_ITEMS].data;
  size_t count = builder->parts[PART_ITEMS].size / sizeof *bodies;
  ledger_begin(baselines, snapshot->tick, (uint32_t)(count + snapshot->n_left + snapshot->n_removed),
               now_ns);
  for (size_t i = 0; i < count; i++) {
    ledger_note_state(baselines, bodies[i].handle, &bodies[i].state, bodies[i].digest);
  }
  for (size_t i = 0; i < snapshot->n_left; i++) {
    ledger_note_departure(baselines, snapshot->left[i]);
  }
  for (size_t i = 0; i < snapshot->n_removed; i++) {
    ledger_note_departure(baselines, snapshot->removed[i]);
  }
  ledger_finish(baselines);
}
