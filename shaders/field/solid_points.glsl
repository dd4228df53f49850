// Finds where solid fields touch bodies. An invocation feels one point of one body, and the points
// of a body then compete for its spots in shared memory.
//
// A box is felt at its corners and the middles of its edges and faces, and a mesh at the best of
// its particles; each eighth of it keeps the deepest. A round body is felt along its core.

// A body has a contest for each spot, and one for the surface whose friction and velocity count.
#define CONTEST_SURFACE PAIR_MAX_SPOTS
#define CONTESTS (PAIR_MAX_SPOTS + 1u)
#define NO_ENTRY 0xffffffffu

shared uint least_scores[SOLID_GROUP / CORE_POINTS * CONTESTS];
shared uint winners[SOLID_GROUP / CORE_POINTS * CONTESTS];

struct Entry {
  uint contest;
  uint score; // the least wins; NO_ENTRY if it does not take part
};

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

// Scores are in the order of the floats.
uint score_of(float value) {
  uint bits = floatBitsToUint(value);
  return bits ^ (bits >> 31 != 0 ? ~0u : 1u << 31);
}

// What one point has found.
struct PointFeel {
  SolidFeel feel;
  vec3 point;
  float radius;
  Entry spots[CUSHIONS_EACH];
  Entry surface;
};

// An idle invocation passes a `number` that the body has no point for.
PointFeel feel_point(uint slot, uint number) {
  Body body = bodies[slot];
  uint world = standings[slot].world;
  Figure figure = figure_of(slot, body.position);
  bool exists = number < surface_points(figure);
  bool is_round = form_is_round(figure.form);
  vec4 own = surface_point(figure, exists ? number : 0);
  PointFeel found;
  found.point = figure.swept.center + figure.swept.axes * own.xyz;
  found.radius = figure.radius;
  // It is felt from a little inside the hull, which has not gone through a field with no thickness.
  vec3 inset = is_round ? vec3(0) : figure.swept.axes * v3_limit(0.5 * own.xyz, SOLID_INSET);
  SolidProbe probe =
      SolidProbe(position_move(body.position, found.point - inset), inset, figure.radius,
                 body.velocity, swept_travel(figure.swept, found.point), parameters.tick_seconds);
  found.feel = solid_feel_none();
  if (exists) {
    found.feel = fields_feel_solid(fields_of(world), probe);
  }

  float nearest = found.feel.nearest[0].clearance;
  found.surface = Entry(CONTEST_SURFACE, exists ? score_of(nearest) : NO_ENTRY);
  uvec3 octant = uvec3(greaterThan(own.xyz, vec3(0)));
  UNROLL for (uint i = 0; i < CUSHIONS_EACH; i++) {
    Cushion cushion = found.feel.nearest[i];
    float closing =
        max(cushion.approach * parameters.tick_seconds - dot(cushion.normal, probe.travel), 0);
    float closest = cushion.clearance - figure.radius - closing;
    uint spot = is_round ? number * CUSHIONS_EACH + i : octant.x + 2 * octant.y + 4 * octant.z;
    bool touches = closest < solid_margin(world, figure.swept);
    found.spots[i] = Entry(spot, touches ? score_of(closest + own.w) : NO_ENTRY);
  }
  return found;
}

// `first` is the body's first contest.
void contest_enter(uint first, Entry entry) {
  if (entry.score != NO_ENTRY) {
    atomicMin(least_scores[first + entry.contest], entry.score);
  }
}

// Of equal scores, the lowest `rank` wins.
void contest_break_tie(uint first, Entry entry, uint rank) {
  if (entry.score != NO_ENTRY && entry.score == least_scores[first + entry.contest]) {
    atomicMin(winners[first + entry.contest], rank);
  }
}

bool contest_is_won(uint first, Entry entry, uint rank) {
  return entry.score != NO_ENTRY && winners[first + entry.contest] == rank;
}

void store_spot(uint slot, uint spot, Cushion cushion, PointFeel found) {
  cushion.clearance -= found.radius;
  senses[slot].engines[spot / CUSHIONS_EACH].nearest[spot % CUSHIONS_EACH] = cushion;
  senses[slot].points[spot] = found.point - cushion.normal * found.radius;
  atomicOr(standings[slot].flags, IS_ON_FIELDS | IS_PAIRED | IS_JOINED | IS_TOUCHING_FIELDS);
}

// All invocations of the workgroup call this together, with `lanes` of them for each body.
void touch_fields(uint slot, bool has_body, uint lanes) {
  uint number = gl_LocalInvocationID.x % lanes;
  uint first = gl_LocalInvocationID.x / lanes * CONTESTS;
  KEEP_LOOP for (uint i = number; i < CONTESTS; i += lanes) {
    least_scores[first + i] = winners[first + i] = NO_ENTRY;
  }
  PointFeel found = feel_point(slot, has_body ? number : MESH_POINTS);
  barrier();
  contest_enter(first, found.surface);
  UNROLL for (uint i = 0; i < CUSHIONS_EACH; i++) { contest_enter(first, found.spots[i]); }
  barrier();
  contest_break_tie(first, found.surface, number);
  UNROLL for (uint i = 0; i < CUSHIONS_EACH; i++) {
    contest_break_tie(first, found.spots[i], number * CUSHIONS_EACH + i);
  }
  barrier();
  if (contest_is_won(first, found.surface, number)) {
    senses[slot].center = CenterSense(vec3(0), found.feel.velocity, vec3(0), found.feel.friction);
  }
  UNROLL for (uint i = 0; i < CUSHIONS_EACH; i++) {
    if (contest_is_won(first, found.spots[i], number * CUSHIONS_EACH + i)) {
      store_spot(slot, found.spots[i].contest, found.feel.nearest[i], found);
    }
  }
  KEEP_LOOP for (uint i = number; has_body && i < PAIR_MAX_SPOTS; i += lanes) {
    if (winners[first + i] == NO_ENTRY) {
      senses[slot].engines[i / CUSHIONS_EACH].nearest[i % CUSHIONS_EACH].clearance = CUSHION_NONE;
    }
  }
}
