#include "tests/support/scene_worlds.h"

#include "tests/support/scene_assert.h"

enum { SCENE_MAX_WORLDS = 1024 };

static struct {
  Vec origin;
  int created;
  int count;
  SceneWorld *worlds[SCENE_MAX_WORLDS];
} live;

void scene_worlds_begin(Vec origin) {
  live.origin = origin;
  live.created = live.count = 0;
}

// It asks the server, since a test may have made or destroyed worlds with requests of its own.
void scene_worlds_end(void) {
  Pb(ListWorlds) request = PB(LIST_WORLDS__INIT);
  const Pb(WorldList) *list = scene_send(NULL, &request.base)->worlds;
  for (size_t i = 0; i < list->n_worlds; i++) {
    scene_destroy_world(&(SceneWorld){.id = list->worlds[i]->id});
  }
}

SceneWorld *scene_create_world(SceneWorldDef def) {
  ASSERT(live.count < SCENE_MAX_WORLDS);
  Pb(CreateWorld) *request = (Pb(CreateWorld) *)scene_server_parse(
      &jounce__v1__create_world__descriptor, def.yaml != NULL ? def.yaml : "");
  request->name =
      def.name != NULL ? scene_format("%s", def.name) : scene_format("world %d", live.created);
  if (def.terrain != NULL) {
    request->terrain = scene_terrain_create(def.terrain);
  }
  request->terrain_origin = scene_write_vec(live.origin);
  if (def.weightless || vec_length(def.gravity) > 0) {
    request->gravity = scene_write_vec(def.gravity);
  }
  request->paused = true;
  request->never_sleep = !def.sleeps;

  SceneWorld *world = SCENE_NEW(SceneWorld, 1);
  *world = (SceneWorld){scene_send(NULL, &request->base)->world->id, request->name, live.origin};
  if (def.terrain != NULL) {
    scene_request(NULL, "release_terrain", "terrain: '%s'", request->terrain);
  }
  Pb(FollowEvents) follow = PB(FOLLOW_EVENTS__INIT);
  scene_send(world, &follow.base);
  live.worlds[live.count++] = world;
  live.created++;
  return world;
}

void scene_destroy_world(SceneWorld *world) {
  Pb(DestroyWorld) request = PB(DESTROY_WORLD__INIT);
  scene_send(world, &request.base);
  int kept = 0;
  for (int i = 0; i < live.count; i++) {
    live.worlds[kept] = live.worlds[i];
    kept += live.worlds[i] != world;
  }
  live.count = kept;
}

void scene_step_worlds(SceneWorld *const *worlds, int count, int ticks) {
  Pb(Step) *steps = SCENE_NEW(Pb(Step), count);
  Pb(Request) *requests = SCENE_NEW(Pb(Request), count);
  for (int i = 0; i < count; i++) {
    jounce__v1__step__init(&steps[i]);
    steps[i].ticks = (uint32_t)ticks;
    requests[i] = scene_wrap(worlds[i], &steps[i].base);
  }
  Pb(ServerMessage) **replies = scene_server_serve(requests, count);
  for (int i = 0; i < count; i++) {
    scene_accepted(replies[i]);
  }
}

void scene_step(int ticks) { scene_step_worlds(live.worlds, live.count, ticks); }

void scene_step_world(SceneWorld *world, int ticks) { scene_step_worlds(&world, 1, ticks); }

const Pb(WorldInfo) * scene_world_info(const SceneWorld *world) {
  const Pb(WorldInfo) *info = scene_request(NULL, "find_world", "id: %u", world->id)->world;
  scene_note_read(world->name, info->tick, 0);
  return info;
}

uint64_t scene_world_hash(const SceneWorld *world) {
  Pb(HashWorld) request = PB(HASH_WORLD__INIT);
  const Pb(WorldHash) *hash = scene_send(world, &request.base)->hash;
  scene_note_read(world->name, hash->tick, 0);
  return hash->hash;
}

const Pb(Event) * scene_next_event(const SceneWorld *world) {
  return scene_server_take_event(world->id);
}

const Pb(Event) * scene_next_event_of(const SceneWorld *world, Pb(Event__KindCase) kind) {
  const Pb(Event) *event = scene_next_event(world);
  while (event != NULL && event->kind_case != kind) {
    event = scene_next_event(world);
  }
  return event;
}
