#include "clients/c/core/predict/hull_contacts.h"

#include "clients/c/core/predict/wheel_supports.h"
#include "shaders/physics/fields/solid_field.h"
#include "shaders/physics/levels/face_probes.h"
#include "shaders/physics/levels/sweep_volume.h"
#include "shaders/physics/terrain/swept_hull.h"

// m. A ridge that is further behind a face than this has come in through another.
static const float ridge_depth = 0.1f;

// The hull and its motion in one tick.
static SweptHull sweep_hull(const ContactSet *set, BodyState body, const Surroundings *around) {
  float seconds = around->tick_seconds;
  SweptHull hull = hull_sweep(model_hull(set->model), body, v3_all(0), seconds);
  hull.rotation = v3_scale(hull.rotation, HULL_LOOKAHEAD);
  hull.margin = PAIR_MARGIN + v3_length(around->gravity) * seconds * seconds +
                0.5f * v3_dot(hull.rotation, hull.rotation) * v3_length(hull.extent);
  return hull;
}

// The contact margin. A hit at one end of the hull may throw the other end further than its
// velocity predicts.
static float margin_in_impact(SweptHull hull) {
  return hull.margin + 0.5f * v3_length(hull.translation) / HULL_LOOKAHEAD;
}

static SweptHull hull_in_level(SweptHull hull, Axes axes) {
  return (SweptHull){{axes_to_local(axes, hull.axes.x), axes_to_local(axes, hull.axes.y),
                      axes_to_local(axes, hull.axes.z)},
                     axes_to_local(axes, hull.center),
                     hull.extent,
                     axes_to_local(axes, hull.translation),
                     axes_to_local(axes, hull.rotation),
                     hull.margin};
}

// One hull and one level, in the level's axes.
typedef struct HullLevelPair {
  ContactSet *set;
  Level level;
  const StaticLevel *placed;
  SweptHull hull;
} HullLevelPair;

static void add_contact(const HullLevelPair *pair, ContactCandidate candidate) {
  Material material =
      static_level_material(pair->placed, pair->level,
                            v3_add_scaled(candidate.point, candidate.normal, -candidate.separation),
                            MATERIAL_REACH + candidate.separation - candidate.min_separation);
  candidate.point = axes_to_world(pair->level.axes, candidate.point);
  candidate.normal = axes_to_world(pair->level.axes, candidate.normal);
  contact_set_add(
      pair->set, candidate,
      (ContactSurface){.friction = material.friction, .restitution = material.restitution});
}

static void collide_faces(const HullLevelPair *pair) {
  SweptHull hull = pair->hull;
  for (uint32_t corner = 0; corner < 8; corner++) {
    Vec3 signs = v3(corner & 2U ? 1 : -1, corner & 1U ? 1 : -1, corner & 4U ? 1 : -1);
    Vec3 point = v3_add(hull.center, axes_to_world(hull.axes, v3_mul(signs, hull.extent)));
    FaceProbe tip = {point, axes_to_world(hull.axes, v3_unit(signs)), 0, hull.center,
                     hull_travel(hull, point)};
    FaceContacts slopes = level_collide_face_probe(pair->level, tip, margin_in_impact(hull));
    add_contact(pair, slopes.first);
    add_contact(pair, slopes.second);
    add_contact(pair, slopes.third);
  }
}

// Clips the range of t in `ends` to where from + t * direction is within `half` of zero.
static void clip(float from, float direction, float half, float *ends) {
  float one = (-half - from) * finite_inverse(direction);
  float other = (half - from) * finite_inverse(direction);
  ends[0] = max_float(ends[0], min_float(one, other));
  ends[1] = min_float(ends[1], max_float(one, other));
}

// Clips a ridge to a face of the hull, and adds a contact at each end of the clipped part. The
// normal is at right angles to the ridge, which is also correct where the ridge crosses the face's
// border.
static void collide_ridge(const HullLevelPair *pair, HullQuad quad, Vec3 start, Vec3 span,
                          uint32_t ridge) {
  Vec3 normal = v3_unit(v3_reject(v3_negate(quad.frame.z), v3_unit(span)));
  float lean = -v3_dot(normal, quad.frame.z);
  float cone = min_float(ridge_cone(ridge) + PROBE_CONE_SLACK, GLM_PIf);
  if (lean < FACING_COSINE || v3_dot(normal, ridge_direction(ridge)) < cosf(cone)) {
    return;
  }
  Vec3 from = axes_to_local(quad.frame, v3_sub(start, quad.center));
  Vec3 direction = axes_to_local(quad.frame, span);
  float ends[2] = {0, v3_dot(span, span) > 0 ? 1 : 0};
  clip(from.x, direction.x, quad.extent.x - SKIM_DEPTH, ends);
  clip(from.y, direction.y, quad.extent.y - SKIM_DEPTH, ends);
  int count = ends[0] < ends[1] ? 2 : ends[0] == ends[1];
  for (int i = 0; i < count; i++) {
    float height = from.z + direction.z * ends[i];
    Vec3 point = v3_add_scaled(v3_add_scaled(start, span, ends[i]), quad.frame.z, -height);
    float closest = height * lean + min_float(v3_dot(normal, hull_travel(pair->hull, point)), 0);
    bool valid = height > -ridge_depth && closest < margin_in_impact(pair->hull);
    add_contact(pair, (ContactCandidate){valid, point, normal, height * lean, closest});
  }
}

static void collide_ridges(const HullLevelPair *pair, uint32_t index, Triangle triangle) {
  const Vec3 corners[] = {triangle.a, triangle.b, triangle.c, triangle.a};
  const uint32_t *ridges =
      pair->level.shapes + triangle_word(pair->level, index) + TRIANGLE_WORDS - RIDGES_PER_TRIANGLE;
  for (uint32_t i = 0; i < RIDGES_PER_TRIANGLE; i++) {
    Vec3 span = i < 3 ? v3_sub(corners[i + 1], corners[i]) : v3_all(0);
    for (uint32_t quad = 0; ridges[i] != 0 && quad < HULL_QUADS; quad++) {
      collide_ridge(pair, hull_quad(pair->hull, quad), corners[i % 3], span, ridges[i]);
    }
  }
}

static void collide_level(const HullLevelPair *pair) {
  SweptHull hull = pair->hull;
  Level level = pair->level;
  float swing = v3_length(hull.rotation) * (v3_length(hull.center) + v3_length(hull.extent));
  Vec3 extent =
      v3_add_scaled(hull.extent, v3_abs(axes_to_local(hull.axes, hull.translation)), 0.5f);
  SweepVolume passage = {hull.axes, v3_add_scaled(hull.center, hull.translation, 0.5f),
                         v3_add(extent, v3_all(hull.margin + swing))};
  bool is_near = false;
  for (uint32_t at = 0; at < level.node_count;) {
    LevelNode node = level_node(level, at);
    bool meets = sweep_overlaps_node(passage, node);
    at = meets ? at + 1 : node.skip;
    for (uint32_t i = 0; meets && i < (node.content & NODE_COUNT_MASK); i++) {
      uint32_t index = (node.content >> NODE_FIRST_SHIFT) + i;
      Triangle triangle = level_triangle(level, index);
      if (sweep_overlaps_triangle(passage, triangle)) {
        is_near = true;
        collide_ridges(pair, index, triangle);
      }
    }
  }
  if (is_near) {
    collide_faces(pair);
  }
}

void hull_contacts_add_levels(ContactSet *set, BodyState body, const Surroundings *around) {
  SweptHull hull = sweep_hull(set, body, around);
  for (uint32_t i = 0; i < around->level_count; i++) {
    const StaticLevel *placed = &around->levels[i];
    Level level = static_level_around(placed, body.position);
    collide_level(&(HullLevelPair){set, level, placed, hull_in_level(hull, level.axes)});
  }
}

// As shaders/kernels/fields/solid_field_points.glsl: samples the hull's corners, and the middles of
// its edges and faces.
void hull_contacts_add_fields(ContactSet *set, BodyState body, const Surroundings *around) {
  if (around->fields.set.has_solid == 0) {
    return;
  }
  SweptHull hull = sweep_hull(set, body, around);
  for (int32_t index = 0; index < 27; index++) {
    Int3 lattice = {index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1};
    Vec3 local_point =
        v3_mul(hull.extent, v3((float)lattice.x, (float)lattice.y, (float)lattice.z));
    Vec3 point = v3_add(hull.center, axes_to_world(hull.axes, local_point));
    Vec3 inset =
        axes_to_world(hull.axes, v3_clamp_length(v3_scale(local_point, 0.5f), SOLID_INSET));
    SolidFieldProbe probe = {.start = position_move(body.position, v3_sub(point, inset)),
                             .to_point = inset,
                             .velocity = body.velocity,
                             .travel = v3_scale(hull_travel(hull, point), 1 / HULL_LOOKAHEAD),
                             .tick_seconds = around->tick_seconds};
    SolidFieldHits sample = fields_probe_solid(around->fields, probe);
    for (uint32_t i = 0; i < CUSHIONS_PER_ENGINE; i++) {
      Cushion cushion = sample.nearest[i];
      float rate = v3_dot(cushion.normal, hull_travel(hull, point)) -
                   cushion.approach * around->tick_seconds;
      float closest = cushion.clearance + min_float(rate, 0);
      contact_set_add(set,
                      (ContactCandidate){closest < margin_in_impact(hull), point, cushion.normal,
                                         cushion.clearance, closest},
                      (ContactSurface){sample.velocity, sample.friction, 0});
    }
  }
}

// As shaders/kernels/fields/field_manifolds.comp.
void hull_contacts_add_skids(ContactSet *set, const HoverSamples *samples) {
  const HoverModel *hover = &set->model->hover;
  for (uint32_t i = 0; i < ENGINES * CUSHIONS_PER_ENGINE; i++) {
    Cushion cushion = samples->engines[i / CUSHIONS_PER_ENGINE].nearest[i % CUSHIONS_PER_ENGINE];
    Vec3 engine = axes_to_world(set->start.axes, hover->engines[i / CUSHIONS_PER_ENGINE]);
    float gap = cushion.clearance - hover->skid_radius;
    contact_set_add(set,
                    (ContactCandidate){cushion.clearance < CUSHION_NONE,
                                       v3_add_scaled(engine, cushion.normal, -hover->skid_radius),
                                       cushion.normal, gap, gap},
                    (ContactSurface){.velocity = samples->center.velocity});
  }
}
