#version 460
// Reads the solid fields. Writes where they touch each prop or wheeled vehicle, and where its
// wheels stand on them. An invocation handles one slot.
//
// A box is felt at its corners and the middles of its edges and faces, and a mesh at the best of
// its particles; each eighth of it keeps the deepest. A round body is felt along its core.
#include "shaders/page.glsl"

#include "shaders/collide/swept.glsl"
#include "shaders/field/world.glsl"

#include "shaders/collide/distance.glsl"
#include "shaders/collide/footing.glsl"
#include "shaders/field/footing.h"

#define BOX_POINTS 26u
#define CORE_POINTS 4u
#define PARTICLES_EACH 4u // from a cluster

uint surface_points(Figure figure) {
  if (figure.form == FORM_MESH) {
    return SHAPE_CLUSTERS * min(figure.grid.cluster_size, PARTICLES_EACH);
  }
  return figure.form == FORM_BOX ? BOX_POINTS : (figure.form == FORM_SPHERE ? 1 : CORE_POINTS);
}

// In the body's axes, from the middle of its hull. Its w counts against it, so that on a flat
// surface a corner wins.
vec4 surface_point(Figure figure, uint number) {
  vec3 core = figure.swept.extent - figure.radius;
  if (figure.form == FORM_MESH) {
    uint particle = number % SHAPE_CLUSTERS * figure.grid.cluster_size + number / SHAPE_CLUSTERS;
    vec3 point = pool_vector(grid_particles(figure.grid) + particle * PARTICLE_WORDS) *
                 figure.grid.voxel_size;
    return vec4(point, -CONTACT_SLOP * length(point) / length(core));
  }
  if (figure.form != FORM_BOX) {
    return vec4(core * (1 - 2 * float(number) / float(CORE_POINTS - 1)), 0);
  }
  vec3 signs = vec3(uvec3(number + uint(number >= BOX_POINTS / 2)) / uvec3(1, 3, 9) % 3) - 1;
  return vec4(core * signs, -0.4 * CONTACT_SLOP * dot(signs, signs));
}

uint slot;
float scores[PAIR_MAX_SPOTS];
bool touches;

void keep_spot(uint number, Cushion cushion, vec3 point, float radius, float closing,
               float handicap, float margin) {
  float closest = cushion.clearance - radius - closing;
  if (closest < margin && closest + handicap < scores[number]) {
    scores[number] = closest + handicap;
    cushion.clearance -= radius;
    senses[slot].engines[number / CUSHIONS_EACH].nearest[number % CUSHIONS_EACH] = cushion;
    senses[slot].points[number] = point - cushion.normal * radius;
    touches = true;
  }
}

// Returns whether any wheel has a footing.
bool cast_wheels(uint world, Body body, uint wheel_count) {
  bool stands = false;
  KEEP_LOOP for (uint i = 0; i < wheel_count; i++) {
    FootingKeys keys = footing_on_fields(fields_of(world), models[tags[slot].model].wheels[i],
                                         tread_of(slot, i), body, parameters.tick_seconds);
    dealings[slot].first_footings[i] = keys.first;
    dealings[slot].footings[i] = keys.last;
    stands = stands || keys.last != FOOTING_NONE;
  }
  return stands;
}

void main() {
  Page page = pages[page_number()];
  slot = page_slot(page);
  uint role = solids[slot].role;
  if (!slot_is(slot, IS_LIVE) || role == ROLE_STATIC || role == ROLE_HOVER ||
      worlds[page.world].fields.has_solid == 0) {
    return;
  }
  Body body = bodies[slot];
  Figure figure = figure_of(slot, body.position);
  Swept swept = figure.swept;
  float margin =
      world_margin(page.world) + 0.5 * length(swept.turn) * swept.swing + 0.25 * length(swept.move);
  KEEP_LOOP for (uint i = 0; i < PAIR_MAX_SPOTS; i++) {
    scores[i] = 1e30;
    senses[slot].engines[i / CUSHIONS_EACH].nearest[i % CUSHIONS_EACH].clearance = CUSHION_NONE;
  }
  touches = false;
  float nearest = CUSHION_NONE;
  // The middle comes first, and may show that nothing is near.
  uint count = 1 + surface_points(figure);
  KEEP_LOOP for (uint number = 0; number < count; number++) {
    vec4 own = number > 0 ? surface_point(figure, number - 1) : vec4(0);
    vec3 point = swept.center + swept.axes * own.xyz;
    // It is felt from a little inside the hull, which has not gone through a field with no
    // thickness.
    vec3 inset = form_is_round(figure.form) ? vec3(0) : v3_limit(0.5 * own.xyz, SOLID_INSET);
    vec3 start = point - swept.axes * inset;
    Feel feel = fields_feel(fields_of(page.world), position_move(body.position, start),
                            body.velocity, 0.5 * parameters.tick_seconds, 1, true);
    Cushion first = feel.sense.nearest[0];
    if (number == 0) {
      float reach = 2 * box_radius(solids[slot].reach) + length(swept.move) + margin +
                    abs(first.approach) * parameters.tick_seconds;
      count =
          first.clearance > reach && (first.clearance < CUSHION_NONE || reach < FIELD_LEAST_REACH)
              ? 0
              : count;
      continue;
    }
    first.clearance += dot(first.normal, point - start);
    if (first.clearance < nearest) {
      nearest = first.clearance;
      senses[slot].center = CenterSense(vec3(0), feel.nearest_velocity, vec3(0), feel.friction);
    }
    bool is_round = form_is_round(figure.form);
    uvec3 octant = uvec3(greaterThan(own.xyz, vec3(0)));
    [[unroll]] for (uint i = 0; i < CUSHIONS_EACH; i++) {
      Cushion cushion = feel.sense.nearest[i];
      cushion.clearance += dot(cushion.normal, point - start);
      float closing = max(cushion.approach * parameters.tick_seconds -
                              dot(cushion.normal, swept_travel(swept, point)),
                          0);
      uint place =
          is_round ? (number - 1) * CUSHIONS_EACH + i : octant.x + 2 * octant.y + 4 * octant.z;
      keep_spot(place, cushion, point, figure.radius, closing, own.w, margin);
    }
  }
  bool has_wheels = role == ROLE_WHEELED && count > 0;
  if (has_wheels) {
    footings_clear(slot);
  }
  bool stands =
      cast_wheels(page.world, body, has_wheels ? models[tags[slot].model].wheel_count : 0);
  if (touches || stands) {
    standings[slot].flags |=
        IS_ON_FIELDS | IS_PAIRED | IS_JOINED | (touches ? IS_TOUCHING_FIELDS : 0);
  }
}
