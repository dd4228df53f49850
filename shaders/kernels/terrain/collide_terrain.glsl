// Reads pairs of the terrain and any shape but a box. Writes their manifold points, from
// particles, corners and round ends against triangles, and from the terrain's ridges and peaks
// against the body's signed distance. A workgroup handles one pair, or in a later stage one part of
// a pair that is too large for one workgroup.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/narrowphase/narrow_phase.glsl"
#include "shaders/physics/terrain/box_terrain_features.h"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/narrowphase/probe.glsl"
#include "shaders/kernels/narrowphase/manifold_reduction.glsl"

#include "shaders/kernels/narrowphase/pair_splitting.glsl"
#include "shaders/kernels/terrain/terrain_probes.glsl"

#define CROSSING_BISECTIONS 5
// A pair is split if its footprint has more samples than this, or if a particle may cross more than
// STRETCH_CELLS cells. An invocation then takes at most 64 ridges of about 270 loop iterations, and
// 128 particles of about 50.
#define WHOLE_PAIR_MAX_SAMPLES 512
#define STRETCH_CELLS (PROBE_MAX_STEPS / 2)
#define BLOCK_SIDE 16

// The shapes whose corners are marched over the ground, as a mesh's particles are.
#define CORNERED_SHAPES (KERNEL_IS_EXTENDED ? shapes_with(TRAIT_CONVEX, TRAIT_ROUND) : 0)

const Footprint NO_FOOTPRINT = Footprint(0, 0, -1, -1);

Ground ground;
ShapeInstance shape;
float margin;

// Marches a particle along a stretch of its path, between two fractions of the tick, at two samples
// a cell. Once a sample is underground it bisects backwards, so that it finds a wall and not the
// plateau behind the wall.
ContactCandidate particle_on_ground(CollisionProbe probe, vec2 stretch) {
  vec3 travel = swept_travel(shape.swept, probe.point);
  float stride = 0.5 * ground.cell_size / max(length(travel.xz), 1e-9);
  ProbeApproach best = ProbeApproach(DistanceSample(1e30, vec3(0, 1, 0)), probe.point, 0, true);
  float above = stretch.x;
  float time = stretch.x;
  int bisections = 0;
  KEEP_LOOP for (bool more = true; more;) {
    vec3 point = probe.point + travel * time;
    Surface surface = ground_surface(ground, point);
    float distance = surface.exists ? dot(surface.normal, point - surface.point) : 1e29;
    bool under = distance < -PROBE_GRAZE;
    if (under || distance < best.reading.distance) {
      best.reading = DistanceSample(distance, surface.normal);
      best.time = time;
    }
    above = under ? above : time;
    if (best.reading.distance < -PROBE_GRAZE) {
      more = bisections++ < CROSSING_BISECTIONS &&
             (best.time - above) * length(travel.xz) > CONTACT_SLOP;
      time = 0.5 * (above + best.time);
    } else {
      more = time < stretch.y && length(travel) >= PROBE_GRAZE;
      time = min(time + stride, stretch.y);
    }
  }
  ContactCandidate contact = approach_to_contact(best, best.reading.normal, travel, 0, margin);
  vec3 unbent = contact.normal;
  // If the particle is underground at the start of a later stretch, an earlier stretch has found
  // the crossing.
  bool is_late = stretch.x > 0 && best.time == stretch.x && best.reading.distance < -PROBE_GRAZE;
  contact.valid = contact.valid && !is_late &&
                  probe_clamp_normal(probe_on_body(probe, shape.swept), unbent, 0, travel);
  return contact;
}

// Features 0 to 3 are either end of a round body or a cylinder against either triangle of a cell.
ContactCandidate end_on_triangle(TerrainCell cell, uint feature) {
  uint triangle = feature & 1;
  vec3 normal = triangle_normal(cell.p00, cell.p11, triangle == 0 ? cell.p10 : cell.p01);
  vec3 end = shape.swept.axes[1] * (shape.swept.extent.y - shape.radius);
  end = shape.swept.center + (feature < 2 ? end : -end);
  vec3 point = end - normal * shape.radius;
  if (KERNEL_IS_EXTENDED && shape.shape_type == SHAPE_CYLINDER) {
    point += rim_offset(Rim(shape.swept.axes[1], shape.swept.extent.x), normal);
  }
  vec3 travel = swept_travel(shape.swept, end);
  float separation = dot(normal, point - cell.p00);
  TerrainContact plane =
      TerrainContact(true, point, normal, separation, separation + min(dot(normal, travel), 0));
  vec3 nearest = point + travel * terrain_contact_time(plane);
  vec3 foot = separation < 0 ? point : cell.p00 + v3_reject(nearest - cell.p00, normal);
  bool valid = plane.min_separation < margin && triangle_covers(cell, triangle, foot) &&
               all(greaterThan(cell.p11.xz, cell.p00.xz));
  return ContactCandidate(valid, point, normal, separation, plane.min_separation);
}

void probe_terrain(Footprint area) {
  int width = footprint_width(area);
  int items = 4 * width * footprint_height(area);
  float reach = length(shape.swept.extent) + length(shape.swept.translation) + margin;
  int face_items = instance_has(shape, TRAIT_AXIAL) ? items : 0;
  KEEP_LOOP for (int i = int(lane()); i < face_items; i += int(ITEM_GROUP)) {
    TerrainCell cell =
        ground_cell(ground, area.first_column + i / 4 % width, area.first_row + i / 4 / width);
    reduction_add(end_on_triangle(cell, i % 4));
  }
  KEEP_LOOP for (int i = int(lane()); i < items; i += int(ITEM_GROUP)) {
    CollisionProbe probe = terrain_probe(ground, area.first_column + i / 4 % width,
                                         area.first_row + i / 4 / width, i % 4);
    probe = segment_piece(probe, shape.swept.center, reach, 0, 1);
    if (probe.cone >= 0) {
      vec3 travel = -swept_travel(shape.swept, probe.point + 0.5 * probe.span);
      reduction_add(probe_collide(probe, shape, travel, margin, ANY_DEPTH, false));
    }
  }
}

// A cylinder's discs are left to end_on_triangle.
ContactCandidate corner_on_ground(uint number, vec2 stretch) {
  ShapeCorner corner = shape_corner(geometry_of(shape), number, CORNERED_SHAPES);
  // A narrower cone would count as a patch of smooth surface, which does not widen as it turns.
  ContactCandidate contact = particle_on_ground(
      point_probe(shape.swept.center + shape.swept.axes * corner.point, 0,
                  shape.swept.axes * corner.normal, max(corner.cone, PROBE_SMOOTH)),
      stretch);
  contact.valid = contact.valid && corner.rim.radius == 0 &&
                  rim_meets_plane(corner.rim, contact.normal * shape.swept.axes,
                                  shape.swept.translation * shape.swept.axes);
  return contact;
}

// No terrain in the body's footprint is above `max_height`.
void probe_particles(float max_height, vec2 stretch) {
  if (instance_has(shape, TRAIT_PARTICLES)) {
    vec4 sphere = invocation_cluster_sphere(shape);
    float lowest = sphere.y - sphere.w + min(shape.swept.translation.y, 0) -
                   shape.swept.angular_reach - margin;
    atomicOr(cluster_bits[0], uint(lowest < max_height) << lane());
  }
  barrier();
  uint clusters = cluster_bits[0];
  bool has_corners = shape_is_in(shape.shape_type, CORNERED_SHAPES);
  uint count =
      has_corners ? instance_counts(shape).corners : bitCount(clusters) * shape.grid.cluster_size;
  KEEP_LOOP for (uint number = lane(); number < count; number += ITEM_GROUP) {
    reduction_add(
        KERNEL_IS_EXTENDED
            ? corner_on_ground(number, stretch)
            : particle_on_ground(particle_probe(shape, clusters, number, false), stretch));
  }
}

// Whether the body's bounding sphere may reach a block of terrain whose top is at `max_height`.
bool is_near_block(Footprint block, float max_height) {
  SweptBox swept = shape.swept;
  vec3 low = ground_vertex(ground, block.first_column, block.first_row);
  vec3 high = ground_vertex(ground, block.last_column + 1, block.last_row + 1);
  vec3 middle = swept.center + 0.5 * swept.translation;
  vec3 nearest = clamp(middle, vec3(low.x, -1e30, low.z), vec3(high.x, max_height, high.z));
  float radius = instance_has(shape, TRAIT_ROUND) ? swept.extent.y : length(swept.extent);
  return distance(middle, nearest) < radius + voxel_size_of(shape) +
                                         0.5 * length(swept.translation) + swept.angular_reach +
                                         margin;
}

// The first `stretches` parts each take the particles along one stretch of the path, and their
// `range` is (-1, stretches, max_height, 0). Each other part takes a block of terrain. The limits
// on size, speed and cell size keep a footprint within 3,000 samples a side, which is 1,200 parts
// for each invocation to write.
void split_pair(JobPart part, Footprint area, uint stretches, float max_height) {
  uint first = pair_split(part, stretches + footprint_block_count(area, BLOCK_SIDE), 0);
  KEEP_LOOP for (uint i = lane(); first != POOL_NO_ROOM && i < part.count; i += ITEM_GROUP) {
    part.number = i;
    part.range = i < stretches ? ivec4(-1, stretches, floatBitsToInt(max_height), 0)
                               : footprint_block(area, BLOCK_SIDE, i - stretches);
    part_write(first + i, part);
  }
}

void main() {
  FOR_WORKGROUP_JOBS(at, LIST_TERRAIN_PROBED) {
    JobPart part = workgroup_job(at, LIST_TERRAIN_PROBED, PART_OF_TERRAIN);
    if (part.kind != PART_OF_TERRAIN || !kernel_takes_pair(part.subject)) {
      continue;
    }
    uint slot = pairs[part.subject].a;
    uint world = tick_states[slot].world;
    ground = ground_around(worlds[world].terrain, bodies[slot].position);
    shape = pair_instance(part.subject, 0);
    SweptBox swept = shape.swept;
    margin = world_margin(world) + 0.5 * length(swept.rotation) * swept.angular_reach +
             0.25 * length(swept.translation);
    reduction_begin(slot, SLOT_TERRAIN);
    Footprint area = NO_FOOTPRINT;
    float max_height = -1e30;
    vec2 stretch = vec2(0, 1);
    if (takes_whole_pairs()) {
      vec3 span = swept_aabb_extent(swept) + swept.angular_reach + margin;
      area = ground_footprint(ground, swept.center + min(swept.translation, 0) - span,
                              swept.center + max(swept.translation, 0) + span);
      max_height = ground_max_height(ground, area);
      float cells = (length(swept.translation.xz) + swept.angular_reach) / ground.cell_size;
      bool marches =
          instance_has(shape, TRAIT_PARTICLES) || shape_is_in(shape.shape_type, CORNERED_SHAPES);
      uint stretches = marches ? uint(cells / STRETCH_CELLS) + 1 : 0;
      if (footprint_samples(area) > (stretches > 1 ? 0 : WHOLE_PAIR_MAX_SAMPLES)) {
        split_pair(part, area, stretches, max_height);
        continue;
      }
    } else if (part.range.x < 0) {
      max_height = intBitsToFloat(part.range.z);
      stretch = vec2(part.number, part.number + 1) / float(part.range.y);
    } else if (is_near_block(part_footprint(part),
                             ground_max_height(ground, part_footprint(part)))) {
      area = part_footprint(part);
    }
    probe_particles(max_height, stretch);
    probe_terrain(area);
    reduction_finish(part, takes_whole_pairs(), swept);
  }
}
