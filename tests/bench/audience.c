#include "tests/bench/audience.h"

#include <stdlib.h>

#include "api/grant.h"
#include "stream/subscription.h"

enum { ACK_MS = 100, RATE = 30, RANGE = 150, POSITION_STEPS = 512, REMEMBERED_TICKS = 128 };
enum {
  ROW_COLUMNS = HEAD_COLUMNS + STATE_COLUMNS,
  VELOCITIES = HEAD_COLUMNS + STATE_VELOCITY,
  POSITION = HEAD_COLUMNS + STATE_POSITION,
  ORIENTATION = HEAD_COLUMNS + STATE_ORIENTATION
};

typedef struct Viewer {
  Subscription subscription;
  uint64_t sequences[REMEMBERED_TICKS]; // the last that had been sent, by tick
} Viewer;

struct Audience {
  Viewer *viewers;
  uint32_t count;
  Desk desk;
  Grid grid;
  bool counts;

  uint64_t column_bits[ROW_COLUMNS];
  uint64_t wheel_bits;
  uint64_t updates;
  uint64_t snapshots;
  uint64_t in_view;
  uint64_t frames;
  uint64_t grid_ns;
  uint64_t snapshot_ns;
};

Audience *audience_create(const Stage *stage, uint32_t players) {
  Audience *audience = memory_zeroed(1, sizeof *audience);
  audience->viewers = memory_zeroed(players, sizeof *audience->viewers);
  for (; audience->count < players; audience->count++) {
    subscription_set(
        &audience->viewers[audience->count].subscription,
        &(StreamSettings){.number = 1,
                          .world = stage->world->id,
                          .place = stage->world->place,
                          .scale = {POSITION_STEPS, stage->sim->config.tick_rate},
                          .rate = RATE,
                          .bits_per_second = DEFAULT_BUDGET_BITS,
                          .follow = stage->ids[(uint64_t)audience->count * stage->count / players],
                          .range = RANGE});
  }
  return audience;
}

static void count_message(void *user, const Pb(ServerMessage) * message, size_t size) {
  (void)size;
  Audience *audience = user;
  for (size_t i = 0; audience->counts && i < ROW_COLUMNS; i++) {
    audience->column_bits[i] += audience->desk.draft.column_bits[i];
  }
  audience->updates += audience->counts ? message->snapshot->update_count : 0;
  audience->wheel_bits += audience->counts ? 8 * message->snapshot->wheels.len : 0;
}

void audience_watch(Audience *audience, const Frame *frame, bool counts) {
  const StreamSettings *settings = &audience->viewers->subscription.settings;
  const Section *section = &frame->sections[settings->place];
  uint64_t tick = section->tick;
  uint64_t acked_tick = tick - ACK_MS * settings->scale.tick_rate / 1000;
  Outlet outlet = {.by_datagram = true, .send = count_message, .user = audience};
  audience->counts = counts;
  uint64_t start_ns = clock_now_ns();
  grid_build(&audience->grid, section);
  uint64_t built_ns = clock_now_ns();
  for (Viewer *viewer = audience->viewers; viewer < audience->viewers + audience->count; viewer++) {
    Subscription *subscription = &viewer->subscription;
    ledger_acknowledge(&subscription->ledger, viewer->sequences[acked_tick % REMEMBERED_TICKS], 0);
    if (subscription_meet(subscription, frame, true) != NULL &&
        subscription_send(subscription, section, &audience->grid, &outlet,
                          tick * NS_PER_SECOND / settings->scale.tick_rate, &audience->desk)) {
      audience->snapshots += counts;
      audience->in_view += counts ? subscription->ledger.handles.count : 0;
    }
    viewer->sequences[tick % REMEMBERED_TICKS] = subscription->ledger.sequence;
  }
  audience->frames += counts;
  audience->grid_ns += counts ? built_ns - start_ns : 0;
  audience->snapshot_ns += counts ? clock_now_ns() - built_ns : 0;
}

static double bits_each(const Audience *audience, uint32_t first_column, uint32_t end_column) {
  uint64_t bits = 0;
  for (uint32_t column = first_column; column < end_column; column++) {
    bits += audience->column_bits[column];
  }
  return (double)bits / (double)audience->updates;
}

void audience_print(const Audience *audience) {
  double snapshots = (double)audience->snapshots;
  double naming = bits_each(audience, HEAD_HANDLE, HEAD_WHEELS);
  printf(
      "stream  %.0f bodies in view, %.0f in a snapshot of %.1f us; %.2f ms a tick for the grid\n",
      (double)audience->in_view / snapshots, (double)audience->updates / snapshots,
      (double)audience->snapshot_ns / snapshots / 1000,
      (double)audience->grid_ns / (double)audience->frames / NS_PER_MS);
  printf("bits    %.1f a body: handle and age %.1f, position %.1f, orientation %.1f, velocities "
         "%.1f, steering and flags %.1f; and %.1f of wheels\n",
         bits_each(audience, 0, ROW_COLUMNS), naming, bits_each(audience, POSITION, ORIENTATION),
         bits_each(audience, ORIENTATION, ROW_COLUMNS), bits_each(audience, VELOCITIES, POSITION),
         bits_each(audience, HEAD_WHEELS, VELOCITIES),
         (double)audience->wheel_bits / (double)audience->updates);
}

void audience_destroy(Audience *audience) {
  if (audience == NULL) {
    return;
  }
  for (uint32_t i = 0; i < audience->count; i++) {
    subscription_free(&audience->viewers[i].subscription);
  }
  desk_free(&audience->desk);
  grid_free(&audience->grid);
  free(audience->viewers);
  free(audience);
}
