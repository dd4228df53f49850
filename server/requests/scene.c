// Requests for what a client needs in order to draw and predict a world.
#include <stdlib.h>

#include "common/defs/model_report.h"
#include "server/protocol/checks.h"
#include "server/requests/handlers.h"
#include "server/requests/scene_levels.h"
#include "server/sim/field.h"
#include "server/state/player_view.h"
#include "server/state/shape_values.h"

// A Look with the messages that it points to.
typedef struct LookReport {
  Pb(Look) look;
  BodyShapeReport shape;
  Pb(Vec3) shape_origin, center_of_mass, hubs[MAX_WHEELS];
  Pb(WheelLook) wheels[MAX_WHEELS];
  Pb(WheelLook) * wheel_list[MAX_WHEELS];
  ModelReport model;
} LookReport;

static void write_vehicle(const VehicleModel *model, const Look *look, LookReport *report) {
  Point origin = point_of_vector(v3_sub(model->hull_center, model->origin));
  if (look->collider != NULL) {
    const CookedMesh *mesh = look->collider->mesh;
    origin = point_add_scaled(origin, shape_measures_middle(&mesh->measures), -report->shape.scale);
  }
  report->shape_origin = write_point(origin);
  report->look.shape_origin = &report->shape_origin;
  for (uint32_t i = 0; i < model->wheel_count; i++) {
    Pb(WheelLook) *wheel = report->wheel_list[i] = &report->wheels[i];
    report->hubs[i] = write_point(point_of_vector(v3_sub(model->wheels[i].hub, model->origin)));
    *wheel = (Pb(WheelLook))PB(WHEEL_LOOK__INIT);
    wheel->hub = &report->hubs[i];
    wheel->radius = model->wheels[i].radius;
    wheel->width = model->wheels[i].width;
    wheel->travel = model->wheels[i].travel;
    wheel->steer = model->wheels[i].steer;
  }
  report->look.wheels = report->wheel_list;
  report->look.n_wheels = model->wheel_count;
}

static Pb(Look) * write_look(const Sim *sim, const World *world, const Look *look,
                             bool with_definition, LookReport *report) {
  report->look = (Pb(Look))PB(LOOK__INIT);
  report->look.look = look->number;
  report->look.shape = write_body_shape(&look->properties, look->collider, &report->shape);
  if (look->collider != NULL) {
    report->look.shape->mesh = cooked_mesh_surface(look->collider->mesh)->id;
  }
  report->look.scale = report->shape.scale;
  report->look.static_ = body_properties_is_static(&look->properties);
  report->look.kinematic = look->properties.body_type == BODY_KINEMATIC;
  report->center_of_mass =
      write_point(point_sub((Point){0}, point_of_vector(look->properties.origin)));
  report->look.center_of_mass = &report->center_of_mass;
  if (look->properties.controller != CONTROLLER_NONE) {
    report->look.model = world->models[look->model].name;
    const VehicleModel *model = world_model(sim, world, look->model);
    write_vehicle(model, look, report);
    if (with_definition) {
      model_report_write(model, &report->model, &report->look);
    }
  }
  return &report->look;
}

Progress handle_get_looks(ServerState *server, Call *call) {
  const Pb(GetLooks) *request = call->request->get_looks;
  const World *world = world_by_id(server->sim, request->world, &call->status);
  if (world == NULL || (request->n_looks > MAX_REQUESTED_LOOKS &&
                        !status_fail(&call->status, STATUS_TOO_LARGE, "looks",
                                     "%zu are over the limit of %d a request", request->n_looks,
                                     MAX_REQUESTED_LOOKS))) {
    return PROGRESS_FAILED;
  }
  LookReport *reports = memory_zeroed(request->n_looks, sizeof *reports);
  Pb(Look) * list[MAX_REQUESTED_LOOKS];
  Pb(Looks) looks = PB(LOOKS__INIT);
  looks.looks = list;
  for (size_t i = 0; i < request->n_looks; i++) {
    const Look *look = looks_find(&world->looks, request->looks[i]);
    if (look != NULL) {
      list[looks.n_looks++] =
          write_look(server->sim, world, look, request->definitions, &reports[i]);
    }
  }
  SERVER_MESSAGE(message, LOOKS, looks, &looks);
  call_reply(call, &message);
  free(reports);
  return PROGRESS_DONE;
}

typedef struct FieldReport {
  Pb(SceneField) field;
  Pb(Vec3) position, velocity, angular_velocity;
  Pb(Quat) orientation;
} FieldReport;

static Pb(SceneField) * write_field(const World *world, const FieldEntry *entry,
                                    ProtobufCAllocator *allocator, FieldReport *report) {
  Motion motion = field_motion(world, entry);
  *report = (FieldReport){PB(SCENE_FIELD__INIT), write_point(motion.position),
                          write_point(point_of_vector(motion.velocity)),
                          write_point(point_of_vector(motion.angular_velocity)),
                          write_rotation(motion.orientation)};
  Pb(Field) *definition =
      jounce__v1__field__unpack(allocator, entry->def.record.size, entry->def.record.data);
  definition->position = &report->position;
  definition->orientation = &report->orientation;
  definition->velocity = &report->velocity;
  definition->angular_velocity = &report->angular_velocity;
  report->field.field = entry->id;
  report->field.definition = definition;
  report->field.asset = entry->def.asset != NULL ? entry->def.asset->id : "";
  return &report->field;
}

// Returns what a client with version `since` knows, for a role that may see the whole scene.
static KnownScene known_whole_scene(const World *world, uint32_t since) {
  uint32_t version = since <= world->scene_version ? since : 0;
  return (KnownScene){version, version, .sphere.radius = INFINITY};
}

static void write_tiles(const World *world, ViewSphere sphere, KnownScene known, Arena *arena,
                        Pb(Scene) * scene) {
  const TerrainEdits *edits = &world->edits;
  scene->all_tiles = known.version == 0 || known.world_version < edits->cleared_version;
  scene->tiles = arena_allocate(arena, edits->count * sizeof(Pb(SceneTile) *));
  Pb(SceneTile) *reports = arena_allocate(arena, edits->count * sizeof *reports);
  for (uint32_t i = 0; i < edits->count; i++) {
    uint32_t tile = edits->tiles[i].tile;
    if (view_sphere_has_tile(sphere, world, tile) &&
        (scene->all_tiles || edits->tiles[i].version > known.world_version ||
         !view_sphere_has_tile(known.sphere, world, tile))) {
      SampleArea area = heightmap_tile_area(&world->terrain->map, tile);
      reports[i] = (Pb(SceneTile))PB(SCENE_TILE__INIT);
      reports[i].first_column = (uint32_t)area.column;
      reports[i].first_row = (uint32_t)area.row;
      reports[i].columns = (uint32_t)area.columns;
      reports[i].rows = (uint32_t)area.rows;
      reports[i].asset = edits->tiles[i].asset->id;
      scene->tiles[scene->n_tiles++] = &reports[i];
    }
  }
}

Progress handle_get_scene(ServerState *server, Call *call) {
  const Pb(GetScene) *request = call->request->get_scene;
  const World *world = world_by_id(server->sim, request->world, &call->status);
  SceneAccess access;
  if (world == NULL || !player_view_get_scene_access(server, call, world, &access)) {
    return PROGRESS_FAILED;
  }
  KnownScene known = access.view != NULL
                         ? scene_view_record_reply(access.view, world, request->since)
                         : known_whole_scene(world, request->since);
  uint32_t offset = access.view != NULL ? access.view->version_offset : 0;
  Arena arena = {.limit = SIZE_MAX};
  ProtobufCAllocator allocator = arena_allocator(&arena);
  FieldReport *reports = arena_allocate(&arena, world->field_count * sizeof *reports);
  Pb(SceneField) * list[WORLD_MAX_FIELDS];
  Pb(Scene) scene = PB(SCENE__INIT);
  scene.version = world->scene_version + offset;
  scene.tick = world->tick;
  scene.fields = list;
  for (uint32_t i = 0; i < world->field_count; i++) {
    if (view_sphere_has_field(access.sphere, world, &world->fields[i])) {
      list[scene.n_fields++] = write_field(world, &world->fields[i], &allocator, &reports[i]);
    }
  }
  write_tiles(world, access.sphere, known, &arena, &scene);
  if (request->levels &&
      (known.version == 0 || known.world_version < world->level_version ||
       (access.view != NULL && known.level_digest != access.view->level_digest))) {
    scene_levels_write(world, &access, &arena, &scene);
  }
  SERVER_MESSAGE(message, SCENE, scene, &scene);
  call_reply(call, &message);
  arena_deinit(&arena);
  return PROGRESS_DONE;
}
