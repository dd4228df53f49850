// libjounce predicts a player's car through a round trip of 100 ms and a loss of 5% each way.
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/array.h"
#include "common/base/samples.h"
#include "tests/netcode/simulated_network.h"
#include "tests/support/scene_random.h"

enum { SIDE = 512, TERRAIN_CELL = 2, LEVEL_CELL = 8, FRAME_RATE = 60 };
enum { ON_HILLS, ON_A_LEVEL, IN_A_TUBE, COURSES, PLAYERS = 2 * COURSES };
static const char *const course_names[COURSES] = {"hills", "level", "tube"};
static const char *const models[] = {"car", "hover"};
static const Vec far_out = {8000.37, 0, -8000.61};

// A rim turns back whatever comes far from the middle.
static double wave_height(double x, double z) {
  double from_middle = hypot(x - SIDE / 2.0, z - SIDE / 2.0);
  return 2 * sin(x / 14) * sin(z / 17) + squared(fmax(from_middle - 100, 0) / 12);
}

static void write_heightmap(FILE *file) {
  for (int z = 0; z <= SIDE; z += TERRAIN_CELL) {
    for (int x = 0; x <= SIDE; x += TERRAIN_CELL) {
      fwrite(&(float){(float)wave_height(x, z)}, sizeof(float), 1, file);
    }
  }
}

// The same waves, as irregular triangles, with a stripe of ice in every four.
static void write_level(FILE *file) {
  enum { COLUMNS = SIDE / LEVEL_CELL + 1 };
  SceneRandom random = {1};
  for (int i = 0; i < COLUMNS * COLUMNS; i++) {
    int row = i / COLUMNS;
    Vec at = vec_scale(vec_add(vec(i % COLUMNS, 0, row), draw_vec(&random, 0.2)), LEVEL_CELL);
    fprintf(file, "v %f %f %f\n", at.x, wave_height(at.x, at.z), at.z);
    if (row > 0 && i % COLUMNS > 0) {
      fprintf(file, "usemtl %s\n", row % 4 == 0 ? "ice" : "road");
      fprintf(file, "f %d %d %d\nf %d %d %d\n", i - COLUMNS, i, i + 1, i - COLUMNS, i + 1,
              i + 1 - COLUMNS);
    }
  }
}

// A world for each course and model.
static void write_worlds(FILE *file) {
  fprintf(file, "meshes: [{name: waves, file: waves.obj, level: true, "
                "materials: [{name: ice, friction: 0.1}]}]\nworlds:\n");
  for (int i = 0; i < PLAYERS; i++) {
    fprintf(file, "- {name: %s %s, ", models[i / COURSES], course_names[i % COURSES]);
    if (i % COURSES == ON_HILLS) {
      fprintf(file, "terrain: {file: waves.r32, cell_size: %d}, terrain_origin: [%f, 0, %f]}\n",
              TERRAIN_CELL, far_out.x, far_out.z);
    } else if (i % COURSES == ON_A_LEVEL) {
      fprintf(
          file,
          "props: [{shape: {mesh: waves}, static: true, friction: 0.9, position: [%f, 0, %f]}]}\n",
          far_out.x, far_out.z);
    } else {
      fprintf(file, "fields: [{solid: true, position: [%f, 0, %f], tube: {radius: 14, points: [",
              far_out.x, far_out.z);
      for (int point = 0; point < 12; point++) {
        fprintf(file, "[%f, 0, %f],", 200 * cos(point * M_PI / 6), 200 * sin(point * M_PI / 6));
      }
      fprintf(file, "], closed: true}}]}\n");
    }
  }
}

static void start_server(void) {
  const struct {
    const char *name;
    void (*write)(FILE *file);
  } files[] = {
      {"worlds.yaml", write_worlds}, {"waves.r32", write_heightmap}, {"waves.obj", write_level}};
  char folder[] = "/tmp/jounce-netcode-XXXXXX";
  cr_assert_not_null(mkdtemp(folder));
  char paths[COUNT_OF(files)][64];
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    snprintf(paths[i], sizeof paths[i], "%s/%s", folder, files[i].name);
    FILE *file = fopen(paths[i], "w");
    cr_assert_not_null(file);
    files[i].write(file);
    cr_assert_eq(fclose(file), 0);
  }
  network_start(paths[0], (NetworkConditions){.delay_ms = 50, .loss = 0.05});
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    unlink(paths[i]);
  }
  rmdir(folder);
}

typedef struct PathPoint {
  double tick;
  Vec position;
} PathPoint;

typedef ARRAY(PathPoint) RacePath;

typedef struct RacingPlayer {
  char world[32];
  JounceClient *client;
  JounceSpawn spawn;
  SceneRandom random;
  JounceControls held;
  bool hovers;
  bool is_racing;
  bool must_turn_back;
  uint64_t corrections_seen;
  ARRAY(double) corrections; // in metres
  RacePath predicted;        // a point for each frame
  RacePath actual;           // a point for each correction
} RacingPlayer;

static JounceStatus status_of(const RacingPlayer *player) {
  JounceStatus status;
  jounce_get_status(player->client, &status, sizeof status);
  return status;
}

static JounceBody own_car(const RacingPlayer *player, uint32_t moment) {
  JounceBody body;
  cr_assert_eq(
      jounce_get_body(player->client, moment, status_of(player).driven, &body, sizeof body),
      JOUNCE_OK);
  return body;
}

static PathPoint point_of(JounceBody body) {
  return (PathPoint){body.tick, {body.position.x, body.position.y, body.position.z}};
}

static void poll_client(RacingPlayer *player) {
  cr_assert_eq(jounce_poll(player->client, 0), JOUNCE_OK, "%s", jounce_last_error(player->client));
  for (JounceEvent event; jounce_next_event(player->client, &event, sizeof event);) {
    cr_assert(event.kind != JOUNCE_EVENT_ERROR && event.code == JOUNCE_OK, "%s", event.message);
    if (event.kind == JOUNCE_EVENT_JOINED) {
      jounce_spawn_vehicle(player->client, &player->spawn, sizeof player->spawn, NULL);
    }
  }
}

// The stick is always moving, and about five times a second it is thrown somewhere new.
static JounceControls next_controls(RacingPlayer *player) {
  SceneRandom *random = &player->random;
  JounceControls *held = &player->held;
  if (draw_between(random, 0, 12) < 1 || player->predicted.count == 0) {
    double pedal = draw_between(random, 0, 1);
    held->throttle = (float)fmin(draw_between(random, -0.5, 2), 1);
    held->steer = (float)draw_between(random, -1, 1);
    held->strafe = (float)draw_between(random, -0.5, 0.5);
    held->brake = pedal < 0.1 ? 1 : 0;
    held->handbrake = pedal > 0.9 ? 1 : 0;
    held->buttons = draw_between(random, 0, 1) < 0.25 ? JOUNCE_TURBO : 0;
  }
  held->steer = (float)fmax(fmin(held->steer + 0.03 * draw_normal(random), 1), -1);
  JounceControls controls = *held;
  controls.buttons |= draw_between(random, 0, 1) < 0.005 ? JOUNCE_JUMP : 0;
  return player->must_turn_back ? (JounceControls){.steer = 1, .brake = 1} : controls;
}

// A hover car's thrust is more than its weight, so it would fly over any rim.
static bool is_climbing_out(JounceBody body) {
  JounceQuat q = body.orientation;
  return body.position.y > 15 && vec_rotate((Rotation){q.x, q.y, q.z, q.w}, VEC_Z).y > -0.2;
}

static void play_frame(RacingPlayer *player) {
  poll_client(player);
  JounceControls controls = player->is_racing ? next_controls(player) : (JounceControls){0};
  jounce_input(player->client, &controls, sizeof controls);
  JounceStatus status = status_of(player);
  if (!player->is_racing) {
    player->is_racing = status.uses_udp && status.input_tick > 0 && status.correction_count > 15;
    return;
  }
  JounceBody car = own_car(player, JOUNCE_UNSMOOTHED);
  cr_assert(car.flags & JOUNCE_PREDICTED);
  player->must_turn_back = player->hovers && is_climbing_out(car);
  array_push(&player->predicted, point_of(car));
  if (status.correction_count > player->corrections_seen) {
    player->corrections_seen = status.correction_count;
    array_push(&player->corrections, status.correction);
    array_push(&player->actual, point_of(own_car(player, JOUNCE_LATEST)));
  }
}

// The median distance from each position that the server sent to where the car was drawn then.
static double median_miss(const RacingPlayer *player) {
  const PathPoint *drawn = player->predicted.items;
  const PathPoint *last_drawn = drawn + player->predicted.count - 1;
  const PathPoint *actual = player->actual.items;
  size_t count = player->actual.count;
  double *misses = memory_zeroed(count, sizeof *misses);
  uint32_t measured = 0;
  for (size_t i = 0; i < count; i++) {
    while (drawn + 1 < last_drawn && drawn[1].tick < actual[i].tick) {
      drawn++;
    }
    if (actual[i].tick > drawn->tick) {
      double share = (actual[i].tick - drawn->tick) / (drawn[1].tick - drawn->tick);
      Vec between =
          vec_add_scaled(drawn->position, vec_sub(drawn[1].position, drawn->position), share);
      misses[measured++] = vec_distance(between, actual[i].position);
    }
  }
  cr_assert_gt(measured, count / 2);
  double median = samples_compute_percentiles(misses, measured).median;
  free(misses);
  return median;
}

static void check_race(RacingPlayer *player) {
  const char *world = player->world;
  cr_expect_geq(status_of(player).round_trip, 0.1, "%s", world);
  size_t count = player->corrections.count;
  double p99 = samples_compute_percentiles(player->corrections.items, count).p99;
  cr_expect_lt(p99, 0.05, "%s: corrections are %g m at p99", world, p99);
  double miss = median_miss(player);
  cr_expect_lt(miss, 0.02, "%s: the median miss is %g m", world, miss);
  const PathPoint *path = player->actual.items;
  double travelled = 0;
  for (size_t i = 0; i < count; i++) {
    cr_assert_gt(path[i].position.y, -15, "%s: the car has fallen through", world);
    travelled += i > 0 ? vec_distance(path[i].position, path[i - 1].position) : 0;
  }
  cr_expect_gt(travelled, 30, "%s: the car has gone only %g m", world, travelled);
  cr_log_info("%s: p99 %g m, median miss %g m, over %g m", world, p99, miss, travelled);
}

static void join(RacingPlayer *player, int course, bool hovers) {
  Vec start = course == IN_A_TUBE ? vec(200, -12.5, 0) : vec(SIDE / 2.0, 3.5, SIDE / 2.0);
  start = vec_add(start, far_out);
  *player = (RacingPlayer){
      .spawn = {.position = {start.x, start.y, start.z}, .drive = 1, .model = models[hovers]},
      .hovers = hovers,
      .random = {5}};
  snprintf(player->world, sizeof player->world, "%s %s", models[hovers], course_names[course]);
  player->client = network_connect(player->world, "ann");
  jounce_join(player->client, NULL);
}

Test(prediction, corrections_stay_under_5_cm_at_p99) {
  const size_t wanted = getenv("JOUNCE_TEST_FULL") != NULL ? 2000 : 250;
  start_server();
  RacingPlayer players[PLAYERS];
  for (int i = 0; i < PLAYERS; i++) {
    join(&players[i], i % COURSES, i >= COURSES);
  }
  // The players take turns, so each one's frames fall at a different point of the server's tick.
  for (size_t frame = 0, finished = 0; finished < PLAYERS; frame++) {
    cr_assert_lt(frame, 4 * wanted + 1000, "corrections have stopped coming");
    finished = 0;
    for (int i = 0; i < PLAYERS; i++) {
      network_advance(1.0 / FRAME_RATE / PLAYERS);
      play_frame(&players[i]);
      finished += players[i].corrections.count >= wanted;
    }
  }
  for (int i = 0; i < PLAYERS; i++) {
    check_race(&players[i]);
    jounce_destroy(players[i].client);
    array_free(&players[i].corrections);
    array_free(&players[i].predicted);
    array_free(&players[i].actual);
  }
  network_stop();
}
