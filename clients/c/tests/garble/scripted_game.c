#include "clients/c/tests/garble/scripted_game.h"

#include "common/wire/framing.h"

enum { MAX_ITEMS = 16 };
static const double frame_seconds = 1.0 / 60;

JounceClient *scripted_game_begin(const char *world) {
  JounceClient *client = client_create(
      &(JounceOptions){.flags = JOUNCE_NO_UDP | JOUNCE_NO_RECONNECT}, sizeof(JounceOptions), 1);
  jounce_join(client, world);
  client_open(client);
  return client;
}

// Reads both ends of the data, so that the sanitizers check its bounds.
static void touch(const void *data, size_t size) {
  if (size > 0) {
    (void)((const volatile uint8_t *)data)[0];
    (void)((const volatile uint8_t *)data)[size - 1];
  }
}

static void read_look(JounceClient *client, uint32_t number) {
  JounceLook look;
  JounceMesh mesh;
  if (jounce_get_look(client, number, &look, sizeof look) == JOUNCE_OK &&
      jounce_get_mesh(client, look.mesh, &mesh, sizeof mesh) == JOUNCE_OK) {
    for (size_t i = 0; i < 3 * (size_t)mesh.triangle_count; i++) {
      touch(mesh.vertices + 3 * (size_t)mesh.triangles[i], 3 * sizeof(float));
    }
  }
}

static void read_terrain(JounceClient *client, JounceArea area) {
  JounceTerrain terrain;
  if (jounce_get_terrain(client, &terrain, sizeof terrain) == JOUNCE_OK) {
    size_t end = (size_t)(area.first_row + area.rows - 1) * terrain.columns + area.first_column +
                 area.columns;
    touch(terrain.heights, end * sizeof(float));
    touch(terrain.materials, terrain.materials != NULL ? end : 0);
    touch(terrain.frictions, 256 * sizeof(float));
  }
}

static void take_events(JounceClient *client) {
  JounceEvent event;
  while (jounce_next_event(client, &event, sizeof event)) {
    touch(event.data, event.data_size);
    if (event.kind == JOUNCE_EVENT_JOINED) {
      JounceSpawn spawn = {.position = {20, 0, 20}, .on_ground = 1, .drive = 1};
      jounce_spawn_vehicle(client, &spawn, sizeof spawn, NULL);
    } else if (event.kind == JOUNCE_EVENT_LOOK) {
      read_look(client, (uint32_t)event.number);
    } else if (event.kind == JOUNCE_EVENT_TERRAIN) {
      read_terrain(client, event.area);
    }
  }
  event_queue_release(&client->context.events);
}

static void draw(JounceClient *client) {
  JounceBody bodies[MAX_ITEMS];
  JounceField fields[MAX_ITEMS];
  JounceWheel wheels[JOUNCE_MAX_WHEELS];
  JounceSection sections[MAX_ITEMS];
  uint32_t count = jounce_get_bodies(client, JOUNCE_DRAWN, bodies, MAX_ITEMS, sizeof *bodies);
  for (uint32_t i = 0; i < count && i < MAX_ITEMS; i++) {
    jounce_get_wheels(client, JOUNCE_DRAWN, bodies[i].id, wheels, JOUNCE_MAX_WHEELS,
                      sizeof *wheels);
  }
  count = jounce_get_fields(client, fields, MAX_ITEMS, sizeof *fields);
  for (uint32_t i = 0; i < count && i < MAX_ITEMS; i++) {
    jounce_get_sections(client, fields[i].id, sections, MAX_ITEMS, sizeof *sections);
  }
}

void scripted_game_run_frame(JounceClient *client) {
  client->context.now += frame_seconds;
  client_advance(client);
  take_events(client);
  JounceControls controls = {.throttle = 1, .steer = 0.2f};
  jounce_input(client, &controls, sizeof controls);
  draw(client);
}

size_t scripted_game_frame_size(const uint8_t *stream, size_t size) {
  FrameSpan span;
  Status status;
  return framing_scan(stream, size, size, &span, &status) == FRAME_WHOLE ? span.start + span.size
                                                                         : size;
}

int32_t scripted_game_play(const uint8_t *stream, size_t size) {
  JounceClient *client = scripted_game_begin(NULL);
  for (size_t at = 0, step = 0; at < size && client->state != JOUNCE_CLOSED; at += step) {
    step = scripted_game_frame_size(stream + at, size - at);
    client_receive(client, stream + at, step);
    scripted_game_run_frame(client);
  }
  int32_t code = client->state == JOUNCE_CLOSED ? (int32_t)client->ending.code : 0;
  client_destroy(client);
  return code;
}
