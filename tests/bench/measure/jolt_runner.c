#include "tests/bench/measure/jolt_runner.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

bool jolt_runner_supports(const BenchScene *scene) {
  return scene == &scene_drive || scene == &scene_hover || scene == &scene_pile;
}

static void write_vector(float *to, Vec3 from) { memcpy(to, &from, 3 * sizeof *to); }

static void describe_vehicle(const VehicleModel *model, JoltScene *scene) {
  scene->kind = model->wheel_count > 0 ? JOLT_CARS : JOLT_HOVER_CARS;
  for (int i = 0; i < JOLT_WHEELS; i++) {
    const WheelModel *wheel = &model->wheels[i];
    scene->wheels[i] = (JoltWheel){.headroom = wheel->headroom,
                                   .radius = wheel->radius,
                                   .travel = wheel->travel,
                                   .stiffness = wheel->stiffness,
                                   .damping = wheel->damping,
                                   .steer_angle = wheel->steer * model->steer_angle};
    write_vector(scene->wheels[i].hub,
                 scene->kind == JOLT_CARS ? wheel->hub : model->hover.engines[i]);
  }
  scene->ride_height = model->hover.ride_height;
  scene->thrust = model->hover.thrust;
  scene->drag = model->hover.drag;
  scene->turn_rate = model->hover.turn_rate;
}

static void write_scene(const BenchScene *scene, const BenchSim *bench,
                        const BodyProperties *properties, FILE *to) {
  const Heightmap *map = &bench->world->terrain->map;
  JoltScene head = {.kind = JOLT_BOXES,
                    .count = bench->count,
                    .side = map->columns,
                    .warm_up_ticks = scene->warm_up_ticks,
                    .mass = properties->mass,
                    .friction = properties->friction};
  write_vector(head.hull_center, properties->hull.center);
  write_vector(head.hull_half, properties->hull.extent);
  if (bench->world->model_count > 0) {
    describe_vehicle(world_model(bench->sim, bench->world, 0), &head);
  }
  fwrite(&head, sizeof head, 1, to);
  for (uint32_t z = 0; z < head.side; z++) {
    for (uint32_t x = 0; x < head.side; x++) {
      double height = 0;
      heightmap_surface(map, x, z, &height);
      fwrite(&(float){(float)height}, sizeof(float), 1, to);
    }
  }
}

bool jolt_runner_write_scene(JoltRunner *jolt, const BenchScene *scene, BenchSim *bench,
                             Status *status) {
  jolt->scene_file = tmpfile();
  for (uint32_t first = 0; jolt->scene_file != NULL && first < bench->count;
       first += SIM_MAX_READBACKS) {
    uint32_t count = (uint32_t)min_int((int32_t)(bench->count - first), SIM_MAX_READBACKS);
    const BodyReadback *readbacks =
        body_read_back(bench->sim, bench->world, bench->ids + first, count, status);
    if (readbacks == NULL) {
      return false;
    }
    if (first == 0) {
      write_scene(scene, bench, &readbacks->properties, jolt->scene_file);
    }
    for (uint32_t i = 0; i < count; i++) {
      JoltBody body;
      write_vector(body.center,
                   vector_of_point(point_of_position(readbacks[i].state.body.position)));
      memcpy(body.orientation, &readbacks[i].state.body.orientation, sizeof body.orientation);
      fwrite(&body, sizeof body, 1, jolt->scene_file);
    }
  }
  return (jolt->scene_file != NULL && fseek(jolt->scene_file, 0, SEEK_SET) == 0) ||
         status_fail(status, STATUS_UNAVAILABLE, "", "no temporary file: %s", strerror(errno));
}

bool jolt_runner_run(JoltRunner *jolt, Status *status) {
  char *self = realpath("/proc/self/exe", NULL);
  char program[PATH_MAX];
  snprintf(program, sizeof program, "%s/jounce-peer-%s", dirname(self), jolt->name);
  free(self);

  // The program appends its result to the scene file, which it has read to the end by then.
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, fileno(jolt->scene_file), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, fileno(jolt->scene_file), STDOUT_FILENO);
  pid_t child = 0;
  int exit_status = 0;
  JoltResult *result = &jolt->result;
  bool ok = posix_spawn(&child, program, &files, NULL, (char *[]){program, NULL}, environ) == 0 &&
            waitpid(child, &exit_status, 0) == child && exit_status == 0 &&
            fseek(jolt->scene_file, -(long)sizeof *result, SEEK_END) == 0 &&
            fread(result, sizeof *result, 1, jolt->scene_file) == 1;
  posix_spawn_file_actions_destroy(&files);
  fclose(jolt->scene_file);
  if (!ok) {
    return status_fail(status, STATUS_UNAVAILABLE, "",
                       "%s did not run to its end; ./dev bench builds it", program);
  }
  jolt->tick_ms = samples_compute_percentiles(result->tick_ms, JOLT_TIMED_TICKS);
  return result->below_ground + result->lost + result->overflowed_ticks == 0 ||
         status_fail(status, STATUS_INVALID, "",
                     "%s had %u bodies below ground, %u lost, and %u ticks with a full buffer",
                     result->name, result->below_ground, result->lost, result->overflowed_ticks);
}

void jolt_runner_print(const JoltRunner *jolt, Percentiles our_ms) {
  const JoltResult *result = &jolt->result;
  printf("peer    %s on %u threads: median %.3f ms, p99 %.3f ms\n", result->name, result->threads,
         jolt->tick_ms.median, jolt->tick_ms.p99);
  printf("sanity  mean speed %.2f m/s, %u pairs touching, %u below ground, %u non-finite or lost, "
         "%u ticks with a full buffer\n",
         (double)result->mean_speed, result->touching, result->below_ground, result->lost,
         result->overflowed_ticks);
  printf("ratio   %.2f, the peer's median over ours\n", jolt->tick_ms.median / our_ms.median);
}
