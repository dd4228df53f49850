#include "tests/bench/measure/kernel_profile.h"

#include <stdlib.h>

#include "common/base/samples.h"
#include "gpu/device_peaks.h"
#include "tests/bench/measure/memory_traffic.h"

enum { TICKS = 21 };

#define KERNEL_NAME(name, file) #file,
static const char *const names[KERNEL_COUNT + 1] = {EACH_KERNEL(KERNEL_NAME) "copies"};

typedef struct ProfileLine {
  uint32_t dispatches;
  double ms;
  double bytes;
  double bound_ms;
} ProfileLine;

static void print_line(const char *pass, const char *kernel, uint32_t items, ProfileLine line) {
  printf("%-9s %-20s %8.0u %10u %8.3f %9.2f %9.3f\n", pass, kernel, items, line.dispatches, line.ms,
         line.bytes / 1e6, line.bound_ms);
}

// The counts are the last tick's, and the times are medians.
static void print_table(const BenchSim *bench, const Profile *profiles, DevicePeaks peaks) {
  const Profile *last = &profiles[TICKS - 1];
  printf("floors  %.1f us a dispatch, %.0f GB/s on the device, %.1f GB/s to the host\n",
         1000 * peaks.dispatch_ms, peaks.device_bytes_per_ms / 1e6, peaks.bus_bytes_per_ms / 1e6);
  printf("%-9s %-20s %8s %10s %8s %9s %9s\n", "pass", "kernel", "items", "dispatches", "ms", "MB",
         "floor, ms");
  ProfileLine total = {0};
  for (Pass pass = 0; pass < PASS_COUNT; pass++) {
    for (Kernel kernel = 0; kernel <= KERNEL_COUNT; kernel++) {
      double ms[TICKS];
      for (size_t tick = 0; tick < TICKS; tick++) {
        ms[tick] = profiles[tick].costs[pass][kernel].ms;
      }
      MemoryTraffic traffic = memory_traffic_of(bench, &last->counters, pass, kernel);
      ProfileLine line = {last->costs[pass][kernel].dispatches,
                          samples_compute_percentiles(ms, TICKS).median,
                          traffic.device_bytes + traffic.bus_bytes, 0};
      line.bound_ms = line.dispatches * peaks.dispatch_ms +
                      traffic.device_bytes / peaks.device_bytes_per_ms +
                      traffic.bus_bytes / peaks.bus_bytes_per_ms;
      if (kernel == KERNEL_COUNT ? line.bytes > 0 : line.dispatches > 0) {
        print_line(gpu_pass_name(pass), names[kernel], traffic.items, line);
        total = (ProfileLine){total.dispatches + line.dispatches, total.ms + line.ms,
                              total.bytes + line.bytes, total.bound_ms + line.bound_ms};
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

bool kernel_profile_run(const BenchScene *scene, BenchSim *bench, Status *status) {
  Profiler *profiler = profiler_create(bench->sim->gpu, status);
  if (profiler == NULL) {
    return false;
  }
  Profile *profiles = memory_zeroed(TICKS, sizeof *profiles);
  bool ok = true;
  for (size_t tick = 0; ok && tick < TICKS; tick++) {
    Frame *frame = NULL;
    bench_compute_controls(scene, bench);
    ok = bench_tick(scene, bench, true, &frame, status) &&
         profiler_read(profiler, &profiles[tick], status);
    if (frame != NULL) {
      frame_release(frame);
    }
  }
  DevicePeaks peaks;
  ok = ok && device_peaks_measure(bench->sim->gpu, &peaks, status);
  if (ok) {
    print_table(bench, profiles, peaks);
  }
  free(profiles);
  profiler_destroy(profiler);
  return ok;
}
