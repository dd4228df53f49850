// The store and the query buffers, as the query kernels see them. These kernels cannot write to the
// store, so no tick can depend on them.
#define WRITABLE readonly
#include "shaders/kernels/common/store.glsl"

#include "shaders/physics/math/position.h"
#include "shaders/physics/records/query_layout.h"

EACH_QUERY_BUFFER(DECLARE_BUFFER, DECLARE_ALIAS)

// An invocation with no more steps than this does not add them to the total, which spares most
// invocations an atomic on a shared word.
#define FEW_STEPS 256u
#define NO_HIT 1e30
// m. Nothing is this far from anywhere.
#define MAX_CAST_DISTANCE 5e6

uint group_number() { return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x; }

uint item_number() { return group_number() * QUERY_GROUP + gl_LocalInvocationID.x; }

ivec3 whole_of(Position position) {
  return ivec3(position.cell.x, position.cell.y, position.cell.z);
}

uvec3 words_at(uint word) { return uvec3(words[word], words[word + 1], words[word + 2]); }

QueryRay ray_down_from(Position origin) {
  return QueryRay(origin, vec3(0, -1, 0), MAX_CAST_DISTANCE, uint[2](0, 0), vec3(0), uint[2](0, 0),
                  RAY_MISSED, 0, -1);
}

void report_fault(uint row, uint reason) { atomicMin(query.fault, row << FAULT_BITS | reason); }

// Once a request is sure to be refused, what is left of it is skipped.
bool has_steps_left() { return query.steps <= QUERY_MAX_TOTAL_STEPS; }

// Every traversal of bodies, cells or triangles counts its steps and calls this last. It has the
// request refused if the traversal was cut short. lavapipe ends every loop early after 65,535
// iterations in all, which the small loop here detects.
void record_steps(uint row, uint steps) {
  uint probe = steps & 3u | 4u;
  KEEP_LOOP while (probe > 1) { probe >>= 1; }
  if (steps >= QUERY_MAX_STEPS || probe != 1) {
    report_fault(row, FAULT_STEP_LIMIT);
  }
  if (steps > FEW_STEPS && has_steps_left()) {
    atomicAdd(query.steps, steps);
  }
}
