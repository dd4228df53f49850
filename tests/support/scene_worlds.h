// Paused worlds, their clock and their events.
#ifndef JOUNCE_TESTS_SUPPORT_SCENE_WORLDS_H
#define JOUNCE_TESTS_SUPPORT_SCENE_WORLDS_H

#include "tests/support/scene_memory.h"
#include "tests/support/scene_requests.h"
#include "tests/support/scene_terrain.h"

#define GRAVITY 9.81
#define TICK (1.0 / 60) // in seconds, at the default rate

typedef struct SceneWorldDef {
  char unused;      // lets a macro's list of members be empty
  const char *name; // failures show it. Default: "world N", counted from 0
  const SceneTerrain *terrain;
  bool weightless;
  Vec gravity;      // zero is the default gravity
  bool sleeps;      // off by default, since sleep would hide creep and jitter
  const char *yaml; // further members of CreateWorld, such as "contact_threshold: 1"
} SceneWorldDef;

// Takes members of SceneWorldDef, or nothing.
#define scene_world(...) scene_create_world((SceneWorldDef){.unused = 0, __VA_ARGS__})
SceneWorld *scene_create_world(SceneWorldDef def);
void scene_destroy_world(SceneWorld *world);

// Advances every world, in shared ticks.
void scene_step(int ticks);
// Advances only the given worlds.
void scene_step_worlds(SceneWorld *const *worlds, int count, int ticks);
void scene_step_world(SceneWorld *world, int ticks);

const Pb(WorldInfo) * scene_world_info(const SceneWorld *world);
uint64_t scene_world_hash(const SceneWorld *world);

// Takes the world's oldest event that has not been taken yet. Returns NULL if there is none.
const Pb(Event) * scene_next_event(const SceneWorld *world);
// The same, dropping events of other kinds on the way. `kind` is like PB(EVENT__KIND_CONTACT).
const Pb(Event) * scene_next_event_of(const SceneWorld *world, Pb(Event__KindCase) kind);

// These two are for scene_run. The origin is that of the worlds to come.
void scene_worlds_begin(Vec origin);
void scene_worlds_end(void);

#endif
