// The clock, the files and the limits that the daemon's code gets in a fuzz target, so that an
// input runs quickly and the same each time.
#include <sys/mman.h>
#include <unistd.h>

#include "platform/clock.h"
#include "platform/file.h"
#include "server/cooking/hills.h"
#include "server/log/record.h"
#include "server/sim/tick/tick.h"
#include "tests/fuzz/target.h"

// A Step may ask for a million ticks, and a recording for any count.
enum { MOST_TICKS = 512, MOST_HILLS_SIDE = 130, NS_PER_READING = 20000 };

static atomic_uint_fast64_t now_ns;
static uint32_t ticks;

REPLACE(clock_gettime);
REPLACE(time);
REPLACE(thread_pool_create);
REPLACE(sim_tick);
REPLACE(hills_generate);
REPLACE(file_resolve_path);
REPLACE(record_hash_build);

void environment_reset(void) {
  now_ns = NS_PER_SECOND;
  ticks = 0;
}

void environment_pass_time(uint64_t ns) { now_ns += ns; }

SimConfig environment_config(void) {
  SimConfig config = sim_config_defaults();
  config.max_bodies = 96;
  config.max_worlds = 4;
  config.max_joints = 16;
  config.max_driven_bodies = 8;
  config.terrain_mib = 1;
  config.shape_mib = 4;
  return config;
}

const char *environment_file(const void *content, size_t size) {
  static int descriptor;
  static char path[32];
  if (path[0] == '\0') {
    descriptor = memfd_create("input", MFD_CLOEXEC);
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
  }
  bool is_written =
      ftruncate(descriptor, 0) == 0 && pwrite(descriptor, content, size, 0) == (ssize_t)size;
  require(is_written);
  return path;
}

int fake_clock_gettime(clockid_t clock, struct timespec *now) {
  if (clock != CLOCK_MONOTONIC) {
    return real_clock_gettime(clock, now);
  }
  uint64_t ns = atomic_fetch_add(&now_ns, NS_PER_READING);
  *now = (struct timespec){(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
  return 0;
}

time_t fake_time(time_t *also) { return also != NULL ? *also = FIXED_TIME : FIXED_TIME; }

ThreadPool *fake_thread_pool_create(uint32_t threads, Status *status) {
  (void)threads;
  return real_thread_pool_create(1, status);
}

bool fake_sim_tick(Sim *sim, Frame **frame, Status *status) {
  if (++ticks <= MOST_TICKS) {
    return real_sim_tick(sim, frame, status);
  }
  *frame = NULL;
  status_fail(&sim->failure, STATUS_UNAVAILABLE, "", "the device has had enough ticks");
  *status = sim->failure;
  return false;
}

Image fake_hills_generate(uint32_t side, uint32_t seed, double wavelength, double rim) {
  return real_hills_generate(side < MOST_HILLS_SIDE ? side : MOST_HILLS_SIDE, seed, wavelength,
                             rim);
}

// Whatever a world file names is looked for in one folder of the build, and nowhere else.
Bytes fake_file_resolve_path(const char *folder, const char *name) {
  (void)folder;
  const char *slash = strrchr(name, '/');
  return real_file_resolve_path(FUZZ_FILES, slash != NULL ? slash + 1 : name);
}

bool fake_record_hash_build(char build[ASSET_ID_DIGITS + 1], Status *status) {
  (void)status;
  return snprintf(build, ASSET_ID_DIGITS + 1, FIXED_BUILD) > 0;
}
