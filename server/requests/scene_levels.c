#include "server/requests/scene_levels.h"

#include "common/defs/space_values.h"
#include "server/replication/own_state.h"

enum { MAX_SCENE_LEVELS = 4096 };

typedef struct LevelReport {
  Pb(SceneLevel) level;
  Pb(Vec3) position;
  Pb(Quat) orientation;
  Pb(CollisionFilter) collision;
} LevelReport;

static Pb(SceneLevel) *
    write_level(const World *world, const PlacedLevel *placed, LevelReport *report) {
  uint64_t id = placed->id;
  Motion motion = motion_of_body(placed->body, &placed->properties);
  *report = (LevelReport){PB(SCENE_LEVEL__INIT), write_point(motion.position),
                          .orientation = write_rotation(motion.orientation)};
  Pb(SceneLevel) *level = &report->level;
  level->body = id;
  const CookedMesh *mesh = looks_find(&world->looks, body_record(world, id)->look)->collider->mesh;
  level->mesh = cooked_mesh_surface(mesh)->id;
  level->materials = mesh->materials != NULL ? mesh->materials->id : "";
  level->scale = placed->properties.sdf.voxel_size;
  level->position = &report->position;
  level->orientation = &report->orientation;
  level->friction = placed->properties.friction;
  level->restitution = placed->properties.restitution;
  level->collision = collision_filter_write(placed->properties.filter_bits, &report->collision);
  return level;
}

void scene_levels_write(const World *world, const SceneAccess *access, Arena *arena,
                        Pb(Scene) * scene) {
  const PlacedLevel *levels = (const PlacedLevel *)access->levels->levels.data;
  size_t count = access->levels->levels.size / sizeof *levels;
  scene->all_levels = true;
  scene->levels = arena_allocate(arena, count * sizeof(Pb(SceneLevel) *));
  for (size_t i = 0; i < count && scene->n_levels < MAX_SCENE_LEVELS; i++) {
    if (view_sphere_has_level(access->sphere, &levels[i]) &&
        !fog_hides(&access->fog, levels[i].id)) {
      scene->levels[scene->n_levels++] =
          write_level(world, &levels[i], arena_allocate(arena, sizeof(LevelReport)));
    }
  }
}
