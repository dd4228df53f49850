#version 460
// Reads one buffer and writes the other, to measure the bandwidth that a kernel can have. An
// invocation copies 16 bytes at a time.
layout(local_size_x = 128) in;

layout(binding = 0) readonly buffer Source { uvec4 source[]; };
layout(binding = 1) writeonly buffer Target { uvec4 target[]; };
layout(push_constant) uniform Constants { uint count; };

void main() {
  for (uint at = gl_GlobalInvocationID.x; at < count;
       at += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
    target[at] = source[at];
  }
}
