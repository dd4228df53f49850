#version 460
// Reads bodies. Writes their poses as snapshots carry them, in the order of the page list, which
// keeps each world's together. An invocation handles one slot.
#include "shaders/page.glsl"

#include "shaders/position.h"

void main() {
  Page page = pages[page_number()];
  uint slot = page_slot(page);
  Tag tag = tags[slot];
  Pose pose =
      Pose(page_index(page) | tag.generation << ID_INDEX_BITS,
           tag.generation >> (32 - ID_INDEX_BITS), Int3(0, 0, 0), uint[](0, 0), uint[](0, 0, 0));
  if (tag.generation != 0) {
    Body body = bodies[slot];
    Position origin = body_origin(body, solids[slot].origin);
    ivec3 steps = ivec3(origin.cell.x, origin.cell.y, origin.cell.z) * POSE_STEPS_PER_METRE +
                  ivec3(round(origin.offset * POSE_STEPS_PER_METRE));
    pose.position = Int3(steps.x, steps.y, steps.z);
    pose.orientation[0] = packSnorm2x16(body.orientation.v.xy);
    pose.orientation[1] = packSnorm2x16(vec2(body.orientation.v.z, body.orientation.w));
    pose.velocities[0] = packHalf2x16(body.velocity.xy);
    pose.velocities[1] = packHalf2x16(vec2(body.velocity.z, body.angular_velocity.x));
    pose.velocities[2] = packHalf2x16(body.angular_velocity.yz);
  }
  poses[page_number() * PAGE_SLOTS + gl_LocalInvocationID.x] = pose;
}
