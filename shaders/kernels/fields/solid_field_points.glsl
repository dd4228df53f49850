// Finds where solid fields touch bodies. An invocation probes the fields at one point of one body.
// The points of a body then compete for its manifold points in shared memory, where a contest is an
// atomic minimum of scores.
//
// A box is probed at its corners and the middles of its edges and faces, and a mesh at the best of
// its particles, and so on for other shapes; each octant keeps its deepest. A round body is probed
// along its core.

// A body has a contest for each manifold point, and one for the surface whose friction and velocity
// count.
#define CONTEST_SURFACE PAIR_MAX_POINTS
#define CONTESTS (PAIR_MAX_POINTS + 1u)
#define NO_ENTRY 0xffffffffu

shared uint least_scores[SOLID_GROUP / ROUND_MAX_SAMPLES * CONTESTS];
shared uint winners[SOLID_GROUP / ROUND_MAX_SAMPLES * CONTESTS];

struct ContestEntry {
  uint contest;
  uint score; // the lowest wins; NO_ENTRY if the point does not take part
};

// Maps a float to an unsigned integer of the same order.
uint score_of(float value) {
  uint bits = floatBitsToUint(value);
  return bits ^ (bits >> 31 != 0 ? ~0u : 1u << 31);
}

// What one point has found.
struct PointHits {
  SolidFieldHits hits;
  vec3 point;
  float radius;
  Rim rim;
  ContestEntry entries[CUSHIONS_PER_ENGINE];
  ContestEntry surface;
};

// From a sample to where it touches a field that has this normal.
vec3 touch_offset(PointHits found, vec3 normal) {
  return rim_offset(found.rim, normal) - normal * found.radius;
}

// An idle invocation passes a `number` that the body has no point for.
PointHits probe_point(uint slot, uint number) {
  BodyState body = bodies[slot];
  uint world = tick_states[slot].world;
  ShapeInstance shape = shape_instance_of(slot, body.position);
  bool exists = number < sample_count(geometry_of(shape), KERNEL_SHAPES);
  bool is_round = shape_has(shape.shape_type, TRAIT_ROUND);
  ShapeSample local = sample_of(geometry_of(shape), exists ? number : 0, KERNEL_SHAPES);
  PointHits found;
  found.point = shape.swept.center + shape.swept.axes * local.point;
  found.radius = local.radius;
  found.rim = Rim(shape.swept.axes * local.rim.axis, local.rim.radius);
  float reach = local.radius + local.rim.radius;
  // The probe starts a little inside the hull, at a point that cannot have passed through a field
  // with no thickness.
  vec3 inset = local.radius > 0
                   ? vec3(0)
                   : shape.swept.axes * v3_clamp_length(0.5 * local.point, SOLID_INSET);
  SolidFieldProbe probe = SolidFieldProbe(
      position_move(body.position, found.point - inset), inset, reach, body.velocity,
      swept_travel(shape.swept, found.point), parameters.tick_seconds);
  found.hits = solid_hits_none();
  if (exists) {
    found.hits = fields_probe_solid(world_fields(world), probe);
  }

  float nearest = found.hits.nearest[0].clearance;
  found.surface = ContestEntry(CONTEST_SURFACE, exists ? score_of(nearest) : NO_ENTRY);
  UNROLL for (uint i = 0; i < CUSHIONS_PER_ENGINE; i++) {
    Cushion cushion = found.hits.nearest[i];
    float closing =
        max(cushion.approach * parameters.tick_seconds - dot(cushion.normal, probe.travel), 0);
    vec3 offset = touch_offset(found, cushion.normal);
    float closest = cushion.clearance + dot(offset, cushion.normal) - closing;
    uvec3 octant = uvec3(greaterThan(local.point + offset * shape.swept.axes, vec3(0)));
    uint point_index =
        is_round ? number * CUSHIONS_PER_ENGINE + i : octant.x + 2 * octant.y + 4 * octant.z;
    bool touches = closest < solid_margin(world, shape.swept) &&
                   rim_meets_plane(found.rim, cushion.normal, shape.swept.translation);
    found.entries[i] =
        ContestEntry(point_index, touches ? score_of(closest + local.bias) : NO_ENTRY);
  }
  return found;
}

// `first` is the body's first contest.
void contest_enter(uint first, ContestEntry entry) {
  if (entry.score != NO_ENTRY) {
    atomicMin(least_scores[first + entry.contest], entry.score);
  }
}

// Of equal scores, the lowest `rank` wins.
void contest_break_tie(uint first, ContestEntry entry, uint rank) {
  if (entry.score != NO_ENTRY && entry.score == least_scores[first + entry.contest]) {
    atomicMin(winners[first + entry.contest], rank);
  }
}

bool contest_is_won(uint first, ContestEntry entry, uint rank) {
  return entry.score != NO_ENTRY && winners[first + entry.contest] == rank;
}

void store_contact_point(uint slot, uint point_index, Cushion cushion, PointHits found) {
  vec3 offset = touch_offset(found, cushion.normal);
  FIELD_CONTACTS_OF(slot).points[point_index] = FieldContact(
      found.point + offset, cushion.normal, cushion.clearance + dot(offset, cushion.normal));
  atomicOr(tick_states[slot].flags,
           TICK_ON_FIELDS | TICK_PAIRED | TICK_IN_SOLVER | TICK_TOUCHING_FIELDS);
}

// All invocations of the workgroup call this together, with `lanes` of them for each body.
void find_solid_field_contacts(uint slot, bool has_body, uint lanes) {
  uint number = gl_LocalInvocationID.x % lanes;
  uint first = gl_LocalInvocationID.x / lanes * CONTESTS;
  KEEP_LOOP for (uint i = number; i < CONTESTS; i += lanes) {
    least_scores[first + i] = winners[first + i] = NO_ENTRY;
  }
  PointHits found = probe_point(slot, has_body ? number : COOKED_MAX_SAMPLES);
  barrier();
  contest_enter(first, found.surface);
  UNROLL for (uint i = 0; i < CUSHIONS_PER_ENGINE; i++) { contest_enter(first, found.entries[i]); }
  barrier();
  contest_break_tie(first, found.surface, number);
  UNROLL for (uint i = 0; i < CUSHIONS_PER_ENGINE; i++) {
    contest_break_tie(first, found.entries[i], number * CUSHIONS_PER_ENGINE + i);
  }
  barrier();
  if (contest_is_won(first, found.surface, number)) {
    FIELD_CONTACTS_OF(slot).velocity = found.hits.velocity;
    FIELD_CONTACTS_OF(slot).friction = found.hits.friction;
  }
  UNROLL for (uint i = 0; i < CUSHIONS_PER_ENGINE; i++) {
    if (contest_is_won(first, found.entries[i], number * CUSHIONS_PER_ENGINE + i)) {
      store_contact_point(slot, found.entries[i].contest, found.hits.nearest[i], found);
    }
  }
  KEEP_LOOP for (uint i = number; has_body && i < PAIR_MAX_POINTS; i += lanes) {
    if (winners[first + i] == NO_ENTRY) {
      FIELD_CONTACTS_OF(slot).points[i].clearance = CUSHION_NONE;
    }
  }
}
