// The side of a face that a body belongs on. It is a piece of touch.comp.
//
// A tip is through a face only if the way to it from inside its body is. The ways of a convex body
// start at its centre. A mesh may be thin or reach around a face, so each of its ways starts at a
// node of its skeleton. Those starts move when the body has gone into the level:
//  - Where a face cuts a mesh's bone, the nodes behind it move to the side of the centre of mass.
//  - A load may press a light body's centre through the face that holds it. That shows as a face
//    just ahead of the centre, in the way that the level pushed in the last tick, and none behind.
//    The centre then counts as being ahead of that face.
//  - It moves ahead likewise if bumps have come through a thin box.
#include "shaders/collide/tangle.glsl"

// m. However thin a body is, it comes back from this far through the face that held it.
#define PRESSED_LEAST_DEPTH 0.02f
// Cosine of the angle from the last push within which that face's normal lies.
#define PRESSED_COSINE 0.7f
// A flat body that lies among bumps has its centre behind the planes of half their faces. So a cut
// that rises towards the centre by less than this faces the way of the last push.
#define BUMP_SLOPE 0.5f

// A cut is 1 more than the last triangle that crosses some bones, or 0. There is one for the bones
// of each cluster or corner, and then for the ways ahead of the centre and behind it.
#define CUT_AHEAD SHAPE_CLUSTERS
#define CUT_BEHIND (SHAPE_CLUSTERS + 1u)
#define CUT_COUNT (SHAPE_CLUSTERS + 2u)

shared uint cuts[CUT_COUNT];
shared vec4 cut_planes[SHAPE_CLUSTERS]; // they face the side that the body belongs on
shared uint cut_bits;                   // of the planes that there are,
shared uint sunk_bits;                  // and of those that face the way of the last push

// The way that the level pushed in the last tick, in world axes. It is zero if the body is leaving.
vec3 last_push;

// A tip's signs along the axes of a box, or along Y for the end of a capsule.
vec3 tip_signs(uint number) { return 2 * vec3(uvec3(number) >> uvec3(1, 0, 2) & 1) - 1; }

// Of a box's corner, or of the particle that particle_probe gives for all clusters. It is in the
// level's axes.
Bone bone_of(uint number) {
  if (figure.form == FORM_BOX) {
    Swept box = figure.swept;
    vec3 medial = tip_signs(number) * (box.extent + v3_largest(-box.extent));
    return Bone((box.center + box.axes * medial) * level.axes, box.center * level.axes);
  }
  uvec3 sides = grid_sides(figure.grid);
  uint particle = number % SHAPE_CLUSTERS * figure.grid.cluster_size + number / SHAPE_CLUSTERS;
  uint word = grid_particles(figure.grid) +
              SHAPE_CLUSTERS * figure.grid.cluster_size * PARTICLE_WORDS +
              sides.x * sides.y * sides.z + particle * BONE_WORDS;
  mat3 scaled = figure.swept.axes * figure.grid.voxel_size;
  return Bone((figure.swept.center + scaled * pool_vector(word)) * level.axes,
              (figure.swept.center + scaled * pool_vector(word + 3)) * level.axes);
}

void recall_last_push(uint slot, uint other) {
  vec3 push = remembered_push(slot, other, true);
  bool is_leaving = dot(push, relative_travel(figure.swept, moving, vec3(0))) > CONTACT_SLOP;
  last_push = is_leaving ? vec3(0) : push;
}

// From the body's centre as far ahead as a load may have pressed it back, in the level's axes.
Bone way_ahead() {
  vec3 center = figure.form == FORM_MESH ? vec3(0) : figure.swept.center;
  float depth = -figure_read(figure, center).distance;
  float reach = depth > 0 ? max(depth - CONTACT_SLOP, PRESSED_LEAST_DEPTH) : 0;
  return Bone(center * level.axes, (center + last_push * reach) * level.axes);
}

bool triangle_cuts(Triangle triangle, Bone bone) {
  vec3 facing = triangle_facing(triangle);
  vec2 heights = facing * mat2x3(bone.node - triangle.a, bone.parent - triangle.a);
  vec3 crossing = mix(bone.node, bone.parent, heights.x / (heights.x - heights.y));
  return (heights.x < 0) != (heights.y < 0) &&
         triangle_is_under(triangle, facing, crossing, LEVEL_SEAM);
}

bool bone_meets_node(Bone bone, LevelNode node) {
  return node_meets_path(node, bone.node, bone.parent - bone.node, 1, LEVEL_SEAM);
}

uint bone_cut(Bone bone) {
  uint64_t near = 0;
  KEEP_LOOP for (uint64_t left = bone_meets_node(bone, all_leaves) ? leaf_bits() : 0; left != 0;
                 left &= left - 1) {
    near |= uint64_t(bone_meets_node(bone, leaves[lowest_bit(left)])) << lowest_bit(left);
  }
  uint cut = 0;
  KEEP_LOOP for (uint taken = 0; near != 0;) {
    uint triangle = leaves_next_triangle(near, taken);
    cut = triangle_cuts(level_triangle(level, triangle), bone) ? max(cut, triangle + 1) : cut;
  }
  return cut;
}

// Fills `cuts` from the listed leaves, for the bones from `first` to `end`. Each invocation writes
// the cuts whose number is its own modulo TEAM_SIZE.
void find_cuts(uint first, uint end, Bone ahead) {
  uint cut = 0;
  KEEP_LOOP for (uint number = first + lane(); number < end; number += TEAM_SIZE) {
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
  vec3 facing = triangle_facing(triangle);
  vec4 plane = vec4(facing, -dot(facing, triangle.a));
  return dot(plane, vec4(front, 1)) < 0 ? -plane : plane;
}

// Makes the planes of the cuts. Returns a point by the centre that is on the side where the body
// belongs.
vec3 settle_sides(Bone ahead) {
  if (lane() == 0) {
    cut_bits = sunk_bits = 0;
  }
  barrier();
  vec3 way = last_push * level.axes;
  bool is_pressed = cuts[CUT_AHEAD] != 0 && cuts[CUT_BEHIND] == 0 &&
                    dot(cut_plane(cuts[CUT_AHEAD], ahead.parent).xyz, way) > PRESSED_COSINE;
  vec3 center = is_pressed ? ahead.parent : ahead.node;
  uint cut = is_pressed && lane() == 0 ? cuts[CUT_AHEAD] : cuts[lane()];
  if (cut != 0) {
    vec4 ball =
        figure.form == FORM_MESH ? own_cluster(figure) : vec4(0, 0, 0, length(figure.swept.extent));
    vec4 plane = cut_plane(cut, center + way * BUMP_SLOPE * (length(ball.xyz) + ball.w));
    cut_planes[lane()] = plane;
    atomicOr(cut_bits, 1u << lane());
    atomicOr(sunk_bits, uint(dot(plane.xyz, way) > PRESSED_COSINE) << lane());
  }
  barrier();
  return sunk_bits != 0 && cuts[CUT_AHEAD] == 0 ? ahead.parent : center;
}

// The valleys of a floor are ridges from below, and would hold down a body that has sunk into it.
bool holds_under(Finding finding) {
  return sunk_bits != 0 && dot(finding.normal, last_push) < -PRESSED_COSINE;
}

// Where the way to a particle starts.
vec3 node_in_front(vec3 node) {
  KEEP_LOOP for (uint left = cut_bits; left != 0; left &= left - 1) {
    vec4 plane = cut_planes[max(findLSB(left), 0)];
    float height = dot(plane, vec4(node, 1));
    node += height < 0 ? plane.xyz * (figure.grid.voxel_size - height) : vec3(0);
  }
  return node;
}
