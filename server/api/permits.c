#include "api/permits.h"

#include <inttypes.h>

#include "sim/body.h"

// A triangle's indices, and three vertices that it does not share.
enum { BYTES_PER_TRIANGLE = 48 };

static bool is_logic(const Call *call) { return call->session->grant.access == ACCESS_LOGIC; }

bool permit_only_own(Call *call, bool is_own) {
  return is_own ||
         FORBID("world", "the token is for world \"%s\" alone", call->session->grant.world_name);
}

bool permit_world(Call *call) {
  const uint32_t *world = request_world(call->request);
  return world == NULL || permit_only_own(call, session_sees(call->session, *world));
}

bool permit_body(Call *call, const World *world, uint64_t body) {
  return (is_logic(call) || seat_find_holding(call->session->seat, body) != NULL ||
          FORBID("body", "body %" PRIu64 " is not this player's", body)) &&
         body_check(world, body, &call->status);
}

bool permit_removal(Call *call, uint64_t body) {
  return is_logic(call) || seat_find_holding(call->session->seat, body)->is_own_spawn ||
         FORBID("body", "a player removes only what it has spawned");
}

static bool check_prop(Call *call, const Solid *properties) {
  const Grant *grant = &call->session->grant;
  double size = 2 * v3_largest(properties->hull.extent);
  return (properties->role != ROLE_STATIC ||
          FORBID(solid_is_still(properties) ? "static" : "kinematic", "only logic may set it")) &&
         (size <= (float)grant->prop_size ||
          FORBID("shape", "%g m is over the token's `prop_size` of %g", size, grant->prop_size)) &&
         (properties->mass <= (float)grant->prop_mass ||
          FORBID("mass", "%g kg is over the token's `prop_mass` of %g", (double)properties->mass,
                 grant->prop_mass));
}

bool permit_spawn(Call *call, const World *world, const Solid *properties,
                  const Pb(CollisionFilter) * filter) {
  if (is_logic(call)) {
    return true;
  }
  Seat *seat = call->session->seat;
  bool is_vehicle = properties->role >= ROLE_WHEELED;
  double quota = is_vehicle ? seat->grant.vehicles : seat->grant.props;
  uint32_t count = 1;
  seat_prune(seat, world);
  for (const Holding *owned = seat->holdings; owned < seat->holdings + seat->holding_count; owned++) {
    count += owned->is_own_spawn && entry_is_vehicle(body_entry(world, owned->body)) == is_vehicle;
  }
  return (count <= quota || FORBID("", "the token's quota of `%s` is %g at a time",
                                   is_vehicle ? "vehicles" : "props", quota)) &&
         (filter == NULL || FORBID("collision", "only logic may set it")) &&
         (is_vehicle || check_prop(call, properties));
}

static bool has_meshes_left(Call *call) {
  const Seat *seat = call->session->seat;
  return seat->meshes_made + 1 <= seat->grant.meshes ||
         FORBID("", "the token's quota of `meshes` is %g", seat->grant.meshes);
}

bool permit_upload(Call *call, uint64_t bytes) {
  double max_triangles = call->session->grant.triangles;
  return is_logic(call) ||
         (has_meshes_left(call) &&
          ((double)bytes <= max_triangles * BYTES_PER_TRIANGLE ||
           FORBID("data", "the uploads are more than the token's %.0f `triangles` need", max_triangles)));
}

bool permit_mesh(Call *call, const Mesh *mesh) {
  double max_triangles = call->session->grant.triangles;
  if (is_logic(call)) {
    return true;
  }
  if (mesh->triangle_count > max_triangles || mesh->vertex_count > 3 * max_triangles) {
    return FORBID("triangles", "%u, with %u vertices, are over the token's %.0f `triangles`",
                  mesh->triangle_count, mesh->vertex_count, max_triangles);
  }
  bool ok = has_meshes_left(call);
  call->session->seat->meshes_made += ok;
  return ok;
}
