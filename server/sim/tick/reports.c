#include "server/sim/tick/reports.h"

#include <stdlib.h>

#include "server/sim/body.h"
#include "server/sim/joint.h"

// Bodies of one world that were removed for one reason, collected for the listener.
typedef struct RemovalBatch {
  const World *world;
  Removal reason;
  uint32_t count;
  uint64_t ids[SIM_REMOVAL_BATCH];
} RemovalBatch;

static void flush_removals(const Sim *sim, RemovalBatch *batch) {
  if (batch->count > 0 && sim->listener.removed != NULL) {
    sim->listener.removed(sim->listener.user, batch->world, batch->reason, batch->ids,
                          batch->count);
  }
  batch->count = 0;
}

static void add_removal(const Sim *sim, RemovalBatch *batch, const World *world, Removal reason,
                        uint64_t id) {
  if (batch->count == SIM_REMOVAL_BATCH || batch->world != world || batch->reason != reason) {
    flush_removals(sim, batch);
  }
  batch->world = world;
  batch->reason = reason;
  batch->ids[batch->count++] = id;
}

static int compare_reports(const void *left, const void *right) {
  double keys[2][6];
  for (size_t i = 0; i < 2; i++) {
    const Report *report = i == 0 ? left : right;
    const double key[] = {
        report->world,    report->kind == REPORT_LEFT ? REPORT_ENTERED : report->kind,
        report->fraction, report->index,
        report->other,    report->kind};
    memcpy(keys[i], key, sizeof key);
  }
  for (size_t i = 0; i < COUNT_OF(keys[0]); i++) {
    if (keys[0][i] != keys[1][i]) {
      return keys[0][i] < keys[1][i] ? -1 : 1;
    }
  }
  return 0;
}

void reports_deliver(Sim *sim, Report *reports, uint32_t count) {
  RemovalBatch batch;
  batch.world = NULL;
  batch.reason = REMOVAL_NONE;
  batch.count = 0;
  qsort(reports, count, sizeof *reports, compare_reports);
  for (const Report *report = reports; report < reports + count; report++) {
    World *world = sim->worlds[report->world];
    if (report->kind >= REPORT_OUT_OF_BOUNDS) {
      Removal reason =
          report->kind == REPORT_NOT_FINITE ? REMOVAL_NOT_FINITE : REMOVAL_OUT_OF_BOUNDS;
      add_removal(sim, &batch, world, reason, body_free_index(sim, world, report->index, reason));
      continue;
    }
    if (sim->listener.reported != NULL) {
      sim->listener.reported(sim->listener.user, world, report);
    }
    if (report->kind == REPORT_BROKEN) {
      Status cannot_fail;
      joint_remove(sim, world, joint_by_id(sim, world, report->other, &cannot_fail));
    }
  }
  flush_removals(sim, &batch);
}

void reports_expire(Sim *sim, World *world) {
  if (world->first_end > world->tick) {
    return;
  }
  RemovalBatch batch = {0};
  world->first_end = NEVER;
  for (WorldPage *page = world->pages; page < world->pages + world->page_count; page++) {
    uint32_t left = page->first_end <= world->tick ? page->alive : 0;
    page->first_end = page->first_end <= world->tick ? NEVER : page->first_end;
    for (; left != 0; left &= left - 1) {
      uint32_t index = (uint32_t)(page - world->pages) * PAGE_SLOTS + (uint32_t)__builtin_ctz(left);
      uint64_t end = world_body_record(world, index)->end_tick;
      if (end <= world->tick) {
        add_removal(sim, &batch, world, REMOVAL_EXPIRED,
                    body_remove_silently(sim, world, index, REMOVAL_EXPIRED));
      } else if (end < page->first_end) {
        page->first_end = end;
      }
    }
    world->first_end = page->first_end < world->first_end ? page->first_end : world->first_end;
  }
  flush_removals(sim, &batch);
}
