#include "tests/predict/ride.h"

#include <criterion/criterion.h>
#include <stdarg.h>
#include <unistd.h>

#include "server/dispatch/dispatch.h"
#include "server/protocol/controls.h"
#include "server/replication/own_state.h"
#include "server/sim/tick/tick.h"
#include "server/worldfile/world_file.h"
#include "server/worldfile/yaml_message.h"

#define MUST(call) cr_assert(call, "%s: %s", status.field, status.message)

static void write_file(const char *path, const Bytes *content) {
  FILE *file = fopen(path, "w");
  cr_assert(file != NULL && fwrite(content->data, 1, content->size, file) == content->size &&
            fclose(file) == 0);
}

static void load_world(ServerState *server, const char *world, const Bytes *level) {
  char folder[] = "/tmp/jounce-ride-XXXXXX";
  cr_assert_not_null(mkdtemp(folder));
  char paths[2][64];
  snprintf(paths[0], sizeof paths[0], "%s/world.yaml", folder);
  snprintf(paths[1], sizeof paths[1], "%s/level.obj", folder);
  Bytes text = {0};
  bytes_print(&text, "worlds: [{paused: true, %s}]\n", world);
  if (level != NULL) {
    bytes_print(&text, "meshes: [{name: level, file: level.obj, level: true}]\n");
    write_file(paths[1], level);
  }
  write_file(paths[0], &text);
  bytes_free(&text);
  Status status;
  bool loaded = world_file_load(server, paths[0], &status);
  unlink(paths[0]);
  unlink(paths[1]);
  rmdir(folder);
  MUST(loaded);
}

// A call that has been served, and its reply.
typedef struct Answer {
  Call *call;
  Pb(ServerMessage) * reply;
} Answer;

static Answer ask(Ride *ride, Session *session, Bytes *text) {
  YamlFile yaml;
  Status status = {0};
  Call *call = call_create(session);
  call->request =
      (Pb(Request) *)yaml_file_read(&yaml, text, &jounce__v1__request__descriptor, &status);
  MUST(call->request != NULL);
  call->request->id = 1;
  while (server_serve_call(&ride->sim_loop.server, call) == PROGRESS_AGAIN) {
  }
  status = call->status;
  MUST(status.code == STATUS_OK);
  yaml_file_deinit(&yaml);
  bytes_free(text);
  return (Answer){call, jounce__v1__server_message__unpack(NULL, call->thread_message.packed.size,
                                                           call->thread_message.packed.data)};
}

static void answer_free(Answer answer) {
  jounce__v1__server_message__free_unpacked(answer.reply, NULL);
  call_destroy(answer.call);
}

void ride_tell(Ride *ride, const char *format, ...) {
  char line[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  Bytes text = {0};
  bytes_print(&text, "%s", line);
  answer_free(ask(ride, &ride->logic, &text));
}

static void ignore(void *user) { (void)user; }

Ride *ride_create(Sim *sim, const char *world, const Bytes *level) {
  Ride *ride = memory_zeroed(1, sizeof *ride);
  Status status = {0};
  MUST(sim_loop_init(&ride->sim_loop, sim, 2, &status));
  ride->sim_loop.server.wake = ignore;
  load_world(&ride->sim_loop.server, world, level);
  ride->world = world_by_name(sim, "default", &status);
  ride->player.grant.access = ACCESS_SPECTATOR;
  ride->random = random_seeded(3);
  for (uint32_t index = 0; ride->body == 0; index++) {
    ride->body = body_record_is_vehicle(world_body_record(ride->world, index))
                     ? world_body_id(ride->world, index)
                     : 0;
  }
  Bytes text = {0};
  bytes_print(&text, "find_world: {name: default}");
  Answer answer = ask(ride, &ride->player, &text);
  ride->predictor =
      predictor_create(sim->config.tick_rate, sim->substeps, answer.reply->world, &status);
  MUST(ride->predictor != NULL);
  answer_free(answer);
  ride_snapshot(ride);
  return ride;
}

void ride_destroy(Ride *ride) {
  predictor_destroy(ride->predictor);
  Queue notes = mailbox_take(&ride->sim_loop.server.outbox, 0);
  for (ThreadMessage *note = NULL; (note = queue_pop(&notes)) != NULL;) {
    thread_message_destroy(note);
  }
  sim_loop_deinit(&ride->sim_loop);
  free(ride);
}

static Bytes need_as_text(const PredictorNeed *need, uint32_t world) {
  Bytes text = {0};
  if (need->kind == NEED_LOOK) {
    bytes_print(&text, "get_looks: {looks: [%u], definitions: true", need->look);
  } else if (need->kind == NEED_SCENE) {
    bytes_print(&text, "get_scene: {since: %u, levels: true", need->since);
  } else if (need->kind == NEED_ASSET) {
    bytes_print(&text, "fetch_asset: {asset: \"%s\"", need->asset);
  } else {
    bytes_print(&text, "fetch_tiles: {tiles: [");
    for (uint32_t i = 0; i < need->tile_count; i++) {
      bytes_print(&text, "{first_column: %u, first_row: %u},", need->tiles[i].first_column,
                  need->tiles[i].first_row);
    }
    bytes_print(&text, "]");
  }
  bytes_print(&text, ", world: %u}", world);
  return text;
}

static Bytes fetched(const Call *call, const Pb(AssetInfo) * info) {
  Bytes content = {0};
  if (info->size > 0) {
    const Asset *asset = ((Asset **)call->assets.data)[info->fetch - call->first_fetch_number];
    asset_read(asset, 0, info->size, bytes_extend(&content, info->size));
  }
  return content;
}

static void meet_need(Ride *ride, const PredictorNeed *need) {
  Status status = {0};
  Bytes text = need_as_text(need, ride->world->id);
  Answer answer = ask(ride, &ride->player, &text);
  if (need->kind == NEED_LOOK) {
    MUST(predictor_take_look(ride->predictor, answer.reply->looks->looks[0], &status));
  } else if (need->kind == NEED_SCENE) {
    MUST(predictor_take_scene(ride->predictor, answer.reply->scene, &status));
  } else if (need->kind == NEED_ASSET) {
    Bytes content = fetched(answer.call, answer.reply->asset);
    MUST(predictor_take_asset(ride->predictor, need->asset, content.data, content.size, &status));
    bytes_free(&content);
  }
  for (uint32_t i = 0; i < need->tile_count; i++) {
    Bytes content = fetched(answer.call, answer.reply->tile_assets->assets[i]);
    MUST(predictor_take_tile(ride->predictor, need->tiles[i].first_column, need->tiles[i].first_row,
                             content.data, content.size, &status));
    bytes_free(&content);
  }
  ride->needs[need->kind]++;
  answer_free(answer);
}

// With `steps`, after a tick.
static DrivenBodyState read_cockpit(Ride *ride, bool steps) {
  Sim *sim = ride->sim_loop.server.sim;
  Frame *frame = NULL;
  Status status = {0};
  ride->world->wanted = true;
  ride->world->due = steps;
  body_request_driven_state(sim, ride->world, ride->body, NULL, 0);
  MUST(sim_tick(sim, &frame, &status));
  DrivenBodyState cockpit = *(const DrivenBodyState *)frame->driven_bodies.data;
  frame_release(frame);
  return cockpit;
}

static Correction send_snapshot(Ride *ride, const DrivenBodyState *cockpit) {
  OwnStateStorage report;
  Pb(Snapshot) snapshot = PB(SNAPSHOT__INIT);
  snapshot.tick = ride->world->tick;
  snapshot.scene_version = ride->world->scene_version;
  snapshot.own = own_state_write(cockpit, &report);
  Correction correction;
  Status status = {0};
  MUST(predictor_take_snapshot(ride->predictor, &snapshot, &correction, &status));
  for (PredictorNeed need; predictor_next_need(ride->predictor, &need);) {
    meet_need(ride, &need);
  }
  return correction;
}

Correction ride_snapshot(Ride *ride) {
  DrivenBodyState cockpit = read_cockpit(ride, false);
  return send_snapshot(ride, &cockpit);
}

static Motion motion_of_cockpit(const Ride *ride, const DrivenBodyState *cockpit) {
  uint32_t model = body_record(ride->world, ride->body)->model;
  return motion_of_body(cockpit->motion, &ride->world->models[model].properties);
}

Motion ride_truth(Ride *ride) {
  DrivenBodyState cockpit = read_cockpit(ride, false);
  return motion_of_cockpit(ride, &cockpit);
}

// Five times a second or so it takes new ones, and mostly goes forward.
static Pb(Controls) lively_controls(Ride *ride) {
  Pb(Controls) *controls = &ride->controls;
  Vec3 axes = random_vector(&ride->random, 1);
  Vec3 buttons = random_vector(&ride->random, 1);
  controls->jump = false;
  if (random_between(&ride->random, 0, 12) < 1) {
    *controls = controls_write((QuantizedControls){{.throttle = min_float(axes.x + 0.8f, 1),
                                                    .steer = axes.y,
                                                    .brake = buttons.x < -0.8f ? 1 : 0,
                                                    .handbrake = buttons.x > 0.8f ? 1 : 0,
                                                    .turbo = buttons.y > 0.5f,
                                                    .jump = buttons.z > 0.8f},
                                                   axes.z});
  }
  return *controls;
}

static double corner_error(const PredictedPose *pose, Motion truth) {
  const float *q = pose->unsmoothed_orientation;
  const double *at = pose->unsmoothed_position;
  Point corner = {0.9, 0.5, 2};
  Point turned = point_sub(point_rotate(quat_of(v3(q[0], q[1], q[2]), q[3]), corner),
                           point_rotate(truth.orientation, corner));
  return point_length(
      point_add_scaled(point_sub((Point){at[0], at[1], at[2]}, truth.position), turned, 1));
}

RideErrors ride_drive(Ride *ride, uint32_t ticks, const Pb(Controls) * steady) {
  uint64_t start = ride->world->tick;
  Pb(Controls) *inputs = memory_zeroed(ticks, sizeof *inputs);
  PredictedPose *poses = memory_zeroed(ticks, sizeof *poses);
  double *corners = memory_zeroed(ticks, sizeof *corners);
  double *corrections = memory_zeroed(ticks, sizeof *corrections);
  RideErrors errors = {0};
  for (uint32_t done = 0, sent = 0; done < ticks; done++) {
    for (; sent < ticks && sent < done - done % 2 + RIDE_LEAD; sent++) {
      inputs[sent] = steady != NULL ? *steady : lively_controls(ride);
      predictor_add_input(ride->predictor, start + sent + 1, &inputs[sent]);
      cr_assert(predictor_pose(ride->predictor, (double)(start + sent + 1), &poses[sent]));
    }
    controls_apply(ride->sim_loop.server.sim, ride->world, ride->body,
                   controls_read(&inputs[done]));
    DrivenBodyState cockpit = read_cockpit(ride, true);
    corners[done] = corner_error(&poses[done], motion_of_cockpit(ride, &cockpit));
    for (uint32_t i = 0; i < cockpit.wheel_count; i++) {
      float apart = fabsf(poses[done].wheels[i].compression - cockpit.wheels[i].compression);
      errors.compression = fmax(errors.compression, apart);
    }
    errors.travelled += v3_length(cockpit.motion.velocity) * ride->world->tick_seconds;
    errors.touches += cockpit.vehicle.hull_contacts > 0;
    if (done % 2 == 1) {
      Correction correction = send_snapshot(ride, &cockpit);
      cr_assert(correction.is_measured);
      corrections[done / 2] = correction.distance;
    }
  }
  errors.corner = samples_compute_percentiles(corners, ticks);
  errors.correction = samples_compute_percentiles(corrections, ticks / 2);
  free(inputs);
  free(poses);
  free(corners);
  free(corrections);
  return errors;
}
