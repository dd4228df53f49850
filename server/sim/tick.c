// One tick of any set of worlds, and what the host makes of it.
#include <inttypes.h>

#include "base/clock.h"
#include "base/log.h"
#include "sim/cost.h"
#include "sim/field.h"
#include "sim/reports.h"
#include "sim/step.h"
#include "sim/trigger.h"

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
  // Where it stood still, each of its bodies counts.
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

// None of its crossings is reported, since which ones came first is not repeatable.
static void drop_crossings(Sim *sim, World *world) {
  Report *reports = (Report *)sim->reports.data;
  size_t kept = 0;
  for (size_t i = 0; i < sim->reports.size / sizeof(Report); i++) {
    if (reports[i].world != world->place ||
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
  for (uint32_t place = 0; place < sim->world_end; place++) {
    World *world = sim->worlds[place];
    if (world == NULL || !world->due) {
      continue;
    }
    world->tick++;
    world->version++;
    cost_end_tick(world);
    body_clear_presses(sim, world);
    field_follow_tick(sim, world);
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
  for (uint32_t place = 0; place < sim->world_end; place++) {
    World *world = sim->worlds[place];
    if (frame != NULL) {
      frame->sections[place].world = 0;
      frame->section_count = place + 1;
    }
    if (world != NULL && world->wanted && frame != NULL) {
      Section *section = &frame->sections[place];
      section->world = world->id;
      section->paused = world->paused;
      section->tick = world->tick;
      section->version = world->version;
      section->body_count = world->body_count;
      section->scene_version = world->scene_version;
      any = true;
    }
    if (world != NULL) {
      world->wanted = false;
    }
  }
  return any;
}

// The frame takes the ordered cockpits, and the simulation its old buffer.
static void fill_cockpits(Sim *sim, Frame *frame, uint32_t count) {
  Bytes spent = frame->cockpits;
  frame->cockpits = sim->cockpits;
  sim->cockpits = spent;
  for (uint32_t i = 0; i < count; i++) {
    Cockpit *cockpit = (Cockpit *)frame->cockpits.data + i;
    const Inspection *read = &sim->tables->inspections[i];
    cockpit->mass = read->solid.mass;
    bool hovers = read->solid.own_role == ROLE_HOVER;
    cockpit->carried = hovers ? read->carried : read->state.vehicle.ground_velocity;
    cockpit->is_carried = hovers ? read->has_moved != 0 : v3_length(cockpit->carried) > 0;
    cockpit->is_distant = read->distant != 0;
    cockpit->is_frozen = (read->solid.traits & TRAIT_FROZEN) != 0;
    cockpit->look = read->solid.look;
    cockpit->teleports = read->solid.teleports;
    cockpit->filter_bits = read->solid.filter_bits;
    cockpit->motion = read->state.body;
    cockpit->vehicle = read->state.vehicle;
    memcpy(cockpit->wheels, read->state.wheels, sizeof cockpit->wheels);
  }
}

bool sim_tick(Sim *sim, Frame **frame, Status *status) {
  Frame *vacant = find_free_frame(sim);
  *frame = NULL;
  uint32_t inspections = vacant != NULL ? (uint32_t)(sim->cockpits.size / sizeof(Cockpit)) : 0;
  bool ok = step_due_worlds(sim, vacant, inspections, status);
  if (ok && vacant != NULL) {
    fill_cockpits(sim, vacant, inspections);
  }
  sim->cockpits.size = 0;
  if (!ok) {
    return false;
  }
  advance_due_worlds(sim);
  if (sim->reports.size > 0) {
    reports_deliver(sim, (Report *)sim->reports.data,
                    (uint32_t)(sim->reports.size / sizeof(Report)));
  }
  if (label_wanted_worlds(sim, vacant)) {
    atomic_store(&vacant->held, true);
    *frame = vacant;
  }
  // Last, since the frame still shows these bodies, and removing them may take a submission.
  for (uint32_t place = 0; place < sim->world_end; place++) {
    World *world = sim->worlds[place];
    if (world != NULL && world->due) {
      world->due = false;
      reports_expire(sim, world);
    }
  }
  return true;
}
