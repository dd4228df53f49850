#include "tests/fuzz/fuzz_client.h"

#include <sanitizer/asan_interface.h>

#include "clients/c/core/client.h"
#include "tests/fuzz/require.h"

enum { MOST_READ = 24 };

static JounceSpawn spawn = {.position = {28, 1, 34}, .orientation.w = 1, .drive = 1};

static void require_readable(const void *start, size_t size) {
  require(__asan_region_is_poisoned((void *)start, size) == NULL);
}

static void require_finite(JounceVec3 vector) { require(isfinite(vector.x + vector.y + vector.z)); }

JounceClient *fuzz_client_create(const char *token, uint32_t flags) {
  const JounceOptions options = {
      .address = "127.0.0.1:1", .token = token, .flags = flags % FUZZ_CLIENT_HOVERS};
  JounceClient *client = client_create(&options, sizeof options, 1);
  spawn.model = (flags & FUZZ_CLIENT_HOVERS) != 0 ? "hover" : "car";
  jounce_join(client, "take");
  client_open(client);
  return client;
}

void fuzz_client_destroy(JounceClient *client) { client_destroy(client); }

void fuzz_client_receive(JounceClient *client, const uint8_t *message, size_t size) {
  client_receive_message(client, message, size);
}

static void read_events(JounceClient *client) {
  JounceEvent event;
  while (jounce_next_event(client, &event, sizeof event)) {
    require_readable(event.data, event.data_size);
    if (event.kind == JOUNCE_EVENT_JOINED &&
        (client->context.settings.flags & JOUNCE_NO_PREDICTION) == 0) {
      jounce_spawn_vehicle(client, &spawn, sizeof spawn, NULL);
    }
  }
  event_queue_release(&client->context.events);
}

static void read_look(JounceClient *client, uint32_t number) {
  JounceLook look;
  JounceMesh mesh;
  if (jounce_get_look(client, number, &look, sizeof look) != JOUNCE_OK ||
      look.shape != JOUNCE_SHAPE_MESH ||
      jounce_get_mesh(client, look.mesh, &mesh, sizeof mesh) != JOUNCE_OK) {
    return;
  }
  require_readable(mesh.vertices, mesh.vertex_count * sizeof(float[3]));
  for (size_t i = 0; i < 3 * (size_t)mesh.triangle_count; i++) {
    require(mesh.triangles[i] < mesh.vertex_count);
  }
}

static void read_bodies(JounceClient *client, uint32_t moment) {
  JounceBody bodies[MOST_READ];
  JounceWheel wheels[JOUNCE_MAX_WHEELS];
  uint32_t count = jounce_get_bodies(client, moment, bodies, MOST_READ, sizeof *bodies);
  for (uint32_t i = 0; i < count && i < MOST_READ; i++) {
    require_finite(bodies[i].position);
    require_finite(bodies[i].velocity);
    require(isfinite(bodies[i].orientation.w) && bodies[i].wheel_count <= JOUNCE_MAX_WHEELS);
    jounce_get_wheels(client, moment, bodies[i].id, wheels, JOUNCE_MAX_WHEELS, sizeof *wheels);
    read_look(client, bodies[i].look);
  }
}

static void read_scenery(JounceClient *client) {
  JounceTerrain terrain;
  if (jounce_get_terrain(client, &terrain, sizeof terrain) == JOUNCE_OK) {
    size_t samples = (size_t)terrain.columns * terrain.rows;
    require_readable(terrain.heights, samples * sizeof(float));
    require_readable(terrain.materials, terrain.materials != NULL ? samples : 0);
  }
  JounceField fields[MOST_READ];
  JounceSection sections[MOST_READ];
  uint32_t count = jounce_get_fields(client, fields, MOST_READ, sizeof *fields);
  for (uint32_t i = 0; i < count && i < MOST_READ; i++) {
    jounce_get_sections(client, fields[i].id, sections, MOST_READ, sizeof *sections);
  }
}

const Bytes *fuzz_client_play_frame(JounceClient *client, double seconds) {
  static Bytes sent;
  client->context.now += seconds;
  client_open(client);
  client_advance(client);
  read_events(client);
  jounce_input(client, &(JounceControls){.throttle = 1, .steer = 0.3f}, sizeof(JounceControls));
  JounceStatus status;
  jounce_get_status(client, &status, sizeof status);
  read_bodies(client, (uint32_t)(client->context.now * 1000) % (JOUNCE_UNSMOOTHED + 1));
  read_scenery(client);
  sent.size = 0;
  bytes_append(&sent, client_output(client)->data, client_output(client)->size);
  client_output(client)->size = client->context.lane.datagrams.count = 0;
  return &sent;
}
