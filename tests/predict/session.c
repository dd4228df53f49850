#include "tests/predict/session.h"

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
  char folder[] = "/tmp/jounce-predict-XXXXXX";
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
typedef struct ServedCall {
  Call *call;
  Pb(ServerMessage) * reply;
} ServedCall;

static ServedCall serve_request(PredictionSession *session, Session *caller, Bytes *text) {
  YamlFile yaml;
  Status status = {0};
  Call *call = call_create(caller);
  call->request =
      (Pb(Request) *)yaml_file_read(&yaml, text, &jounce__v1__request__descriptor, &status);
  MUST(call->request != NULL);
  call->request->id = 1;
  while (server_serve_call(&session->sim_loop.server, call) == PROGRESS_AGAIN) {
  }
  status = call->status;
  MUST(status.code == STATUS_OK);
  yaml_file_deinit(&yaml);
  bytes_free(text);
  return (ServedCall){call,
                      jounce__v1__server_message__unpack(NULL, call->thread_message.packed.size,
                                                         call->thread_message.packed.data)};
}

static void served_call_free(ServedCall served) {
  jounce__v1__server_message__free_unpacked(served.reply, NULL);
  call_destroy(served.call);
}

void prediction_session_request(PredictionSession *session, const char *format, ...) {
  char line[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  Bytes text = {0};
  bytes_print(&text, "%s", line);
  served_call_free(serve_request(session, &session->logic, &text));
}

static void ignore(void *user) { (void)user; }

PredictionSession *prediction_session_create(Sim *sim, const char *world, const Bytes *level) {
  PredictionSession *session = memory_zeroed(1, sizeof *session);
  Status status = {0};
  MUST(sim_loop_init(&session->sim_loop, sim, 2, &status));
  session->sim_loop.server.wake = ignore;
  load_world(&session->sim_loop.server, world, level);
  session->world = world_by_name(sim, "default", &status);
  session->player.grant.access = ACCESS_SPECTATOR;
  session->random = random_seeded(3);
  for (uint32_t index = 0; session->body == 0; index++) {
    session->body = body_record_is_vehicle(world_body_record(session->world, index))
                        ? world_body_id(session->world, index)
                        : 0;
  }
  Bytes text = {0};
  bytes_print(&text, "find_world: {name: default}");
  ServedCall served = serve_request(session, &session->player, &text);
  session->predictor =
      predictor_create(sim->config.tick_rate, sim->substeps, served.reply->world, &status);
  MUST(session->predictor != NULL);
  served_call_free(served);
  prediction_session_snapshot(session);
  return session;
}

void prediction_session_destroy(PredictionSession *session) {
  predictor_destroy(session->predictor);
  Queue messages = mailbox_take(&session->sim_loop.server.outbox, 0);
  for (ThreadMessage *message = NULL; (message = queue_pop(&messages)) != NULL;) {
    thread_message_destroy(message);
  }
  sim_loop_deinit(&session->sim_loop);
  free(session);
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

static Bytes read_fetched(const Call *call, const Pb(AssetInfo) * info) {
  Bytes content = {0};
  if (info->size > 0) {
    const Asset *asset = ((Asset **)call->assets.data)[info->fetch - call->first_fetch_number];
    asset_read(asset, 0, info->size, bytes_extend(&content, info->size));
  }
  return content;
}

static void serve_need(PredictionSession *session, const PredictorNeed *need) {
  Status status = {0};
  Bytes text = need_as_text(need, session->world->id);
  ServedCall served = serve_request(session, &session->player, &text);
  if (need->kind == NEED_LOOK) {
    MUST(predictor_take_look(session->predictor, served.reply->looks->looks[0], &status));
  } else if (need->kind == NEED_SCENE) {
    MUST(predictor_take_scene(session->predictor, served.reply->scene, &status));
  } else if (need->kind == NEED_ASSET) {
    Bytes content = read_fetched(served.call, served.reply->asset);
    MUST(
        predictor_take_asset(session->predictor, need->asset, content.data, content.size, &status));
    bytes_free(&content);
  }
  for (uint32_t i = 0; i < need->tile_count; i++) {
    Bytes content = read_fetched(served.call, served.reply->tile_assets->assets[i]);
    MUST(predictor_take_tile(session->predictor, need->tiles[i].first_column,
                             need->tiles[i].first_row, content.data, content.size, &status));
    bytes_free(&content);
  }
  session->needs[need->kind]++;
  served_call_free(served);
}

// Reads the vehicle's state back, after stepping one tick if `steps` is set.
static DrivenBodyState read_driven_state(PredictionSession *session, bool steps) {
  Sim *sim = session->sim_loop.server.sim;
  Frame *frame = NULL;
  Status status = {0};
  session->world->wanted = true;
  session->world->due = steps;
  body_request_driven_state(sim, session->world, session->body, NULL, 0);
  MUST(sim_tick(sim, &frame, &status));
  DrivenBodyState driven = *(const DrivenBodyState *)frame->driven_bodies.data;
  frame_release(frame);
  return driven;
}

static Correction send_snapshot(PredictionSession *session, const DrivenBodyState *driven) {
  OwnStateStorage storage;
  Pb(Snapshot) snapshot = PB(SNAPSHOT__INIT);
  snapshot.tick = session->world->tick;
  snapshot.scene_version = session->world->scene_version;
  snapshot.own = own_state_write(driven, &storage);
  Correction correction;
  Status status = {0};
  MUST(predictor_take_snapshot(session->predictor, &snapshot, &correction, &status));
  for (PredictorNeed need; predictor_next_need(session->predictor, &need);) {
    serve_need(session, &need);
  }
  return correction;
}

Correction prediction_session_snapshot(PredictionSession *session) {
  DrivenBodyState driven = read_driven_state(session, false);
  return send_snapshot(session, &driven);
}

static Motion motion_of_driven(const PredictionSession *session, const DrivenBodyState *driven) {
  uint32_t model = body_record(session->world, session->body)->model;
  return motion_of_body(driven->state.body, &session->world->models[model].properties);
}

Motion prediction_session_server_motion(PredictionSession *session) {
  DrivenBodyState driven = read_driven_state(session, false);
  return motion_of_driven(session, &driven);
}

// The controls change about five times a second, and mostly drive forward.
static Pb(Controls) random_controls(PredictionSession *session) {
  Pb(Controls) *controls = &session->controls;
  Vec3 axes = random_vector(&session->random, 1);
  Vec3 buttons = random_vector(&session->random, 1);
  controls->jump = false;
  if (random_between(&session->random, 0, 12) < 1) {
    *controls = controls_write((Controls){.throttle = min_float(axes.x + 0.8f, 1),
                                          .steer = axes.y,
                                          .brake = buttons.x < -0.8f ? 1 : 0,
                                          .handbrake = buttons.x > 0.8f ? 1 : 0,
                                          .strafe = axes.z,
                                          .buttons = (buttons.y > 0.5f ? BUTTON_TURBO : 0) |
                                                     (buttons.z > 0.8f ? BUTTON_JUMP : 0)});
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

PredictionErrors prediction_session_drive(PredictionSession *session, uint32_t ticks,
                                          const Pb(Controls) * steady) {
  uint64_t start = session->world->tick;
  Pb(Controls) *inputs = memory_zeroed(ticks, sizeof *inputs);
  PredictedPose *poses = memory_zeroed(ticks, sizeof *poses);
  double *corners = memory_zeroed(ticks, sizeof *corners);
  double *corrections = memory_zeroed(ticks, sizeof *corrections);
  PredictionErrors errors = {0};
  for (uint32_t done = 0, sent = 0; done < ticks; done++) {
    for (; sent < ticks && sent < done - done % 2 + SESSION_LEAD_TICKS; sent++) {
      inputs[sent] = steady != NULL ? *steady : random_controls(session);
      predictor_add_input(session->predictor, start + sent + 1, &inputs[sent]);
      cr_assert(predictor_pose(session->predictor, (double)(start + sent + 1), &poses[sent]));
    }
    body_set_controls(session->sim_loop.server.sim, session->world, session->body,
                      controls_read(&inputs[done]));
    DrivenBodyState driven = read_driven_state(session, true);
    corners[done] = corner_error(&poses[done], motion_of_driven(session, &driven));
    for (uint32_t i = 0; i < driven.wheel_count; i++) {
      float apart = fabsf(poses[done].wheels[i].compression - driven.state.wheels[i].compression);
      errors.compression = fmax(errors.compression, apart);
    }
    errors.travelled += v3_length(driven.state.body.velocity) * session->world->tick_seconds;
    errors.touches +=
        (driven.controller == CONTROLLER_HOVER ? driven.state.hover.hull_contacts
                                               : driven.state.wheeled.hull_contacts) > 0;
    if (done % 2 == 1) {
      Correction correction = send_snapshot(session, &driven);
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
