// Requests about the server itself.
#include <stdlib.h>

#include "platform/clock.h"
#include "server/protocol/checks.h"
#include "server/requests/handlers.h"
#include "server/sim/world.h"
#include "shaders/physics/records/constants.h"

static Pb(Limits) write_limits(const ServerState *server) {
  const Sim *sim = server->sim;
  Pb(Limits) limits = PB(LIMITS__INIT);
  limits.max_frame_bytes = MAX_FRAME_BYTES;
  limits.max_bodies = sim->config.max_bodies;
  limits.max_worlds = sim->config.max_worlds;
  limits.max_connections = server->max_connections;
  limits.max_terrain_side = HEIGHTMAP_MAX_SIDE;
  limits.terrain_bytes = gpu_info(sim->gpu)->terrain_words * sizeof(uint32_t);
  limits.max_upload_bytes = MAX_UPLOAD_BYTES;
  limits.max_name_bytes = MAX_NAME_BYTES;
  limits.max_step_ticks = MAX_STEP_TICKS;
  limits.max_state_bodies = SIM_MAX_READBACKS;
  limits.max_coordinate = MAX_COORDINATE;
  limits.max_speed = MAX_SPEED;
  limits.max_angular_speed = MAX_ANGULAR_SPEED;
  limits.max_mesh_triangles = MESH_MAX_TRIANGLES;
  limits.shape_bytes = sim->shape_pool.words * sizeof(float);
  limits.max_query_points = MAX_QUERY_POINTS;
  return limits;
}

// Adds the parts of the welcome that are specific to this connection, and replies.
static Progress reply_welcome(ServerState *server, Call *call, Pb(Welcome) welcome) {
  Session *session = call->session;
  World *world = world_at(server->sim, session->grant.world_index, session->grant.world);
  WorldReport report;
  welcome.role = (Pb(Role))(session->grant.access + 1);
  welcome.player = session->grant.player;
  if (session->seat != NULL) {
    welcome.resume_ticket = session->seat->ticket;
    welcome.resumed = session->seat->is_resumed;
    welcome.relays_taken = session->seat->relays_accepted;
    welcome.grace_seconds = server->seats.config.grace_seconds;
  }
  if (session->seat != NULL && world != NULL) {
    welcome.world = write_world(server, session, world, &report);
    welcome.bodies = seat_list_bodies(session->seat, world, &welcome.n_bodies);
  }
  Pb(Lane) lane = PB(LANE__INIT);
  lane.id = session->lane.id;
  lane.client_key = (ProtobufCBinaryData){LANE_KEY_BYTES, session->lane.client};
  lane.server_key = (ProtobufCBinaryData){LANE_KEY_BYTES, session->lane.server};
  welcome.lane = lane.id != 0 ? &lane : NULL;
  SERVER_MESSAGE(message, WELCOME, welcome, &welcome);
  call_reply(call, &message);
  free(welcome.bodies);
  return PROGRESS_DONE;
}

// The I/O thread has already turned away versions that this server does not speak.
Progress handle_hello(ServerState *server, Call *call) {
  if (call->session->is_greeted) {
    status_fail(&call->status, STATUS_WRONG_STATE, "", "this connection has already said hello");
    return PROGRESS_FAILED;
  }
  if (!session_admit(server, call)) {
    return PROGRESS_FAILED;
  }
  call->session->is_greeted = true;

  Pb(Vec3) up = write_point((Point){0, 1, 0});
  Pb(Vec3) forward = write_point((Point){0, 0, 1});
  Pb(Units) units = PB(UNITS__INIT);
  units.length = "m";
  units.mass = "kg";
  units.time = "s";
  units.angle = "rad";
  units.up = &up;
  units.forward = &forward;
  units.right_handed = true;

  GpuInfo info = *gpu_info(server->sim->gpu);
  Pb(Device) device = PB(DEVICE__INIT);
  device.name = info.name;
  device.driver = info.driver;
  device.gpu = info.is_gpu;

  Pb(Limits) limits = write_limits(server);
  Pb(Welcome) welcome = PB(WELCOME__INIT);
  welcome.protocol_version = PROTOCOL_VERSION;
  welcome.server_version = JOUNCE_VERSION;
  welcome.units = &units;
  welcome.tick_rate = server->sim->config.tick_rate;
  welcome.substeps = server->sim->substeps;
  welcome.limits = &limits;
  welcome.device = &device;
  return reply_welcome(server, call, welcome);
}

Progress handle_get_status(ServerState *server, Call *call) {
  StatsSample sample = server_stats_read(&server->stats);
  Pb(PassTime) passes[PASS_COUNT];
  Pb(PassTime) * pass_list[PASS_COUNT];
  for (Pass pass = 0; pass < PASS_COUNT; pass++) {
    passes[pass] = (Pb(PassTime))PB(PASS_TIME__INIT);
    passes[pass].name = (char *)gpu_pass_name(pass);
    passes[pass].ms = sample.pass_ms[pass];
    pass_list[pass] = &passes[pass];
  }
  Pb(ServerStatus) report = PB(SERVER_STATUS__INIT);
  report.uptime_seconds = (double)(clock_now_ns() - sample.started_ns) / NS_PER_SECOND;
  report.connections = sample.connections;
  report.worlds = server->sim->world_count;
  report.bodies = server->sim->body_count;
  report.ticks = sample.ticks;
  report.late_ticks = sample.late_ticks;
  report.tick_median_ms = sample.tick_ms.median;
  report.tick_p99_ms = sample.tick_ms.p99;
  report.tick_max_ms = sample.tick_ms.max;
  report.n_passes = PASS_COUNT;
  report.passes = pass_list;
  report.device_bytes = gpu_info(server->sim->gpu)->device_bytes;
  report.terrain_bytes_used = server->sim->terrain_pool.words_used * sizeof(uint32_t);
  report.shape_bytes_used = server->sim->shape_pool.words_used * sizeof(float);
  report.dropped_pairs = server->sim->dropped_pairs;
  report.shapes = shape_cooker_mesh_count(&server->cooker);
  report.resident_bytes = server_stats_resident_bytes();
  report.refused_datagrams = sample.refused_datagrams;
  report.upload_bytes = server->upload_bytes;
  SERVER_MESSAGE(message, STATUS, status, &report);
  return call_reply(call, &message);
}
