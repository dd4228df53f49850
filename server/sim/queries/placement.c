#include "server/sim/queries/placement.h"

#include "server/sim/terrain_edits.h"

// The limit on the distance from the centre of mass to a hull's far corner, in cells. It bounds the
// terrain that one body searches.
static const double max_reach_cells = 256;

// The terrain's height at an offset from a point. Leaves `height` alone off the terrain.
static bool height_near(const World *world, Point position, Vec3 offset, double *height) {
  Point origin = world->terrain_origin;
  if (!terrain_edits_surface(world, position.x + offset.x - origin.x,
                             position.z + offset.z - origin.z, height)) {
    return false;
  }
  *height += origin.y;
  return true;
}

// The terrain's mean normal over the vehicle's length.
static Vec3 mean_normal(const World *world, Point position, double height, float reach) {
  const Vec3 offsets[] = {v3(-reach, 0, 0), v3(reach, 0, 0), v3(0, 0, -reach), v3(0, 0, reach)};
  double around[] = {height, height, height, height};
  for (size_t i = 0; i < COUNT_OF(offsets); i++) {
    height_near(world, position, offsets[i], &around[i]);
  }
  return v3_unit(v3((float)(around[0] - around[1]), 2 * reach, (float)(around[2] - around[3])));
}

// Raises the body until one of its points, given from the centre of mass, is not underground.
static void lift_clear(const World *world, Vec3 origin, Vec3 point, Motion *motion) {
  Vec3 offset = quat_rotate(motion->orientation, v3_sub(point, origin));
  double height = 0;
  if (height_near(world, motion->position, offset, &height)) {
    motion->position.y = fmax(motion->position.y, height - offset.y);
  }
}

static void lift_box_clear(const World *world, Vec3 origin, Box box, Motion *motion) {
  lift_clear(world, origin, box.center, motion);
  for (uint32_t corner = 0; corner < 8; corner++) {
    Vec3 signs = v3(corner & 1U ? 1 : -1, corner & 2U ? 1 : -1, corner & 4U ? 1 : -1);
    lift_clear(world, origin, v3_add(box.center, v3_mul(box.extent, signs)), motion);
  }
}

static bool find_ground(const World *world, Point position, double *height, Status *status) {
  return (world->terrain != NULL && height_near(world, position, v3_all(0), height)) ||
         status_fail(status, STATUS_INVALID, "on_ground", "there is no terrain at x %g, z %g",
                     position.x, position.z);
}

bool placement_stand_vehicle(const World *world, const VehicleModel *model, Motion *motion,
                             Status *status) {
  double height = 0;
  if (!find_ground(world, motion->position, &height, status)) {
    return false;
  }
  Vec3 normal = mean_normal(world, motion->position, height, 0.7f * model->hull_half.z);
  Quat tilt = quat_unit(quat_of(v3(normal.z, 0, -normal.x), 1 + normal.y));
  motion->orientation = quat_unit(quat_multiply(tilt, motion->orientation));

  float stiffness = 0;
  for (uint32_t i = 0; i < model->wheel_count; i++) {
    stiffness += model->wheels[i].stiffness;
  }
  float sag = model->mass * max_float(-v3_dot(vector_of_point(world->gravity), normal), 0) /
              max_float(stiffness, 1e-9f);

  motion->position.y = -INFINITY;
  if (controller_has(model->controller, CONTROLLER_HAS_ENGINES)) {
    lift_clear(world, model->origin,
               v3_sub(model->hover.middle, v3(0, model->hover.ride_height, 0)), motion);
  }
  lift_box_clear(world, model->origin, (Box){model->hull_center, model->hull_half}, motion);
  for (uint32_t i = 0; i < model->wheel_count; i++) {
    const WheelModel *wheel = &model->wheels[i];
    float hang = wheel->radius + max_float(wheel->travel - sag, 0);
    lift_clear(world, model->origin, v3_sub(wheel->hub, v3(0, hang, 0)), motion);
  }
  return true;
}

bool placement_rest_prop(const World *world, const BodyProperties *properties, Motion *motion,
                         Status *status) {
  double height = 0;
  if (!find_ground(world, motion->position, &height, status)) {
    return false;
  }
  motion->position.y = -INFINITY;
  lift_box_clear(world, properties->origin, properties->hull, motion);
  // A mesh whose origin is far from it may lie off the terrain.
  motion->position.y = isinf(motion->position.y) ? height : motion->position.y;
  return true;
}

double placement_depth(const World *world, Point point) {
  double height = -INFINITY;
  if (world->terrain != NULL) {
    height_near(world, point, v3_all(0), &height);
  }
  return height - point.y;
}

Point placement_middle(const World *world) {
  if (world->terrain == NULL) {
    return (Point){0};
  }
  const Heightmap *map = &world->terrain->map;
  Point middle = point_add_scaled(world->terrain_origin,
                                  (Point){map->columns - 1, 0, map->rows - 1}, map->cell_size / 2);
  middle.y += placement_depth(world, middle);
  return middle;
}

bool placement_check(const World *world, const BodyProperties *properties, const char *field,
                     Point position, Status *status) {
  double reach = body_properties_hull_reach(properties);
  if (world->terrain != NULL && properties->body_type == BODY_DYNAMIC &&
      reach > max_reach_cells * world->terrain->map.cell_size) {
    return status_fail(
        status, STATUS_INVALID, field,
        "its hull reaches %.3g m from its centre of mass, over the limit of %g cells", reach,
        max_reach_cells);
  }
  return (status_check_range(status, "position.x", position.x, world->low.x, world->high.x) &&
          status_check_range(status, "position.y", position.y, world->low.y, world->high.y) &&
          status_check_range(status, "position.z", position.z, world->low.z, world->high.z)) ||
         status_fail(status, status->code, status->field, "%s, the world's bounds",
                     status->message);
}
