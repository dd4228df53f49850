#version 460
// The raster gatherer's vertex stage. Reads the listed hulls and terrain. An instance is one hull,
// and six vertices draw one quad's footprint at a pixel a sample. Every footprint is drawn at the
// same corner of the render area: with no attachment, footprints cannot overwrite each other.
#define RASTER_STAGE
#define WRITABLE readonly
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/terrain/gather.glsl"

layout(location = 0) flat out uvec2 job;     // the hull's slot, and the quad
layout(location = 1) flat out ivec4 samples; // the first column and row, then the last

void main() {
  uint quad = gl_VertexIndex / 6;
  QuadWork work = quad_work(list_item(LIST_HULLS, gl_InstanceIndex), quad);
  Footprint area = quad_footprint(work.hull, work.quad, work.ground);
  job = uvec2(work.slot, quad);
  samples = ivec4(area.first_column, area.first_row, area.last_column, area.last_row);

  uint corner = gl_VertexIndex % 3 + gl_VertexIndex % 6 / 3;
  vec2 pixel = vec2(corner & 1, corner >> 1) *
               min(vec2(footprint_width(area), footprint_height(area)), FOOTPRINT_SIDE);
  gl_Position = vec4(pixel * (2.0 / FOOTPRINT_SIDE) - 1.0, 0, 1);
}
