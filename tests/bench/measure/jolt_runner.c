#include "tests/bench/measure/jolt_runner.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

bool jolt_runner_supports(const BenchScene *scene) {
  return scene == &scene_drive || scene == &scene_hover || scene == &scene_hulls ||
         scene->error != ERROR_NONE;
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
  scene->thrust = model->parameters[HOVER_THRUST];
  scene->drag = model->parameters[HOVER_DRAG];
  scene->turn_rate = model->parameters[HOVER_TURN_RATE];
}

static void write_scene(const BenchScene *scene, const BenchSim *bench,
                        const BodyProperties *properties, FILE *to) {
  const Heightmap *map = &bench->world->terrain->map;
  JoltScene head = {.kind = scene->bodies_per_item > 0 ? JOLT_RAGDOLLS : JOLT_PROPS,
                    .count = bench->count,
                    .joint_count = (uint32_t)bench->joints.count,
                    // A cube of a pyramid touches two below it and one on each side.
                    .contacts_per_body =
                        strcmp(scene->name, scene_pyramid.name) == 0 || bench->point_count > 0 ? 4
                                                                                               : 2,
                    .side = map->columns,
                    .lift = (float)bench->lift,
                    .warm_up_ticks = scene->warm_up_ticks,
                    .mass = properties->mass,
                    .friction = properties->friction,
                    .radius = properties->shape_type == SHAPE_SPHERE ? properties->radius : 0};
  _Static_assert(sizeof head.points == sizeof bench->points, "the points are copied as they are");
  head.point_count = bench->point_count;
  memcpy(head.points, bench->points, sizeof head.points);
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

static JoltJoint describe_joint(const BenchJoint *from) {
  JoltJoint joint = {.bodies = {from->bodies[0], from->bodies[1]}, .kind = JOLT_POINT_JOINT};
  write_vector(joint.anchor, vector_of_point(from->anchor));
  if (from->def != NULL) {
    const JointAxis *axes = from->def->command.axes;
    Axes frame = quat_axes(quat_multiply(from->rotation, from->def->given_frame));
    write_vector(joint.axis, frame.z);
    write_vector(joint.normal, frame.x);
    joint.kind =
        from->def->command.settings.kind == JOINT_HINGE ? JOLT_HINGE_JOINT : JOLT_CONE_JOINT;
    joint.swing = axes[AXIS_SWING_X].high;
    joint.twist[0] = axes[AXIS_TWIST].low;
    joint.twist[1] = axes[AXIS_TWIST].high;
    joint.friction = axes[AXIS_SWING_X].friction + axes[AXIS_TWIST].friction;
  }
  return joint;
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
      JoltBody body = {.is_static = readbacks[i].properties.body_type != BODY_DYNAMIC,
                       readbacks[i].properties.mass,
                       readbacks[i].properties.radius,
                       readbacks[i].properties.hull.extent.y};
      write_vector(body.center,
                   vector_of_point(point_of_position(readbacks[i].state.body.position)));
      memcpy(body.orientation, &readbacks[i].state.body.orientation, sizeof body.orientation);
      fwrite(&body, sizeof body, 1, jolt->scene_file);
    }
  }
  _Static_assert(JOLT_NO_BODY == BENCH_NO_BODY, "the indices of bodies are copied as they are");
  for (size_t i = 0; jolt->scene_file != NULL && i < bench->joints.count; i++) {
    JoltJoint joint = describe_joint(&bench->joints.items[i]);
    fwrite(&joint, sizeof joint, 1, jolt->scene_file);
  }
  return (jolt->scene_file != NULL && fseek(jolt->scene_file, 0, SEEK_SET) == 0) ||
         status_fail(status, STATUS_UNAVAILABLE, "", "no temporary file: %s", strerror(errno));
}

// Reads what the program appended to the scene file.
static bool read_output(JoltRunner *jolt, ErrorKind kind, const BenchSim *bench,
                        const BenchPose *start) {
  size_t size = bench->count * sizeof(JoltBody) + sizeof jolt->result;
  BenchPose *end = memory_zeroed(bench->count, sizeof *end);
  bool ok = fseek(jolt->scene_file, -(long)size, SEEK_END) == 0;
  for (uint32_t i = 0; ok && i < bench->count; i++) {
    JoltBody body = {0};
    ok = fread(&body, sizeof body, 1, jolt->scene_file) == 1;
    end[i].center = (Point){body.center[0], body.center[1], body.center[2]};
    memcpy(&end[i].orientation, body.orientation, sizeof body.orientation);
  }
  jolt->error = solver_error_measure(kind, bench, start, end);
  free(end);
  return ok && fread(&jolt->result, sizeof jolt->result, 1, jolt->scene_file) == 1;
}

bool jolt_runner_run(JoltRunner *jolt, const BenchScene *scene, const BenchSim *bench,
                     const BenchPose *start, Status *status) {
  char *self = realpath("/proc/self/exe", NULL);
  char program[PATH_MAX];
  snprintf(program, sizeof program, "%s/jounce-peer-%s", dirname(self), jolt->name);
  free(self);

  // The program appends its output to the scene file, which it has read to the end by then.
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, fileno(jolt->scene_file), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, fileno(jolt->scene_file), STDOUT_FILENO);
  pid_t child = 0;
  int exit_status = 0;
  JoltResult *result = &jolt->result;
  bool ok = posix_spawn(&child, program, &files, NULL, (char *[]){program, NULL}, environ) == 0 &&
            waitpid(child, &exit_status, 0) == child && exit_status == 0 &&
            read_output(jolt, scene->error, bench, start);
  posix_spawn_file_actions_destroy(&files);
  fclose(jolt->scene_file);
  if (!ok) {
    return status_fail(status, STATUS_UNAVAILABLE, "",
                       "%s did not run to its end; ./dev bench builds it", program);
  }
  jolt->tick_ms = samples_compute_percentiles(result->tick_ms, JOLT_TIMED_TICKS);
  // Jolt's joints pull some limbs through the mesh. Those cost it nothing, and are printed.
  uint32_t sunk = scene->bodies_per_item > 0 ? 0 : result->below_ground;
  return sunk + result->lost + result->overflowed_ticks == 0 ||
         status_fail(status, STATUS_INVALID, "",
                     "%s had %u bodies below ground, %u lost, and %u ticks with a full buffer",
                     result->name, result->below_ground, result->lost, result->overflowed_ticks);
}

void jolt_runner_print(const JoltRunner *jolt, Percentiles our_ms) {
  const JoltResult *result = &jolt->result;
  printf("peer    %s on %u threads: median %.3f ms, p99 %.3f ms", result->name, result->threads,
         jolt->tick_ms.median, jolt->tick_ms.p99);
  solver_error_end_line(&jolt->error);
  printf("sanity  mean speed %.2f m/s, %u pairs touching, %u below ground, %u non-finite or lost, "
         "%u ticks with a full buffer\n",
         (double)result->mean_speed, result->touching, result->below_ground, result->lost,
         result->overflowed_ticks);
  if (jolt->error.fallen > 0) {
    puts("ratio   none: the peer's stack has fallen, so its time does not count");
    return;
  }
  printf("ratio   %.2f, the peer's median over ours\n", jolt->tick_ms.median / our_ms.median);
}
