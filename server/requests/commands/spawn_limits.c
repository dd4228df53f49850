#include "server/requests/commands/spawn_limits.h"

#include "platform/clock.h"
#include "server/session/permissions.h"
#include "server/sim/queries/placement.h"
#include "server/sim/queries/query.h"
#include "shaders/physics/shapes/shape.h"

// Metres of overlap that are always allowed. A player may set a body down on another, or on a floor
// whose position it knows only from snapshots.
static const float touching_overlap = 0.02f;
static const float min_half_size = 0.001f;
// How many spawns a player may make in one burst, beyond those that fill its quota.
static const double extra_burst_spawns = 10;

// Another cooked shape counts as the particles that cost as much.
static uint32_t count_particles(const Collider *collider) {
  if (collider == NULL) {
    return 0;
  }
  const CookedMesh *mesh = collider->mesh;
  return shape_has(mesh->shape_type, TRAIT_PARTICLES)
             ? mesh->particle_count
             : MESH_PARTICLES_PER_TEST * shape_cost(mesh->shape_type, mesh->grid);
}

// A mesh costs a test of each of its particles for each body that it comes near.
static bool check_particles(Call *call, const World *world, const Collider *collider) {
  const Seat *seat = call->session->seat;
  uint32_t count = count_particles(collider);
  for (uint32_t i = 0; collider != NULL && i < seat->owned_body_count; i++) {
    const BodyRecord *record = body_record(world, seat->owned_bodies[i].body);
    if (seat->owned_bodies[i].is_own_spawn && !body_record_is_vehicle(record)) {
      count += count_particles(looks_find(&world->looks, record->look)->collider);
    }
  }
  return count <= seat->grant.particles ||
         FORBID("shape",
                "the player's props would have %u particles, over the token's `particles` of %.0f",
                count, seat->grant.particles);
}

static bool check_rate(Call *call) {
  Seat *seat = call->session->seat;
  const Grant *grant = &seat->grant;
  return token_bucket_take_one(&seat->spawn_bucket, grant->spawn_rate,
                               grant->vehicles + grant->props + extra_burst_spawns,
                               clock_now_ns()) ||
         status_fail(&call->status, STATUS_TOO_FAST, "", "the token's `spawn_rate` is %g a second",
                     grant->spawn_rate);
}

// An upper bound on the speed of the body's fastest point, relative to `velocity`.
static double max_point_speed(const BodyProperties *properties, const Motion *motion,
                              Vec3 velocity) {
  return v3_length(v3_sub(motion->velocity, velocity)) +
         body_properties_hull_reach(properties) * v3_length(motion->angular_velocity);
}

// The centre of the hull. A mesh's origin may be far from the mesh.
static Point hull_center(const BodyProperties *properties, const Motion *motion) {
  Point offset = point_of_vector(v3_sub(properties->hull.center, properties->origin));
  return point_add_scaled(motion->position, point_rotate(motion->orientation, offset), 1);
}

// Whether the body is in range of a spawn point or an owned vehicle, and its least speed relative
// to any of those that are in range.
typedef struct SpawnLaunch {
  bool is_near;
  double speed;
} SpawnLaunch;

static void add_launch_speed(SpawnLaunch *launch, double speed) {
  *launch = (SpawnLaunch){true, launch->is_near ? fmin(launch->speed, speed) : speed};
}

static bool add_launches_from_vehicles(ServerState *server, Call *call, const World *world,
                                       const BodyProperties *properties, const Motion *motion,
                                       SpawnLaunch *launch) {
  const Seat *seat = call->session->seat;
  uint64_t vehicles[SIM_MAX_READBACKS];
  for (uint32_t next = 0; next < seat->owned_body_count;) {
    uint32_t count = 0;
    for (; next < seat->owned_body_count && count < SIM_MAX_READBACKS; next++) {
      uint64_t body = vehicles[count] = seat->owned_bodies[next].body;
      count += body_is_alive(world, body) && body_record_is_vehicle(body_record(world, body));
    }
    const BodyReadback *readbacks =
        count > 0 ? body_read_back(server->sim, world, vehicles, count, &call->status) : NULL;
    if (count > 0 && readbacks == NULL) {
      return false;
    }
    for (uint32_t i = 0; i < count; i++) {
      Motion vehicle = motion_of_body(readbacks[i].state.body, &readbacks[i].properties);
      if (point_length(point_sub(hull_center(properties, motion), vehicle.position)) <=
          seat->grant.drop_range) {
        add_launch_speed(launch, max_point_speed(properties, motion, vehicle.velocity));
        add_launch_speed(launch, max_point_speed(properties, motion, v3(0, 0, 0)));
      }
    }
  }
  return true;
}

// A vehicle may start only near the spawn point. Otherwise a player could cross the world by
// spawning each vehicle next to the last.
static bool check_position_and_speed(ServerState *server, Call *call, const World *world,
                                     const BodyProperties *properties, const Motion *motion) {
  const Seat *seat = call->session->seat;
  const Grant *grant = &seat->grant;
  Point start = roster_spawn_point(&server->rosters[world->index], world, seat->audience);
  double distance = point_length(point_sub(hull_center(properties, motion), start));
  bool is_prop = properties->controller == CONTROLLER_NONE;
  SpawnLaunch launch = {distance <= grant->spawn_range,
                        max_point_speed(properties, motion, v3(0, 0, 0))};
  if (is_prop && !(launch.is_near && launch.speed <= grant->spawn_speed) &&
      !add_launches_from_vehicles(server, call, world, properties, motion, &launch)) {
    return false;
  }
  if (!launch.is_near) {
    char vehicle_hint[80] = "";
    snprintf(vehicle_hint, is_prop ? sizeof vehicle_hint : 0,
             ", and no vehicle of the player's is within `drop_range`, %g m", grant->drop_range);
    return FORBID("position",
                  "it is %.1f m from the spawn point (%g, %g, %g), over the token's `spawn_range` "
                  "of %g%s",
                  distance, start.x, start.y, start.z, grant->spawn_range, vehicle_hint);
  }
  // The margin admits a velocity of exactly the limit after it is rounded to floats.
  return launch.speed <= grant->spawn_speed * (1 + 1e-6) ||
         FORBID("velocity", "%.1f m/s, with its spin, is over the token's `spawn_speed` of %g",
                launch.speed, grant->spawn_speed);
}

// A mesh is tested as its bounding box.
static bool check_overlap(ServerState *server, Call *call, const World *world,
                          const BodyProperties *properties, const Motion *motion) {
  double allowed = call->session->grant.spawn_overlap;
  Box hull = properties->hull;
  Point center = hull_center(properties, motion);
  if (placement_depth(world, center) > allowed + touching_overlap) {
    return FORBID("position", "it is under the terrain, by more than the token's `spawn_overlap`");
  }
  if (allowed >= v3_max_component(hull.extent)) {
    return true;
  }
  float depth = (float)allowed + touching_overlap;
  QueryVolume volume = {position_of_point(center), motion->orientation,
                        v3_max(v3_sub(hull.extent, v3_all(depth)), v3_all(min_half_size)),
                        .radius = fmaxf(properties->radius - depth, 0)};
  uint32_t overlap_count = 0;
  return query_overlap(server->sim, world, UINT16_MAX, &volume, 1, &overlap_count, &call->status) !=
             NULL &&
         (overlap_count == 0 ||
          FORBID("position", "it overlaps a body, by more than the token's `spawn_overlap` of %g m",
                 allowed));
}

// A replay skips the checks: a logged spawn was allowed once, and the clock and the physics may
// differ now.
bool permission_check_spawn_limits(ServerState *server, Call *call, const World *world,
                                   const BodyDef *def, const Motion *motion) {
  const BodyProperties *properties = &def->properties;
  return call->session->grant.access == ACCESS_LOGIC || server->change_log.is_replaying ||
         ((properties->controller != CONTROLLER_NONE ||
           check_particles(call, world, def->collider)) &&
          check_rate(call) && check_position_and_speed(server, call, world, properties, motion) &&
          check_overlap(server, call, world, properties, motion));
}
