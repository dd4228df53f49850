#include "server/replication/snapshot_builder.h"

#include "common/wire/block_writer.h"

typedef struct SnapshotBody {
  uint32_t handle;
  const PackedBody *packed;
  bool has_wheels;
  bool has_baseline;
  uint64_t digest;
  QuantizedState state;
} SnapshotBody;

void snapshot_builder_free(SnapshotBuilder *builder) {
  for (SnapshotBuffer buffer = 0; buffer < SNAPSHOT_BUFFER_COUNT; buffer++) {
    bytes_free(&builder->buffers[buffer]);
  }
}

static ProtobufCBinaryData data_of(const Bytes *bytes) {
  return (ProtobufCBinaryData){bytes->size, bytes->data};
}

void snapshot_builder_set_departures(SnapshotBuilder *builder, const Baselines *baselines,
                                     const uint32_t *handles, uint32_t count) {
  Bytes *left = &builder->buffers[SNAPSHOT_BUFFER_LEFT];
  Bytes *removed = &builder->buffers[SNAPSHOT_BUFFER_REMOVED];
  left->size = removed->size = 0;
  for (uint32_t i = 0; i < count; i++) {
    bytes_append(baselines->bodies[handles[i]].status == VIEW_STATUS_LEFT ? left : removed,
                 &handles[i], sizeof *handles);
  }
  builder->snapshot.left = (uint32_t *)left->data;
  builder->snapshot.n_left = left->size / sizeof *handles;
  builder->snapshot.removed = (uint32_t *)removed->data;
  builder->snapshot.n_removed = removed->size / sizeof *handles;
}

// Sorts the chosen bodies by handle, by setting a bit for each and scanning the bits.
static SnapshotBody *sort_by_handle(SnapshotBuilder *builder, const Baselines *baselines,
                                    const uint64_t *ranks, uint32_t count) {
  size_t words = baselines->handle_end / 64 + 1;
  uint64_t *marks =
      bytes_extend_zeroed(&builder->buffers[SNAPSHOT_BUFFER_MARKS], words * sizeof *marks);
  for (uint32_t i = 0; i < count; i++) {
    marks[(uint32_t)ranks[i] / 64] |= 1ULL << ranks[i] % 64;
  }
  SnapshotBody *bodies = (SnapshotBody *)bytes_extend(&builder->buffers[SNAPSHOT_BUFFER_ITEMS],
                                                      count * sizeof *bodies);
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
static uint32_t write_rows(SnapshotBuilder *builder, SnapshotScale scale,
                           const Baselines *baselines, bool has_baseline) {
  const SnapshotBody *entry = (const SnapshotBody *)builder->buffers[SNAPSHOT_BUFFER_ITEMS].data;
  const SnapshotBody *end = entry + builder->buffers[SNAPSHOT_BUFFER_ITEMS].size / sizeof *entry;
  const QuantizedState anchor = {
      .position = {builder->anchor[0], builder->anchor[1], builder->anchor[2]}};
  size_t most = (size_t)(end - entry);
  builder->buffers[SNAPSHOT_BUFFER_HEADS].size = builder->buffers[SNAPSHOT_BUFFER_BOOSTS].size =
      builder->buffers[SNAPSHOT_BUFFER_STATES].size = 0;
  uint32_t *heads = (uint32_t *)bytes_extend(&builder->buffers[SNAPSHOT_BUFFER_HEADS],
                                             most * HEAD_COLUMNS * sizeof *heads);
  uint32_t *states = (uint32_t *)bytes_extend(&builder->buffers[SNAPSHOT_BUFFER_STATES],
                                              most * STATE_COLUMNS * sizeof *states);
  uint8_t *boosts = bytes_extend(&builder->buffers[SNAPSHOT_BUFFER_BOOSTS], most);
  uint32_t least_age = has_baseline ? builder->snapshot.least_age : 0;
  uint32_t count = 0;
  for (uint32_t next_handle = 0; entry < end; entry++) {
    if (entry->has_baseline != has_baseline) {
      continue;
    }
    const BodyBaseline *body = &baselines->bodies[entry->handle];
    uint32_t age = has_baseline ? (uint32_t)(builder->snapshot.tick - body->baseline_tick) : 0;
    uint32_t *head = heads + (size_t)count * HEAD_COLUMNS;
    head[HEAD_HANDLE] = entry->handle - next_handle;
    head[HEAD_AGE] = age - least_age;
    head[HEAD_WHEELS] = entry->has_wheels ? packed_body_wheel_count(entry->packed) : 0;
    boosts[count] = delta_row_boost(age, least_age);
    delta_rows_write_state(scale, has_baseline ? &body->baseline : &anchor, age, &entry->state,
                           states + (size_t)count * STATE_COLUMNS);
    if (entry->has_wheels) {
      delta_rows_write_wheels(entry->packed, &builder->buffers[SNAPSHOT_BUFFER_WHEEL_ROWS]);
    }
    if (!has_baseline) {
      bytes_append(&builder->buffers[SNAPSHOT_BUFFER_IDS], &body->id, sizeof body->id);
      bytes_append(&builder->buffers[SNAPSHOT_BUFFER_LOOKS], &entry->packed->look,
                   sizeof entry->packed->look);
    }
    next_handle = entry->handle + 1;
    count++;
  }
  Bytes *blocks =
      &builder->buffers[has_baseline ? SNAPSHOT_BUFFER_UPDATES : SNAPSHOT_BUFFER_ARRIVALS];
  block_write((Block){heads, count, HEAD_COLUMNS, NULL, NULL},
              &builder->buffers[SNAPSHOT_BUFFER_SCRATCH], blocks,
              has_baseline ? builder->column_bits : NULL);
  block_write((Block){states, count, STATE_COLUMNS, boosts, state_slopes},
              &builder->buffers[SNAPSHOT_BUFFER_SCRATCH], blocks,
              has_baseline ? builder->column_bits + HEAD_COLUMNS : NULL);
  return count;
}

static void write_arrivals(SnapshotBuilder *builder, SnapshotScale scale,
                           const Baselines *baselines) {
  Pb(Arrivals) *arrivals = &builder->arrivals;
  *arrivals = (Pb(Arrivals))PB(ARRIVALS__INIT);
  arrivals->n_bodies = arrivals->n_looks = write_rows(builder, scale, baselines, false);
  arrivals->bodies = (uint64_t *)builder->buffers[SNAPSHOT_BUFFER_IDS].data;
  arrivals->looks = (uint32_t *)builder->buffers[SNAPSHOT_BUFFER_LOOKS].data;
  arrivals->n_anchor = COUNT_OF(builder->anchor);
  arrivals->anchor = builder->anchor;
  arrivals->states = data_of(&builder->buffers[SNAPSHOT_BUFFER_ARRIVALS]);
  builder->snapshot.arrivals = arrivals->n_bodies > 0 ? arrivals : NULL;
}

void snapshot_builder_set_bodies(SnapshotBuilder *builder, const Interest *interest,
                                 const FrameWorld *world, const Baselines *baselines,
                                 const ChangedBody *changes, const uint64_t *ranks,
                                 uint32_t count) {
  for (SnapshotBuffer buffer = 0; buffer < SNAPSHOT_BUFFER_LEFT; buffer++) {
    builder->buffers[buffer].size = 0;
  }
  memset(builder->column_bits, 0, sizeof builder->column_bits);
  Pb(Snapshot) *snapshot = &builder->snapshot;
  uint64_t newest_baseline_tick = 0;
  SnapshotBody *bodies = sort_by_handle(builder, baselines, ranks, count);
  for (SnapshotBody *entry = bodies; entry < bodies + count; entry++) {
    const BodyBaseline *body = &baselines->bodies[entry->handle];
    entry->packed = &world->packed_bodies[changes[entry->handle].packed_index];
    entry->has_wheels = changes[entry->handle].has_wheels;
    entry->has_baseline = baselines_has_baseline(baselines, body, world->tick);
    entry->digest = interest_digest_state(interest->scale, entry->packed, entry->has_wheels);
    entry->state = entry->packed->state;
    entry->state.position =
        snapshot_quantize_position(interest->scale, entry->packed->state.position);
    if (!entry->has_baseline) {
      memcpy(builder->anchor, &entry->state.position, sizeof builder->anchor);
    } else if (body->baseline_tick > newest_baseline_tick) {
      newest_baseline_tick = body->baseline_tick;
    }
  }
  snapshot->least_age = (uint32_t)(world->tick - newest_baseline_tick);
  snapshot->update_count = write_rows(builder, interest->scale, baselines, true);
  snapshot->least_age = snapshot->update_count > 0 ? snapshot->least_age : 0;
  snapshot->updates = data_of(&builder->buffers[SNAPSHOT_BUFFER_UPDATES]);
  write_arrivals(builder, interest->scale, baselines);
  const Bytes *wheels = &builder->buffers[SNAPSHOT_BUFFER_WHEEL_ROWS];
  uint32_t wheel_count = (uint32_t)(wheels->size / sizeof(uint32_t) / WHEEL_COLUMNS);
  block_write((Block){(const uint32_t *)wheels->data, wheel_count, WHEEL_COLUMNS, NULL, NULL},
              &builder->buffers[SNAPSHOT_BUFFER_SCRATCH], &builder->buffers[SNAPSHOT_BUFFER_WHEELS],
              NULL);
  snapshot->wheels = data_of(&builder->buffers[SNAPSHOT_BUFFER_WHEELS]);
}

void snapshot_builder_commit(const SnapshotBuilder *builder, Baselines *baselines,
                             uint64_t now_ns) {
  const Pb(Snapshot) *snapshot = &builder->snapshot;
  const SnapshotBody *bodies = (const SnapshotBody *)builder->buffers[SNAPSHOT_BUFFER_ITEMS].data;
  size_t count = builder->buffers[SNAPSHOT_BUFFER_ITEMS].size / sizeof *bodies;
  baselines_begin_packet(baselines, snapshot->tick,
                         (uint32_t)(count + snapshot->n_left + snapshot->n_removed), now_ns);
  for (size_t i = 0; i < count; i++) {
    baselines_record_state(baselines, bodies[i].handle, &bodies[i].state, bodies[i].digest);
  }
  for (size_t i = 0; i < snapshot->n_left; i++) {
    baselines_record_departure(baselines, snapshot->left[i]);
  }
  for (size_t i = 0; i < snapshot->n_removed; i++) {
    baselines_record_departure(baselines, snapshot->removed[i]);
  }
  baselines_end_packet(baselines);
}
