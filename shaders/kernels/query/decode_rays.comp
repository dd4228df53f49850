#version 460
// Reads the rows of a request as they came from the wire. Validates them and writes their rays.
// Validation is here because a pass over so many rows would take the host longer than all the rest
// of the query. An invocation handles one row.
#include "shaders/kernels/query/query.glsl"

layout(local_size_x = QUERY_GROUP) in;

// The bits of two float64: MAX_COORDINATE, and infinity.
#define FARTHEST_BITS 0x412e848000000000ul
#define INFINITY_BITS 0x7ff0000000000000ul
// m. Nothing is this high.
#define ABOVE_ALL 1500000

// Splits a float64 into whole metres and a remainder. False if it is out of range.
bool read_coordinate(uint64_t bits, out int whole, out float part) {
  uint64_t size = bits & ~(1ul << 63);
  uint64_t digits = size & ((1ul << 52) - 1) | 1ul << 52;
  int64_t steps = int64_t(digits >> clamp(1075 - 32 - int(size >> 52), 0, 63));
  steps = size == bits ? steps : -steps;
  whole = int((steps + (1l << 31)) >> 32);
  part = float(int(steps)) / 4294967296.0;
  return size <= FARTHEST_BITS;
}

// Normalizes three floats from their bits, so that the length cannot overflow or underflow. A
// direction along an axis is exact.
vec3 read_direction(uvec3 bits) {
  ivec3 exponents = ivec3(bits >> 23 & 255u);
  vec3 digits = vec3(bits & 0x7fffffu | uvec3(min(exponents, 1)) << 23);
  exponents = max(exponents, 1);
  exponents -= max(exponents.x, max(exponents.y, exponents.z));
  vec3 sizes = digits * intBitsToFloat(max(exponents + 127, 0) << 23);
  vec3 unit = v3_unit(sizes);
  unit = mix(unit, sign(sizes), equal(sizes, vec3(sizes.x + sizes.y + sizes.z)));
  return mix(unit, -unit, lessThan(ivec3(bits), ivec3(0)));
}

void main() {
  uint row = item_number();
  if (row >= query.count) {
    return;
  }
  bool is_cast = query.kind == QUERY_CAST;
  uint word = row * (is_cast ? RAY_WORDS : POINT_WORDS);
  uint fault = FAULT_NONE;
  ivec3 whole;
  vec3 part;
  UNROLL for (uint axis = 0; axis < 3; axis++) {
    uint64_t bits = packUint2x32(uvec2(words[word + 2 * axis], words[word + 2 * axis + 1]));
    bool is_near = read_coordinate(bits, whole[axis], part[axis]);
    if (axis == 1 && !is_cast && bits == INFINITY_BITS) {
      whole.y = ABOVE_ALL;
    } else if (!is_near) {
      fault = min(fault, axis);
    }
  }
  QueryRay ray = ray_down_from(Position(Int3(whole.x, whole.y, whole.z), part));
  if (is_cast) {
    uvec3 direction = words_at(word + 6);
    uvec3 rest = words_at(word + 9);
    uvec3 sizes = direction & 0x7fffffffu;
    if (sizes == uvec3(0) || any(greaterThanEqual(sizes, uvec3(0x7f800000u)))) {
      fault = min(fault, FAULT_DIRECTION);
    }
    if (rest.x >= 0x7f800000u && rest.x != 0x80000000u) {
      fault = min(fault, FAULT_DISTANCE);
    }
    if (query.is_sweep != 0) {
      ray.origin = position_move(ray.origin, query.swept.center.offset);
    }
    ray.direction = read_direction(direction);
    ray.distance = min(abs(uintBitsToFloat(rest.x)), MAX_CAST_DISTANCE);
    ray.ignored = uint[2](rest.y, rest.z);
  }
  if (fault != FAULT_NONE) {
    report_fault(row, fault);
    atomicMax(query.steps, QUERY_MAX_TOTAL_STEPS + 1);
  }
  rays[row] = ray;
}
