#include "clients/c/core/replication/mirror.h"

#include <stdlib.h>

#include "clients/c/core/protocol_error.h"
#include "jounce.h"

enum { ACK_BITS = 32 };

void mirror_init(WorldMirror *mirror, SnapshotScale scale, uint32_t history, uint32_t max_bodies) {
  *mirror = (WorldMirror){.scale = scale, .ring_size = 2, .max_bodies = max_bodies};
  while (mirror->ring_size < history && mirror->ring_size < MIRROR_MAX_STATES) {
    mirror->ring_size *= 2;
  }
}

void mirror_deinit(WorldMirror *mirror) {
  for (uint32_t index = 0; index < mirror_count(mirror); index++) {
    free(mirror_body(mirror, index)->memory);
  }
  array_free(&mirror->bodies);
  array_free(&mirror->changes);
  array_free(&mirror->heads);
  array_free(&mirror->residuals);
  array_free(&mirror->wheels);
  array_free(&mirror->boosts);
  array_free(&mirror->updated);
  array_free(&mirror->vehicles);
  block_reader_free(&mirror->reader);
  hash_map_free(&mirror->by_handle);
  hash_map_free(&mirror->by_id);
  *mirror = (WorldMirror){0};
}

static MirrorBody *look_up(const WorldMirror *mirror, const HashMap *table, uint64_t key) {
  uint32_t index = hash_map_get(table, key);
  return index != HASH_MAP_NONE ? mirror_body(mirror, index) : NULL;
}

const MirrorBody *mirror_find(const WorldMirror *mirror, uint64_t id) {
  return look_up(mirror, &mirror->by_id, id);
}

static void note_change(WorldMirror *mirror, uint32_t kind, const MirrorBody *body) {
  array_push(&mirror->changes, (MirrorChange){kind, body->look, body->id});
}

static void index_body(WorldMirror *mirror, const MirrorBody *body) {
  uint32_t index = (uint32_t)(body - mirror_body(mirror, 0));
  hash_map_put(&mirror->by_handle, body->handle + 1ULL, index);
  hash_map_put(&mirror->by_id, body->id, index);
}

static void drop_body(WorldMirror *mirror, MirrorBody *body, uint32_t kind) {
  if (body == NULL) {
    return;
  }
  note_change(mirror, kind, body);
  MirrorBody gone = *body;
  *body = *mirror_body(mirror, mirror_count(mirror) - 1);
  index_body(mirror, body);
  mirror->bodies.count--;
  hash_map_remove(&mirror->by_handle, gone.handle + 1ULL);
  hash_map_remove(&mirror->by_id, gone.id);
  free(gone.memory);
}

static void drop_handles(WorldMirror *mirror, const uint32_t *handles, size_t count,
                         uint32_t kind) {
  for (size_t i = 0; i < count; i++) {
    drop_body(mirror, look_up(mirror, &mirror->by_handle, handles[i] + 1ULL), kind);
  }
}

// The two blocks of `updates` or of `arrivals`, decoded, with absolute handles and ages.
typedef struct SnapshotRows {
  MirrorHeadRow *heads;
  MirrorResidualRow *residuals;
} SnapshotRows;

static bool read_rows(WorldMirror *mirror, ProtobufCBinaryData packed, uint32_t count,
                      uint32_t least_age, SnapshotRows *rows, Status *status) {
  block_reader_open(&mirror->reader, packed.data, packed.len);
  rows->heads = array_resize(&mirror->heads, count);
  rows->residuals = array_resize(&mirror->residuals, count);
  uint8_t *boosts = array_resize(&mirror->boosts, count);
  if (!block_read(&mirror->reader, (Block){.rows = count, .columns = HEAD_COLUMNS}, *rows->heads)) {
    return protocol_error(status, "a block of a snapshot is cut short, or has too long a number");
  }
  uint64_t next_handle = 0;
  for (uint32_t row = 0; row < count; row++) {
    uint32_t *head = rows->heads[row];
    uint64_t handle = next_handle + head[HEAD_HANDLE];
    uint64_t age = (uint64_t)least_age + head[HEAD_AGE];
    if (handle > UINT32_MAX || age > UINT32_MAX || head[HEAD_WHEELS] > MAX_WHEELS) {
      return protocol_error(status, "a row has an impossible handle, age or count of wheels");
    }
    head[HEAD_HANDLE] = (uint32_t)handle;
    head[HEAD_AGE] = (uint32_t)age;
    boosts[row] = delta_row_boost(head[HEAD_AGE], least_age);
    next_handle = handle + 1;
  }
  return block_read(&mirror->reader, (Block){NULL, count, STATE_COLUMNS, boosts, state_slopes},
                    *rows->residuals) ||
         protocol_error(status, "a block of a snapshot is cut short, or has too long a number");
}

// Returns the ring entry for a body's state at the mirror's tick, with all but the decoded columns
// set.
static inline MirrorState *begin_state(WorldMirror *mirror, MirrorBody *body,
                                       uint32_t wheel_count) {
  if (body->state_count == 0 || body->tick != mirror->tick) {
    body->newest++;
    body->state_count += body->state_count < mirror->ring_size;
  }
  MirrorState *state = mirror_state(mirror, body, 0);
  state->tick = body->tick = mirror->tick;
  state->gap = mirror->gap;
  state->compressions = 0;
  state->wheel_count = (uint8_t)wheel_count;
  if (wheel_count > 0) {
    array_push(&mirror->vehicles, (MirrorVehicle){body->handle, wheel_count});
  }
  return state;
}

static bool is_baseline(const WorldMirror *mirror, const MirrorBody *body, uint64_t tick) {
  return body->baseline_back < body->state_count &&
         mirror_state(mirror, body, body->baseline_back)->tick == tick;
}

// Acknowledgements take about as long each time, so the baseline is usually as far back as the last
// one was.
static const MirrorState *find_baseline(const WorldMirror *mirror, MirrorBody *body,
                                        uint64_t tick) {
  for (uint32_t back = 0; !is_baseline(mirror, body, tick); back++) {
    if (back == body->state_count) {
      return NULL;
    }
    body->baseline_back = back;
  }
  return mirror_state(mirror, body, body->baseline_back);
}

// The game's frame has emptied the caches, so every state that the rows need is prefetched at once.
static MirrorBody **find_updated(WorldMirror *mirror, const SnapshotRows *rows, uint32_t count) {
  MirrorBody **bodies = array_resize(&mirror->updated, count);
  for (uint32_t row = 0; row < count; row++) {
    MirrorBody *body = look_up(mirror, &mirror->by_handle, rows->heads[row][HEAD_HANDLE] + 1ULL);
    if ((bodies[row] = body) != NULL) {
      __builtin_prefetch(mirror_state(mirror, body, body->baseline_back));
      __builtin_prefetch(mirror_state(mirror, body, UINT32_MAX), 1);
    }
  }
  return bodies;
}

static bool apply_updates(WorldMirror *mirror, const Pb(Snapshot) * snapshot, Status *status) {
  SnapshotRows rows;
  if (snapshot->update_count > mirror_count(mirror)) {
    return protocol_error(status, "a snapshot updates more bodies than have arrived");
  }
  if (!read_rows(mirror, snapshot->updates, snapshot->update_count, snapshot->least_age, &rows,
                 status)) {
    return false;
  }
  MirrorBody **bodies = find_updated(mirror, &rows, snapshot->update_count);
  for (uint32_t row = 0; row < snapshot->update_count; row++) {
    const uint32_t *head = rows.heads[row];
    MirrorBody *body = bodies[row];
    const MirrorState *baseline =
        body != NULL ? find_baseline(mirror, body, snapshot->tick - head[HEAD_AGE]) : NULL;
    if (baseline == NULL) {
      return protocol_error(status, "a snapshot builds on a state that has not arrived");
    }
    if (!mirror_state_decode(mirror->scale, baseline, head[HEAD_AGE], rows.residuals[row],
                             begin_state(mirror, body, head[HEAD_WHEELS]))) {
      return protocol_error(status, "a body's state is out of range");
    }
  }
  return true;
}

// The message that freed a handle may have been lost, so the handle or the id may still be in use.
static MirrorBody *add_body(WorldMirror *mirror, uint32_t handle, uint64_t id, uint32_t look) {
  MirrorBody *body = look_up(mirror, &mirror->by_handle, handle + 1ULL);
  if (body != NULL && body->id == id) {
    if (body->look != look) {
      body->look = look;
      note_change(mirror, JOUNCE_EVENT_BODY_CHANGED, body);
    }
    return body;
  }
  drop_body(mirror, body, JOUNCE_EVENT_BODY_LEFT);
  drop_body(mirror, look_up(mirror, &mirror->by_id, id), JOUNCE_EVENT_BODY_LEFT);
  array_push(&mirror->bodies, (MirrorBody){0});
  body = mirror_body(mirror, mirror_count(mirror) - 1);
  uint8_t *memory = memory_resize(NULL, mirror->ring_size + 1, sizeof(MirrorState));
  *body = (MirrorBody){.id = id,
                       .handle = handle,
                       .look = look,
                       .states = (MirrorState *)(memory + -(uintptr_t)memory % sizeof(MirrorState)),
                       .memory = memory};
  index_body(mirror, body);
  note_change(mirror, JOUNCE_EVENT_BODY_ENTERED, body);
  return body;
}

static bool apply_arrivals(WorldMirror *mirror, const Pb(Arrivals) * arrivals, Status *status) {
  if (arrivals == NULL || arrivals->n_bodies == 0) {
    return true;
  }
  if (arrivals->n_looks != arrivals->n_bodies || arrivals->n_anchor != 3 ||
      arrivals->n_bodies > mirror->max_bodies) {
    return protocol_error(status, "a snapshot's arrivals do not fit together");
  }
  SnapshotRows rows;
  if (!read_rows(mirror, arrivals->states, (uint32_t)arrivals->n_bodies, 0, &rows, status)) {
    return false;
  }
  const int32_t *anchor = arrivals->anchor;
  const MirrorState baseline = {.position = {anchor[0], anchor[1], anchor[2]}};
  for (size_t row = 0; row < arrivals->n_bodies; row++) {
    const uint32_t *head = rows.heads[row];
    if (arrivals->bodies[row] == 0) {
      return protocol_error(status, "a body's id is 0");
    }
    MirrorBody *body =
        add_body(mirror, head[HEAD_HANDLE], arrivals->bodies[row], arrivals->looks[row]);
    if (!mirror_state_decode(mirror->scale, &baseline, 0, rows.residuals[row],
                             begin_state(mirror, body, head[HEAD_WHEELS]))) {
      return protocol_error(status, "a body's state is out of range");
    }
    if (mirror_count(mirror) > mirror->max_bodies) {
      return protocol_error(status, "a view has more bodies than the server can");
    }
  }
  return true;
}

static bool apply_wheels(WorldMirror *mirror, ProtobufCBinaryData packed, Status *status) {
  const MirrorVehicle *vehicles = mirror->vehicles.items;
  size_t count = mirror->vehicles.count;
  uint32_t total = 0;
  for (size_t i = 0; i < count; i++) {
    total += vehicles[i].wheel_count;
  }
  block_reader_open(&mirror->reader, packed.data, packed.len);
  MirrorWheelRow *row = array_resize(&mirror->wheels, total);
  if (!block_read(&mirror->reader, (Block){.rows = total, .columns = WHEEL_COLUMNS}, *row)) {
    return protocol_error(status, "a snapshot's wheels are cut short");
  }
  for (size_t i = 0; i < count; row += vehicles[i++].wheel_count) {
    const MirrorBody *body = look_up(mirror, &mirror->by_handle, vehicles[i].handle + 1ULL);
    for (uint32_t wheel = 0; body != NULL && wheel < vehicles[i].wheel_count; wheel++) {
      MirrorState *state = mirror_state(mirror, body, 0);
      state->compressions |= (row[wheel][0] & 0xfU) << 4 * wheel;
      state->slips[wheel] = (int8_t)zigzag_decode(row[wheel][1]);
    }
  }
  return true;
}

static void note_sequence(WorldMirror *mirror, uint64_t sequence) {
  uint64_t ahead = sequence - mirror->sequence;
  mirror->missing =
      ahead > ACK_BITS
          ? UINT32_MAX
          : (uint32_t)((uint64_t)mirror->missing << ahead | ((1ULL << (ahead - 1)) - 1));
  mirror->sequence = sequence;
}

bool mirror_apply(WorldMirror *mirror, const Pb(Snapshot) * snapshot, Status *status) {
  if (!mirror_is_behind(mirror, snapshot)) {
    return true;
  }
  if (snapshot->tick >= TICK_LIMIT || snapshot->tick < mirror->tick) {
    return protocol_error(status, "a snapshot has an impossible tick");
  }
  note_sequence(mirror, snapshot->sequence);
  if (snapshot->tick != mirror->tick) {
    mirror->gap = (uint8_t)fmin((double)(snapshot->tick - mirror->tick), UINT8_MAX);
    mirror->tick = snapshot->tick;
  }
  mirror->vehicles.count = 0;
  drop_handles(mirror, snapshot->left, snapshot->n_left, JOUNCE_EVENT_BODY_LEFT);
  drop_handles(mirror, snapshot->removed, snapshot->n_removed, JOUNCE_EVENT_BODY_REMOVED);
  return apply_updates(mirror, snapshot, status) &&
         apply_arrivals(mirror, snapshot->arrivals, status) &&
         apply_wheels(mirror, snapshot->wheels, status);
}
