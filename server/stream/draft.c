#include "stream/draft.h"

#include "stream/block.h"

typedef struct Item {
  uint32_t handle;
  const Pose *pose;
  bool has_wheels;
  bool has_base;
  uint64_t digest;
  Bearing bearing;
} Item;

void draft_free(Draft *draft) {
  for (DraftPart part = 0; part < PART_COUNT; part++) {
    bytes_free(&draft->parts[part]);
  }
}

static ProtobufCBinaryData data_of(const Bytes *bytes) {
  return (ProtobufCBinaryData){bytes->size, bytes->data};
}

void draft_set_departures(Draft *draft, const Ledger *ledger, const uint32_t *handles,
                          uint32_t count) {
  Bytes *left = &draft->parts[PART_LEFT];
  Bytes *removed = &draft->parts[PART_REMOVED];
  left->size = removed->size = 0;
  for (uint32_t i = 0; i < count; i++) {
    bytes_append(ledger->known[handles[i]].presence == PRESENCE_LEFT ? left : removed, &handles[i],
                 sizeof *handles);
  }
  draft->snapshot.left = (uint32_t *)left->data;
  draft->snapshot.n_left = left->size / sizeof *handles;
  draft->snapshot.removed = (uint32_t *)removed->data;
  draft->snapshot.n_removed = removed->size / sizeof *handles;
}

// Sorts the bodies by handle, by marking each and reading the marks off.
static Item *list_items(Draft *draft, const Ledger *ledger, const uint64_t *ranks, uint32_t count) {
  size_t words = ledger->handle_end / 64 + 1;
  uint64_t *marks = bytes_extend_zeroed(&draft->parts[PART_MARKS], words * sizeof *marks);
  for (uint32_t i = 0; i < count; i++) {
    marks[(uint32_t)ranks[i] / 64] |= 1ULL << ranks[i] % 64;
  }
  Item *items = (Item *)bytes_extend(&draft->parts[PART_ITEMS], count * sizeof *items);
  Item *next = items;
  for (uint32_t word = 0; word < words; word++) {
    for (uint64_t left = marks[word]; left != 0; left &= left - 1) {
      (next++)->handle = 64 * word + (uint32_t)__builtin_ctzll(left);
    }
  }
  return items;
}

// Writes the rows of the items that have a base, or of those that have none. Returns their count.
static uint32_t write_rows(Draft *draft, Scale scale, const Ledger *ledger, bool has_base) {
  const Item *item = (const Item *)draft->parts[PART_ITEMS].data;
  const Item *end = item + draft->parts[PART_ITEMS].size / sizeof *item;
  const Bearing anchor = {.position = {draft->anchor[0], draft->anchor[1], draft->anchor[2]}};
  size_t most = (size_t)(end - item);
  draft->parts[PART_HEADS].size = draft->parts[PART_BOOSTS].size = draft->parts[PART_STATES].size =
      0;
  uint32_t *heads =
      (uint32_t *)bytes_extend(&draft->parts[PART_HEADS], most * HEAD_COLUMNS * sizeof *heads);
  uint32_t *states =
      (uint32_t *)bytes_extend(&draft->parts[PART_STATES], most * STATE_COLUMNS * sizeof *states);
  uint8_t *boosts = bytes_extend(&draft->parts[PART_BOOSTS], most);
  uint32_t least_age = has_base ? draft->snapshot.least_age : 0;
  uint32_t count = 0;
  for (uint32_t next_handle = 0; item < end; item++) {
    if (item->has_base != has_base) {
      continue;
    }
    const Known *known = &ledger->known[item->handle];
    uint32_t age = has_base ? (uint32_t)(draft->snapshot.tick - known->base_tick) : 0;
    uint32_t *head = heads + (size_t)count * HEAD_COLUMNS;
    head[HEAD_HANDLE] = item->handle - next_handle;
    head[HEAD_AGE] = age - least_age;
    head[HEAD_WHEELS] = item->has_wheels ? pose_wheel_count(item->pose) : 0;
    boosts[count] = row_boost(age, least_age);
    row_write(scale, has_base ? &known->base : &anchor, age, &item->bearing,
              states + (size_t)count * STATE_COLUMNS);
    if (item->has_wheels) {
      row_write_wheels(item->pose, &draft->parts[PART_WHEEL_ROWS]);
    }
    if (!has_base) {
      bytes_append(&draft->parts[PART_IDS], &known->id, sizeof known->id);
      bytes_append(&draft->parts[PART_LOOKS], &item->pose->look, sizeof item->pose->look);
    }
    next_handle = item->handle + 1;
    count++;
  }
  Bytes *blocks = &draft->parts[has_base ? PART_UPDATES : PART_ARRIVALS];
  block_write((Block){heads, count, HEAD_COLUMNS, NULL, NULL}, &draft->parts[PART_SCRATCH], blocks,
              has_base ? draft->column_bits : NULL);
  block_write((Block){states, count, STATE_COLUMNS, boosts, state_slopes},
              &draft->parts[PART_SCRATCH], blocks,
              has_base ? draft->column_bits + HEAD_COLUMNS : NULL);
  return count;
}

static void write_arrivals(Draft *draft, Scale scale, const Ledger *ledger) {
  Pb(Arrivals) *arrivals = &draft->arrivals;
  *arrivals = (Pb(Arrivals))PB(ARRIVALS__INIT);
  arrivals->n_bodies = arrivals->n_looks = write_rows(draft, scale, ledger, false);
  arrivals->bodies = (uint64_t *)draft->parts[PART_IDS].data;
  arrivals->looks = (uint32_t *)draft->parts[PART_LOOKS].data;
  arrivals->n_anchor = COUNT_OF(draft->anchor);
  arrivals->anchor = draft->anchor;
  arrivals->states = data_of(&draft->parts[PART_ARRIVALS]);
  draft->snapshot.arrivals = arrivals->n_bodies > 0 ? arrivals : NULL;
}

void draft_set_bodies(Draft *draft, const Interest *interest, const Section *section,
                      const Ledger *ledger, const Change *changes, const uint64_t *ranks,
                      uint32_t count) {
  for (DraftPart part = 0; part < PART_LEFT; part++) {
    draft->parts[part].size = 0;
  }
  memset(draft->column_bits, 0, sizeof draft->column_bits);
  Pb(Snapshot) *snapshot = &draft->snapshot;
  uint64_t newest_base = 0;
  Item *items = list_items(draft, ledger, ranks, count);
  for (Item *item = items; item < items + count; item++) {
    const Known *known = &ledger->known[item->handle];
    item->pose = &section->poses[changes[item->handle].pose];
    item->has_wheels = changes[item->handle].has_wheels;
    item->has_base = ledger_has_base(ledger, known, section->tick);
    item->digest = interest_digest(interest->scale, item->pose, item->has_wheels);
    item->bearing = item->pose->bearing;
    item->bearing.position = scale_position(interest->scale, item->pose->bearing.position);
    if (!item->has_base) {
      memcpy(draft->anchor, &item->bearing.position, sizeof draft->anchor);
    } else if (known->base_tick > newest_base) {
      newest_base = known->base_tick;
    }
  }
  snapshot->least_age = (uint32_t)(section->tick - newest_base);
  snapshot->update_count = write_rows(draft, interest->scale, ledger, true);
  snapshot->least_age = snapshot->update_count > 0 ? snapshot->least_age : 0;
  snapshot->updates = data_of(&draft->parts[PART_UPDATES]);
  write_arrivals(draft, interest->scale, ledger);
  const Bytes *wheels = &draft->parts[PART_WHEEL_ROWS];
  uint32_t wheel_count = (uint32_t)(wheels->size / sizeof(uint32_t) / WHEEL_COLUMNS);
  block_write((Block){(const uint32_t *)wheels->data, wheel_count, WHEEL_COLUMNS, NULL, NULL},
              &draft->parts[PART_SCRATCH], &draft->parts[PART_WHEELS], NULL);
  snapshot->wheels = data_of(&draft->parts[PART_WHEELS]);
}

void draft_commit(const Draft *draft, Ledger *ledger, uint64_t now_ns) {
  const Pb(Snapshot) *snapshot = &draft->snapshot;
  const Item *items = (const Item *)draft->parts[PART_ITEMS].data;
  size_t count = draft->parts[PART_ITEMS].size / sizeof *items;
  ledger_begin(ledger, snapshot->tick, (uint32_t)(count + snapshot->n_left + snapshot->n_removed),
               now_ns);
  for (size_t i = 0; i < count; i++) {
    ledger_note_state(ledger, items[i].handle, &items[i].bearing, items[i].digest);
  }
  for (size_t i = 0; i < snapshot->n_left; i++) {
    ledger_note_departure(ledger, snapshot->left[i]);
  }
  for (size_t i = 0; i < snapshot->n_removed; i++) {
    ledger_note_departure(ledger, snapshot->removed[i]);
  }
  ledger_finish(ledger);
}
