#include "tests/bench/breakdown.h"

#include <stdlib.h>

#include "common/base/samples.h"
#include "gpu/device_peaks.h"
#include "tests/bench/traffic.h"

enum { TICKS = 21 };

#define KERNEL_NAME(name, file) #file,
static const char *const names[KERNEL_COUNT + 1] = {EACH_KERNEL(KERNEL_NAME) "copies"};

typedef struct Line {
  uint32_t dispatches;
  double ms;
  double bytes;
  double floor_ms;
} Line;

static void print_line(const char *pass, const char *kernel, uint32_t items, Line line) {
  printf("%-9s %-20s %8.0u %10u %8.3f %9.2f %9.3f\n", pass, kernel, items, line.dispatches, line.ms,
         line.bytes / 1e6, line.floor_ms);
}

// Counts are the last tick's, and times the median.
static void print_table(const Stage *stage, const Profile *profiles, DevicePeaks floors) {
  const Profile *last = &profiles[TICKS - 1];
  printf("floors  %.1f us a dispatch, %.0f GB/s on the device, %.1f GB/s to the host\n",
         1000 * floors.dispatch_ms, floors.device_bytes_per_ms / 1e6,
         floors.bus_bytes_per_ms / 1e6);
  printf("%-9s %-20s %8s %10s %8s %9s %9s\n", "pass", "kernel", "items", "dispatches", "ms", "MB",
         "floor, ms");
  Line total = {0};
  for (Pass pass = 0; pass < PASS_COUNT; pass++) {
    for (Kernel kernel = 0; kernel <= KERNEL_COUNT; kernel++) {
      double ms[TICKS];
      for (size_t tick = 0; tick < TICKS; tick++) {
        ms[tick] = profiles[tick].costs[pass][kernel].ms;
      }
      Traffic traffic = traffic_of(stage, &last->counters, pass, kernel);
      Line line = {last->costs[pass][kernel].dispatches,
                   samples_compute_percentiles(ms, TICKS).median,
                   traffic.device_bytes + traffic.bus_bytes, 0};
      line.floor_ms = line.dispatches * floors.dispatch_ms +
                      traffic.device_bytes / floors.device_bytes_per_ms +
                      traffic.bus_bytes / floors.bus_bytes_per_ms;
      if (kernel == KERNEL_COUNT ? line.bytes > 0 : line.dispatches > 0) {
        print_line(gpu_pass_name(pass), names[kernel], traffic.items, line);
        total = (Line){total.dispatches + line.dispatches, total.ms + line.ms,
                       total.bytes + line.bytes, total.floor_ms + line.floor_ms};
      }
    }
  }
  print_line("all", "", 0, total);
  printf("colours");
  for (size_t i = 0; i < COLOUR_COUNT && last->counters.coloured[i].count > 0; i++) {
    printf(" %u", last->counters.coloured[i].count);
  }
  printf("\n");
}

bool breakdown_run(const Scene *scene, Stage *stage, Status *status) {
  Profiler *profiler = profiler_create(stage->sim->gpu, status);
  if (profiler == NULL) {
    return false;
  }
  Profile *profiles = memory_zeroed(TICKS, sizeof *profiles);
  bool ok = true;
  for (size_t tick = 0; ok && tick < TICKS; tick++) {
    Frame *frame = NULL;
    stage_think(scene, stage);
    ok = stage_tick(scene, stage, true, &frame, status) &&
         profiler_read(profiler, &profiles[tick], status);
    if (frame != NULL) {
      frame_release(frame);
    }
  }
  DevicePeaks floors;
  ok = ok && device_peaks_measure(stage->sim->gpu, &floors, status);
  if (ok) {
    print_table(stage, profiles, floors);
  }
  free(profiles);
  profiler_destroy(profiler);
  return ok;
}
