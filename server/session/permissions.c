#include "server/session/permissions.h"

#include <inttypes.h>

#include "server/sim/body.h"

// A triangle's indices, and three vertices that it does not share.
enum { BYTES_PER_TRIANGLE = 48 };

static bool is_logic(const Call *call) { return call->session->grant.access == ACCESS_LOGIC; }

bool permission_check_own_world(Call *call, bool is_own) {
  return is_own ||
         FORBID("world", "the token is for world \"%s\" alone", call->session->grant.world_name);
}

bool permission_check_world(Call *call) {
  const uint32_t *world = request_world(call->request);
  return world == NULL ||
         permission_check_own_world(call, session_may_see_world(call->session, *world));
}

bool permission_check_body(Call *call, const World *world, uint64_t body) {
  return (is_logic(call) || seat_find_owned_body(call->session->seat, body) != NULL ||
          FORBID("body", "body %" PRIu64 " is not this player's", body)) &&
         body_check(world, body, &call->status);
}

bool permission_check_removal(Call *call, uint64_t body) {
  return is_logic(call) || seat_find_owned_body(call->session->seat, body)->is_own_spawn ||
         FORBID("body", "a player removes only what it has spawned");
}

static bool check_prop(Call *call, const BodyProperties *properties) {
  const Grant *grant = &call->session->grant;
  double size = 2 * v3_max_component(properties->hull.extent);
  return (properties->body_type == BODY_DYNAMIC ||
          FORBID(body_properties_is_static(properties) ? "static" : "kinematic",
                 "only logic may set it")) &&
         (size <= (float)grant->prop_size ||
          FORBID("shape", "%g m is over the token's `prop_size` of %g", size, grant->prop_size)) &&
         (properties->mass <= (float)grant->prop_mass ||
          FORBID("mass", "%g kg is over the token's `prop_mass` of %g", (double)properties->mass,
                 grant->prop_mass));
}

bool permission_check_spawn(Call *call, const World *world, const BodyProperties *properties,
                            const Pb(CollisionFilter) * filter) {
  if (is_logic(call)) {
    return true;
  }
  Seat *seat = call->session->seat;
  bool is_vehicle = properties->controller != CONTROLLER_NONE;
  double quota = is_vehicle ? seat->grant.vehicles : seat->grant.props;
  uint32_t count = 1;
  seat_prune_owned_bodies(seat, world);
  for (const OwnedBody *owned = seat->owned_bodies;
       owned < seat->owned_bodies + seat->owned_body_count; owned++) {
    count += owned->is_own_spawn &&
             body_record_is_vehicle(body_record(world, owned->body)) == is_vehicle;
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

bool permission_check_upload(Call *call, uint64_t bytes) {
  double max_triangles = call->session->grant.triangles;
  return is_logic(call) ||
         (has_meshes_left(call) &&
          ((double)bytes <= max_triangles * BYTES_PER_TRIANGLE ||
           FORBID("data", "the uploads are more than the token's %.0f `triangles` need",
                  max_triangles)));
}

bool permission_check_mesh(Call *call, const Mesh *mesh) {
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
