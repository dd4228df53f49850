// The terrain's ridges and peaks, as probes against a body's signed distance.
#include "shaders/physics/terrain/box_terrain_features.h"

vec3 triangle_normal(vec3 first, vec3 second, vec3 third) {
  vec3 normal = v3_unit(cross(second - first, third - first));
  return normal.y < 0 ? -normal : normal;
}

// Features 0 to 2 are the edges that leave the sample, and feature 3 is its vertex. The probe's
// cone is negative unless the feature is convex.
CollisionProbe terrain_probe(Ground ground, int column, int row, uint feature) {
  TerrainCell cell = ground_cell(ground, column, row);
  vec3 west = ground_vertex(ground, column - 1, row);
  vec3 south = ground_vertex(ground, column, row - 1);
  vec3 start = cell.p00;
  if (feature == 3) {
    vec3 normal = v3_unit(cross(cell.p01 - south, cell.p10 - west));
    vec3 back = ground_vertex(ground, column - 1, row - 1);
    vec3 ahead = -vec3(rise_towards(start, cell.p10, normal), rise_towards(start, cell.p01, normal),
                       rise_towards(start, cell.p11, normal));
    vec3 behind = -vec3(rise_towards(start, west, normal), rise_towards(start, south, normal),
                        rise_towards(start, back, normal));
    float steepest = v3_max_component(max(ahead, behind));
    bool peak = -v3_max_component(-(ahead + behind)) > HULL_FLAT;
    return point_probe(start, 0, normal, peak ? asin(min(steepest, 1)) : -1);
  }
  vec3 end = feature == 0 ? cell.p10 : (feature == 1 ? cell.p01 : cell.p11);
  vec3 one = feature == 2 ? cell.p10 : cell.p11;
  vec3 other = feature == 0 ? south : (feature == 1 ? west : cell.p01);
  vec3 first = triangle_normal(start, end, one);
  vec3 second = triangle_normal(start, end, other);
  float cone = asin(min(0.5 * distance(first, second), 1));
  bool ridge = dot(first, other - start) < -HULL_FLAT * ground.cell_size;
  return segment_probe(start, end - start, 0, v3_unit(first + second), ridge ? cone : -1);
}
