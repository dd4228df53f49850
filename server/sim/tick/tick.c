// One tick of any set of worlds, and the host's bookkeeping after it.
#include "server/sim/tick/tick.h"

#include <inttypes.h>

#include "platform/clock.h"
#include "platform/log.h"
#include "server/sim/field.h"
#include "server/sim/tick/cost.h"
#include "server/sim/tick/reports.h"
#include "server/sim/tick/step.h"
#include "server/sim/trigger.h"

static const uint64_t drop_log_interval_ns = 10 * NS_PER_SECOND;

static Frame *find_free_frame(Sim *sim) {
  for (uint32_t slot = 0; slot < GPU_RING_SLOTS; slot++) {
    if (!atomic_load(&sim->frames[slot].held)) {
      return &sim->frames[slot];
    }
  }
  return NULL;
}

static void log_drop(World *world, const char *message) {
  uint64_t now_ns = clock_now_ns();
  if (world->drop_logged_ns == 0 || now_ns - world->drop_logged_ns >= drop_log_interval_ns) {
    world->drop_logged_ns = now_ns;
    log_error("world \"%s\": %s", world->name, message);
  }
}

static void report_shortfall(Sim *sim, World *world) {
  const Shortfall *shortfall = &world->shortfall;
  // If the world stood still, each of its bodies counts as a dropped pair.
  uint64_t count = shortfall->stood_still ? world->body_count : shortfall->dropped_pairs;
  world->dropped_pairs += count;
  sim->dropped_pairs += count;
  char message[320];
  snprintf(message, sizeof message, "%s, since a tick needed more than %s",
           shortfall->stood_still ? "nothing moved" : "bodies in crowded places did not collide",
           shortfall->limit);
  log_drop(world, message);
  if (sim->listener.dropped_pairs != NULL) {
    sim->listener.dropped_pairs(sim->listener.user, world, count, message);
  }
}

// None of the world's crossings is reported, since which ones came first is not repeatable.
static void drop_crossings(Sim *sim, World *world) {
  Report *reports = (Report *)sim->reports.data;
  size_t kept = 0;
  for (size_t i = 0; i < sim->reports.size / sizeof(Report); i++) {
    if (reports[i].world != world->index ||
        (reports[i].kind != REPORT_ENTERED && reports[i].kind != REPORT_LEFT)) {
      reports[kept++] = reports[i];
    }
  }
  sim->reports.size = kept * sizeof(Report);
  char message[160];
  snprintf(message, sizeof message,
           "no crossing was reported, since a tick had more than the limit of %" PRIu64,
           step_crossing_limit(sim));
  log_drop(world, message);
  if (sim->listener.dropped_reports != NULL) {
    sim->listener.dropped_reports(sim->listener.user, world, world->crossings, message);
  }
}

static void advance_due_worlds(Sim *sim) {
  for (uint32_t world_index = 0; world_index < sim->world_end; world_index++) {
    World *world = sim->worlds[world_index];
    if (world == NULL || !world->due) {
      continue;
    }
    world->tick++;
    world->version++;
    cost_end_tick(world);
    body_clear_presses(sim, world);
    field_advance(sim, world);
    if (!world->shortfall.stood_still) {
      trigger_mark_swept(sim, world);
    }
    if (world_fell_short(world)) {
      report_shortfall(sim, world);
    }
    if (world->crossings > step_crossing_limit(sim)) {
      drop_crossings(sim, world);
    }
  }
}

// Returns whether the frame has any world in it.
static bool label_wanted_worlds(Sim *sim, Frame *frame) {
  bool any = false;
  for (uint32_t world_index = 0; world_index < sim->world_end; world_index++) {
    World *world = sim->worlds[world_index];
    if (frame != NULL) {
      frame->worlds[world_index].world = 0;
      frame->world_count = world_index + 1;
    }
    if (world != NULL && world->wanted && frame != NULL) {
      FrameWorld *frame_world = &frame->worlds[world_index];
      frame_world->world = world->id;
      frame_world->paused = world->paused;
      frame_world->tick = world->tick;
      frame_world->version = world->version;
      frame_world->body_count = world->body_count;
      frame_world->scene_version = world->scene_version;
      any = true;
    }
    if (world != NULL) {
      world->wanted = false;
    }
  }
  return any;
}

// Swaps buffers with the frame, which so takes the requested states, and fills them in from the
// readbacks.
static void fill_driven_bodies(Sim *sim, Frame *frame, uint32_t count) {
  Bytes old_buffer = frame->driven_bodies;
  frame->driven_bodies = sim->driven_bodies;
  sim->driven_bodies = old_buffer;
  for (uint32_t i = 0; i < count; i++) {
    DrivenBodyState *driven = (DrivenBodyState *)frame->driven_bodies.data + i;
    const BodyReadback *readback = &sim->tables->readbacks[i];
    driven->controller = readback->properties.controller;
    driven->mass = readback->properties.mass;
    driven->locks = readback->properties.flags & BODY_FLAG_LOCKS;
    driven->is_frozen = (readback->properties.flags & BODY_FLAG_FROZEN) != 0;
    driven->look = readback->properties.look;
    driven->teleports = readback->properties.teleports;
    driven->filter_bits = readback->properties.filter_bits;
    driven->state = readback->state;
  }
}

bool sim_tick(Sim *sim, Frame **frame, Status *status) {
  Frame *free_frame = find_free_frame(sim);
  *frame = NULL;
  uint32_t readbacks =
      free_frame != NULL ? (uint32_t)(sim->driven_bodies.size / sizeof(DrivenBodyState)) : 0;
  bool ok = step_due_worlds(sim, free_frame, readbacks, status);
  if (ok && free_frame != NULL) {
    fill_driven_bodies(sim, free_frame, readbacks);
  }
  sim->driven_bodies.size = 0;
  if (!ok) {
    return false;
  }
  advance_due_worlds(sim);
  if (sim->reports.size > 0) {
    reports_deliver(sim, (Report *)sim->reports.data,
                    (uint32_t)(sim->reports.size / sizeof(Report)));
  }
  if (label_wanted_worlds(sim, free_frame)) {
    atomic_store(&free_frame->held, true);
    *frame = free_frame;
  }
  // Expiry comes last, since the frame still shows these bodies, and removing them may take a
  // submission.
  for (uint32_t world_index = 0; world_index < sim->world_end; world_index++) {
    World *world = sim->worlds[world_index];
    if (world != NULL && world->due) {
      world->due = false;
      reports_expire(sim, world);
    }
  }
  return true;
}
