// Decides which side of a two-sided face a body belongs on. This file is a part of
// collide_level.glsl.
//
// A face probe is through a face only if the segment from the probe's inner point to the probe
// crosses the face. A convex body's inner point is its centre. A mesh may be thin or reach around a
// face, so each of its particles uses a node of its skeleton. The inner points move when the body
// has gone into the level:
// - Where a face cuts a mesh's bone, the nodes behind the face move to the side of the centre of
//   mass.
// - A load may press a light body's centre through the face that supports the body. That shows as a
//   face just ahead of the centre, in the direction in which the level pushed in the last tick, and
//   no face behind. The centre then counts as being ahead of that face.
// - The centre also moves ahead if bumps have come through a thin box.
#include "shaders/kernels/narrowphase/deep_contact_normals.glsl"

// The supporting face's normal is within this cosine of the last push.
#define PRESSED_COSINE 0.7f
// A flat body that lies among bumps has its centre behind the planes of half their faces. So a cut
// that rises towards the centre by less than this slope faces the direction of the last push.
#define BUMP_SLOPE 0.5f

// A cut is 1 more than the index of the last triangle that crosses some bones, or 0 for none. There
// is a cut for the bones of each cluster or corner, and then for the segments ahead of the centre
// and behind it.
#define CUT_AHEAD SHAPE_CLUSTERS
#define CUT_BEHIND (SHAPE_CLUSTERS + 1u)
#define CUT_COUNT (SHAPE_CLUSTERS + 2u)

shared uint cuts[CUT_COUNT];
shared vec4 cut_planes[SHAPE_CLUSTERS]; // they face the side that the body belongs on
shared uint cut_bits;                   // a bit for each entry of cut_planes that is in use
shared uint sunk_bits; // a bit for each cut plane that faces the direction of the last push

// The direction in which the level pushed in the last tick, in world axes. It is zero if the body
// is moving away.
vec3 last_push;
// m. How deep the body's centre is in the body. It is negative in a hollow. segment_ahead sets it.
float center_depth;

// The bone of a corner, or of particle `number` as particle_probe numbers all clusters. The result
// is in the level's axes. A round body has no bones.
Bone bone_of(uint number) {
  SweptBox own = shape.swept;
  if (!instance_has(shape, TRAIT_PARTICLES)) {
    vec3 inner = shape_corner(geometry_of(shape), number,
                              KERNEL_SHAPES & shapes_with(TRAIT_CONVEX, TRAIT_ROUND))
                     .inner;
    return Bone((own.center + own.axes * inner) * level.axes,
                instance_interior(shape) * level.axes);
  }
  Bone bone = mesh_bone(geometry_of(shape), number);
  mat3 scaled = own.axes * shape.grid.voxel_size;
  return Bone((own.center + scaled * bone.node) * level.axes,
              (own.center + scaled * bone.parent) * level.axes);
}

void load_last_push(uint slot, uint other) {
  vec3 push = cached_push_direction(slot, other, true);
  bool is_leaving = dot(push, relative_travel(shape.swept, level_box, vec3(0))) > CONTACT_SLOP;
  last_push = is_leaving ? vec3(0) : push;
}

vec3 body_center() {
  return instance_has(shape, TRAIT_PARTICLES) ? vec3(0) : instance_interior(shape);
}

// The segment from the body's centre along the last push, as far as a load may have pressed the
// centre back. It is in the level's axes.
Bone segment_ahead() {
  vec3 center = body_center();
  center_depth = -shape_distance(shape, center).distance;
  return Bone(center * level.axes, (center + last_push * pressed_reach(center_depth)) * level.axes);
}

bool triangle_cuts(Triangle triangle, Bone bone) {
  vec3 normal = triangle_unit_normal(triangle);
  vec2 heights = normal * mat2x3(bone.node - triangle.a, bone.parent - triangle.a);
  vec3 crossing = mix(bone.node, bone.parent, heights.x / (heights.x - heights.y));
  return (heights.x < 0) != (heights.y < 0) &&
         triangle_contains_projection(triangle, normal, crossing, LEVEL_SEAM);
}

bool bone_overlaps_node(Bone bone, LevelNode node) {
  return node_overlaps_path(node, bone.node, bone.parent - bone.node, 1, LEVEL_SEAM);
}

uint64_t leaves_near_bone(Bone bone) {
  uint64_t near = 0;
  KEEP_LOOP for (uint64_t left = bone_overlaps_node(bone, all_leaves) ? leaf_bits() : 0; left != 0;
                 left &= left - 1) {
    near |= uint64_t(bone_overlaps_node(bone, leaves[lowest_bit(left)])) << lowest_bit(left);
  }
  return near;
}

uint bone_cut(Bone bone) {
  uint64_t near = leaves_near_bone(bone);
  uint cut = 0;
  KEEP_LOOP for (uint taken = 0; near != 0;) {
    uint triangle = leaves_next_triangle(near, taken);
    cut = triangle_cuts(level_triangle(level, triangle), bone) ? max(cut, triangle + 1) : cut;
  }
  return cut;
}

// Fills `cuts` from the listed leaves, for the bones from `first` to `end`. Each invocation writes
// the cuts whose number modulo ITEM_GROUP is its own index.
void find_cuts(uint first, uint end, Bone ahead) {
  uint cut = 0;
  KEEP_LOOP for (uint number = first + lane(); number < end; number += ITEM_GROUP) {
    cut = max(cut, bone_cut(bone_of(number)));
  }
  cuts[lane()] = cut;
  if (lane() < 2) {
    cuts[CUT_AHEAD + lane()] =
        bone_cut(lane() == 0 ? ahead : Bone(ahead.node, 2 * ahead.node - ahead.parent));
  }
}

vec4 cut_plane(uint cut, vec3 front) {
  Triangle triangle = level_triangle(level, max(cut, 1) - 1);
  vec3 normal = triangle_unit_normal(triangle);
  vec4 plane = vec4(normal, -dot(normal, triangle.a));
  return dot(plane, vec4(front, 1)) < 0 ? -plane : plane;
}

// Makes the planes of the cuts. Returns a point near the centre that is on the side where the body
// belongs.
vec3 resolve_sides(Bone ahead) {
  if (lane() == 0) {
    cut_bits = sunk_bits = 0;
  }
  barrier();
  vec3 local_push = last_push * level.axes;
  bool is_pressed = cuts[CUT_AHEAD] != 0 && cuts[CUT_BEHIND] == 0 &&
                    dot(cut_plane(cuts[CUT_AHEAD], ahead.parent).xyz, local_push) > PRESSED_COSINE;
  vec3 center = is_pressed ? ahead.parent : ahead.node;
  uint cut = is_pressed && lane() == 0 ? cuts[CUT_AHEAD] : cuts[lane()];
  if (cut != 0) {
    vec4 sphere = instance_has(shape, TRAIT_PARTICLES) ? invocation_cluster_sphere(shape)
                                                       : vec4(0, 0, 0, length(shape.swept.extent));
    vec4 plane = cut_plane(cut, center + local_push * BUMP_SLOPE * (length(sphere.xyz) + sphere.w));
    cut_planes[lane()] = plane;
    atomicOr(cut_bits, 1u << lane());
    atomicOr(sunk_bits, uint(dot(plane.xyz, local_push) > PRESSED_COSINE) << lane());
  }
  barrier();
  return sunk_bits != 0 && cuts[CUT_AHEAD] == 0 ? ahead.parent : center;
}

// The valleys of a floor are ridges from below, and would hold down a body that has sunk into the
// floor.
bool contact_holds_body_under(ContactCandidate contact) {
  return sunk_bits != 0 && dot(contact.normal, last_push) < -PRESSED_COSINE;
}

// A particle's inner point: its skeleton node, moved in front of every cut plane.
vec3 node_in_front(vec3 node) {
  KEEP_LOOP for (uint left = cut_bits; left != 0; left &= left - 1) {
    vec4 plane = cut_planes[max(findLSB(left), 0)];
    float height = dot(plane, vec4(node, 1));
    node += height < 0 ? plane.xyz * (shape.grid.voxel_size - height) : vec3(0);
  }
  return node;
}
