#version 460
// Reads bodies. Writes them quantized for snapshots, in the order of the page list, which keeps
// each world's bodies together. An invocation handles one slot.
#include "shaders/kernels/common/page.glsl"

#include "shaders/physics/math/position.h"

uint pack_int16_pair(vec2 values, float steps) {
  ivec2 whole = ivec2(round(values * steps));
  return uint(whole.x) & 0xffffu | uint(whole.y) << 16;
}

QuantizedState quantize_state(uint slot, BodyState body, float steer_angle) {
  Position origin = body_origin(body, body_properties[slot].origin);
  ivec3 steps = ivec3(origin.cell.x, origin.cell.y, origin.cell.z) * QUANTIZED_STEPS_PER_METRE +
                ivec3(floor(origin.offset * QUANTIZED_STEPS_PER_METRE));
  uint flags = (body_properties[slot].teleports & 0xffu) << 1 | tick_states[slot].sleep.asleep;
  return QuantizedState(Int3(steps.x, steps.y, steps.z),
                        uint[](pack_int16_pair(body.orientation.v.xy, QUANTIZED_ORIENTATION_STEPS),
                               pack_int16_pair(vec2(body.orientation.v.z, body.orientation.w),
                                               QUANTIZED_ORIENTATION_STEPS)),
                        uint[](pack_int16_pair(body.velocity.xy, QUANTIZED_VELOCITY_STEPS),
                               pack_int16_pair(vec2(body.velocity.z, body.angular_velocity.x),
                                               QUANTIZED_VELOCITY_STEPS),
                               pack_int16_pair(body.angular_velocity.yz, QUANTIZED_VELOCITY_STEPS)),
                        flags | pack_int16_pair(vec2(0, steer_angle), QUANTIZED_STEER_STEPS));
}

void add_wheels(inout PackedBody packed_body, uint entry, uint model, BodyState body) {
  float speed = dot(body.velocity, quat_axes(body.orientation).z);
  uint64_t slips = 0;
  KEEP_LOOP for (uint i = 0; i < models[model].wheel_count; i++) {
    float fraction = wheels[wheel_row_index(entry, i)].compression / models[model].wheels[i].travel;
    float slip = wheels[wheel_row_index(entry, i)].spin * models[model].wheels[i].radius - speed;
    packed_body.compressions |= uint(round(clamp(fraction, 0, 1) * QUANTIZED_COMPRESSION_STEPS))
                                << 4 * i;
    slips |= uint64_t(int(round(clamp(slip * QUANTIZED_SLIP_STEPS, -127, 127))) & 0xff) << 8 * i;
  }
  packed_body.size |= models[model].wheel_count;
  packed_body.slips = uint[](uint(slips), uint(slips >> 32));
}

void main() {
  Page page = pages[page_number()];
  uint slot = page_slot(page);
  BodyHeader header = body_headers[slot];
  PackedBody packed_body = PackedBody(
      page_index(page) | header.generation << ID_INDEX_BITS,
      header.generation >> (32 - ID_INDEX_BITS),
      QuantizedState(Int3(0, 0, 0), uint[](0, 0), uint[](0, 0, 0), 0), 0, 0, 0, uint[](0, 0));
  if (header.generation != 0) {
    BodyState body = bodies[slot];
    Box hull = body_properties[slot].hull;
    bool has_wheels = controller_has(body_properties[slot].controller, CONTROLLER_HAS_WHEELS);
    uint entry = ref_entry(header.controller_ref, slot);
    packed_body.state =
        quantize_state(slot, body, has_wheels ? wheeled_states[entry].steer_angle : 0);
    packed_body.look = body_properties[slot].look;
    packed_body.size =
        uint(length(hull.center - body_properties[slot].origin) + length(hull.extent)) << 4;
    if (has_wheels) {
      add_wheels(packed_body, entry, ref_model(header.controller_ref), body);
    }
  }
  packed_bodies[page_number() * PAGE_SLOTS + gl_LocalInvocationID.x] = packed_body;
}
