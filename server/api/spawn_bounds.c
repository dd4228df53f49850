#include "api/spawn_bounds.h"

#include "api/permits.h"
#include "base/clock.h"
#include "sim/placement.h"
#include "sim/query.h"

// Metres. A body may be set down on another, or on a floor that it knows only from snapshots.
static const float touching_overlap = 0.02f;
static const float least_half_size = 0.001f;
// Spawns that a player may make at once, beyond filling its quota.
static const double spare_spawns = 10;

static uint32_t count_particles(const Collider *collider) {
  return collider != NULL ? collider->shape->particle_count : 0;
}

// A mesh costs a test of each of its particles for each body that it comes near.
static bool check_particles(Call *call, const World *world, const Collider *collider) {
  const Seat *seat = call->session->seat;
  uint32_t count = count_particles(collider);
  for (uint32_t i = 0; collider != NULL && i < seat->holding_count; i++) {
    const Entry *entry = body_entry(world, seat->holdings[i].body);
    if (seat->holdings[i].is_own_spawn && !entry_is_vehicle(entry)) {
      count += count_particles(looks_find(&world->looks, entry->look)->collider);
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
  return bucket_take_one(&seat->spawns, grant->spawn_rate,
                         grant->vehicles + grant->props + spare_spawns, clock_now_ns()) ||
         status_fail(&call->status, STATUS_TOO_FAST, "", "the token's `spawn_rate` is %g a second",
                     grant->spawn_rate);
}

// Of its fastest point, at most, as seen from something that moves at `velocity`.
static double top_speed(const Solid *solid, const Motion *motion, Vec3 velocity) {
  return v3_length(v3_sub(motion->velocity, velocity)) +
         solid_hull_reach(solid) * v3_length(motion->angular_velocity);
}

// A mesh's origin may be far from it.
static Point middle_of(const Solid *solid, const Motion *motion) {
  Point offset = point_of_vector(v3_sub(solid->hull.center, solid->origin));
  return point_add_scaled(motion->position, point_rotate(motion->orientation, offset), 1);
}

// The least speed at which a body starts from any place that it is near enough to.
typedef struct Launch {
  bool is_near;
  double speed;
} Launch;

static void try_launch(Launch *launch, double speed) {
  *launch = (Launch){true, launch->is_near ? fmin(launch->speed, speed) : speed};
}

static bool try_own_vehicles(Host *host, Call *call, const World *world, const Solid *solid,
                             const Motion *motion, Launch *launch) {
  const Seat *seat = call->session->seat;
  uint64_t vehicles[SIM_MAX_INSPECTIONS];
  for (uint32_t next = 0; next < seat->holding_count;) {
    uint32_t count = 0;
    for (; next < seat->holding_count && count < SIM_MAX_INSPECTIONS; next++) {
      uint64_t body = vehicles[count] = seat->holdings[next].body;
      count += body_lives(world, body) && entry_is_vehicle(body_entry(world, body));
    }
    const Inspection *read =
        count > 0 ? body_inspect(host->sim, world, vehicles, count, &call->status) : NULL;
    if (count > 0 && read == NULL) {
      return false;
    }
    for (uint32_t i = 0; i < count; i++) {
      Motion vehicle = motion_of_body(read[i].state.body, &read[i].solid);
      if (point_length(point_sub(middle_of(solid, motion), vehicle.position)) <=
          seat->grant.drop_range) {
        try_launch(launch, top_speed(solid, motion, vehicle.velocity));
        try_launch(launch, top_speed(solid, motion, v3(0, 0, 0)));
      }
    }
  }
  return true;
}

// A vehicle starts at the spawn point alone, or a player could hop from one to the next.
static bool check_place_and_speed(Host *host, Call *call, const World *world, const Solid *solid,
                                  const Motion *motion) {
  const Seat *seat = call->session->seat;
  const Grant *grant = &seat->grant;
  Point start = roster_spawn_point(&host->rosters[world->place], world, seat->audience);
  double distance = point_length(point_sub(middle_of(solid, motion), start));
  bool is_prop = solid->role < ROLE_WHEELED;
  Launch launch = {distance <= grant->spawn_range, top_speed(solid, motion, v3(0, 0, 0))};
  if (is_prop && !(launch.is_near && launch.speed <= grant->spawn_speed) &&
      !try_own_vehicles(host, call, world, solid, motion, &launch)) {
    return false;
  }
  if (!launch.is_near) {
    char nor_vehicle[80] = "";
    snprintf(nor_vehicle, is_prop ? sizeof nor_vehicle : 0,
             ", and no vehicle of the player's is within `drop_range`, %g m", grant->drop_range);
    return FORBID("position",
                  "it is %.1f m from the spawn point (%g, %g, %g), over the token's `spawn_range` "
                  "of %g%s",
                  distance, start.x, start.y, start.z, grant->spawn_range, nor_vehicle);
  }
  // The margin is for a velocity of just that speed, rounded to floats.
  return launch.speed <= grant->spawn_speed * (1 + 1e-6) ||
         FORBID("velocity", "%.1f m/s, with its spin, is over the token's `spawn_speed` of %g",
                launch.speed, grant->spawn_speed);
}

// A mesh counts as its box.
static bool check_overlap(Host *host, Call *call, const World *world, const Solid *solid,
                          const Motion *motion) {
  double allowed = call->session->grant.spawn_overlap;
  Box hull = solid->hull;
  Point middle = middle_of(solid, motion);
  if (placement_depth(world, middle) > allowed + touching_overlap) {
    return FORBID("position", "it is under the terrain, by more than the token's `spawn_overlap`");
  }
  if (allowed >= v3_largest(hull.extent)) {
    return true;
  }
  float depth = (float)allowed + touching_overlap;
  QueryVolume volume = {position_of_point(middle), motion->orientation,
                        v3(fmaxf(hull.extent.x - depth, least_half_size),
                           fmaxf(hull.extent.y - depth, least_half_size),
                           fmaxf(hull.extent.z - depth, least_half_size)),
                        fmaxf(solid->radius - depth, 0)};
  uint32_t touches = 0;
  return query_overlap(host->sim, world, UINT16_MAX, &volume, 1, &touches, &call->status) != NULL &&
         (touches == 0 ||
          FORBID("position", "it overlaps a body, by more than the token's `spawn_overlap` of %g m",
                 allowed));
}

// What the log holds was allowed once, though the clock and the physics may differ now.
bool spawn_bounds_permit(Host *host, Call *call, const World *world, const BodyDef *def,
                         const Motion *motion) {
  const Solid *solid = &def->solid;
  return call->session->grant.access == ACCESS_LOGIC || host->change_log.is_replaying ||
         ((solid->role >= ROLE_WHEELED || check_particles(call, world, def->collider)) &&
          check_rate(call) && check_place_and_speed(host, call, world, solid, motion) &&
          check_overlap(host, call, world, solid, motion));
}
