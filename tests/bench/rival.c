#include "tests/bench/rival.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

bool rival_knows(const Scene *scene) {
  return scene == &scene_drive || scene == &scene_hover || scene == &scene_pile;
}

static void put(float *to, Vec3 from) { memcpy(to, &from, 3 * sizeof *to); }

static void describe_vehicle(const VehicleModel *model, PeerScene *scene) {
  scene->kind = model->wheel_count > 0 ? PEER_CARS : PEER_HOVER_CARS;
  for (int i = 0; i < PEER_WHEELS; i++) {
    const WheelModel *wheel = &model->wheels[i];
    scene->wheels[i] = (PeerWheel){.headroom = wheel->headroom,
                                   .radius = wheel->radius,
                                   .travel = wheel->travel,
                                   .stiffness = wheel->stiffness,
                                   .damping = wheel->damping,
                                   .steer_angle = wheel->steer * model->steer_angle};
    put(scene->wheels[i].hub, scene->kind == PEER_CARS ? wheel->hub : model->hover.engines[i]);
  }
  scene->ride_height = model->hover.ride_height;
  scene->thrust = model->hover.thrust;
  scene->drag = model->hover.drag;
  scene->turn_rate = model->hover.turn_rate;
}

static void write_scene(const Scene *scene, const Stage *stage, const BodyProperties *solid,
                        FILE *to) {
  const Heightmap *map = &stage->world->terrain->map;
  PeerScene head = {.kind = PEER_BOXES,
                    .count = stage->count,
                    .side = map->columns,
                    .warm_up_ticks = scene->warm_up_ticks,
                    .mass = solid->mass,
                    .friction = solid->friction};
  put(head.hull_center, solid->hull.center);
  put(head.hull_half, solid->hull.extent);
  if (stage->world->model_count > 0) {
    describe_vehicle(world_model(stage->sim, stage->world, 0), &head);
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

bool rival_brief(Rival *rival, const Scene *scene, Stage *stage, Status *status) {
  rival->brief = tmpfile();
  for (uint32_t first = 0; rival->brief != NULL && first < stage->count;
       first += SIM_MAX_READBACKS) {
    uint32_t count = (uint32_t)min_int((int32_t)(stage->count - first), SIM_MAX_READBACKS);
    const BodyReadback *read =
        body_read_back(stage->sim, stage->world, stage->ids + first, count, status);
    if (read == NULL) {
      return false;
    }
    if (first == 0) {
      write_scene(scene, stage, &read->properties, rival->brief);
    }
    for (uint32_t i = 0; i < count; i++) {
      PeerBody body;
      put(body.center, vector_of_point(point_of_position(read[i].state.body.position)));
      memcpy(body.orientation, &read[i].state.body.orientation, sizeof body.orientation);
      fwrite(&body, sizeof body, 1, rival->brief);
    }
  }
  return (rival->brief != NULL && fseek(rival->brief, 0, SEEK_SET) == 0) ||
         status_fail(status, STATUS_UNAVAILABLE, "", "no temporary file: %s", strerror(errno));
}

bool rival_run(Rival *rival, Status *status) {
  char *self = realpath("/proc/self/exe", NULL);
  char program[PATH_MAX];
  snprintf(program, sizeof program, "%s/jounce-peer-%s", dirname(self), rival->name);
  free(self);

  // The answer goes behind the brief, which the peer has read to its end by then.
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, fileno(rival->brief), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, fileno(rival->brief), STDOUT_FILENO);
  pid_t child = 0;
  int ending = 0;
  PeerResult *result = &rival->result;
  bool ok = posix_spawn(&child, program, &files, NULL, (char *[]){program, NULL}, environ) == 0 &&
            waitpid(child, &ending, 0) == child && ending == 0 &&
            fseek(rival->brief, -(long)sizeof *result, SEEK_END) == 0 &&
            fread(result, sizeof *result, 1, rival->brief) == 1;
  posix_spawn_file_actions_destroy(&files);
  fclose(rival->brief);
  if (!ok) {
    return status_fail(status, STATUS_UNAVAILABLE, "",
                       "%s did not run to its end; ./dev bench builds it", program);
  }
  rival->tick_ms = samples_compute_percentiles(result->tick_ms, PEER_TIMED_TICKS);
  return result->below_ground + result->lost + result->overflowed_ticks == 0 ||
         status_fail(status, STATUS_INVALID, "",
                     "%s had %u bodies below ground, %u lost, and %u ticks with a full buffer",
                     result->name, result->below_ground, result->lost, result->overflowed_ticks);
}

void rival_print(const Rival *rival, Percentiles our_ms) {
  const PeerResult *result = &rival->result;
  printf("peer    %s on %u threads: median %.3f ms, p99 %.3f ms\n", result->name, result->threads,
         rival->tick_ms.median, rival->tick_ms.p99);
  printf("sanity  mean speed %.2f m/s, %u pairs touching, %u below ground, %u non-finite or lost, "
         "%u ticks with a full buffer\n",
         (double)result->mean_speed, result->touching, result->below_ground, result->lost,
         result->overflowed_ticks);
  printf("ratio   %.2f, the peer's median over ours\n", rival->tick_ms.median / our_ms.median);
}
