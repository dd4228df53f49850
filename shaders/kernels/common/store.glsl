// The buffers of the store, as kernels see them. An array with several rows for each slot keeps a
// row's slots together, so that neighbouring invocations read neighbouring memory.
#extension GL_EXT_shader_atomic_int64 : require

#include "shaders/physics/records/bindings.h"
#include "shaders/physics/records/counters.h"
#include "shaders/physics/records/fields.h"
#include "shaders/physics/records/commands.h"
#include "shaders/physics/records/pairs.h"

// A vertex shader may not declare a buffer that it could write.
#ifndef WRITABLE
#define WRITABLE
#endif
// A kernel whose invocations pass results to each other across a barrier makes this `coherent`.
#ifndef SHARED_ACROSS_BARRIER
#define SHARED_ACROSS_BARRIER WRITABLE
#endif
#define BUFFER(index) layout(binding = index, scalar) restrict

BUFFER(BINDING_BODY_HEADERS) WRITABLE buffer BodyHeaderBuffer { BodyHeader body_headers[]; };
BUFFER(BINDING_BODIES) WRITABLE buffer BodyBuffer { BodyState bodies[]; };
BUFFER(BINDING_VEHICLES) WRITABLE buffer VehicleBuffer { Vehicle vehicles[]; };
BUFFER(BINDING_WHEELS) WRITABLE buffer WheelBuffer { Wheel wheels[]; };
BUFFER(BINDING_CONTACTS) WRITABLE buffer ContactBuffer { CachedContact cached_contacts[]; };
BUFFER(BINDING_CONTROLS) readonly buffer ControlBuffer { PackedControls packed_controls[]; };
BUFFER(BINDING_BODY_PROPERTIES) WRITABLE buffer BodyPropertiesBuffer {
  BodyProperties body_properties[];
};
BUFFER(BINDING_TICK_STATES) WRITABLE buffer TickStateBuffer { BodyTickState tick_states[]; };
BUFFER(BINDING_CONTACT_CACHE) WRITABLE buffer CacheBuffer { CacheEntry contact_cache[]; };
BUFFER(BINDING_CACHE_LIST) WRITABLE buffer CacheListBuffer { CacheEntry cache_list[]; };
BUFFER(BINDING_SWEPT_AABBS) WRITABLE buffer SweptAabbBuffer { SweptAabb swept_aabbs[]; };
BUFFER(BINDING_CELLS) WRITABLE buffer CellBuffer { GridCell cells[]; };
BUFFER(BINDING_LISTS) SHARED_ACROSS_BARRIER buffer ListBuffer { uint lists[]; };
BUFFER(BINDING_PAIRS) WRITABLE buffer PairBuffer { ContactPair pairs[]; };
BUFFER(BINDING_MANIFOLDS) WRITABLE buffer ManifoldBuffer { Manifold manifold_table[]; };
BUFFER(BINDING_SOLVER_BODIES) SHARED_ACROSS_BARRIER buffer SolverBodyBuffer {
  SolverBody solver_bodies[];
};
BUFFER(BINDING_SOLVER_BODIES_COLD) WRITABLE buffer SolverBodyColdBuffer {
  SolverBodyCold solver_bodies_cold[];
};
BUFFER(BINDING_COLOURING_BODIES) SHARED_ACROSS_BARRIER buffer ColouringBodyBuffer {
  ColouringBody colouring_bodies[];
};
BUFFER(BINDING_EXTRAS) WRITABLE buffer ExtraBuffer { BodyExtras extras[]; };
BUFFER(BINDING_JOINTS) WRITABLE buffer JointBuffer { Joint joints[]; };
BUFFER(BINDING_SHAPES) readonly buffer ShapeBuffer { uint shape_pool[]; };
BUFFER(BINDING_FIELDS) readonly buffer FieldBuffer { Field field_table[]; };
BUFFER(BINDING_FIELD_INDEX) readonly buffer FieldIndexBuffer {
  uint field_index[FIELD_INDEX_WORDS];
  Trigger triggers[MAX_TRIGGERS];
  uint joint_words[];
};
BUFFER(BINDING_FIELD_SAMPLES) WRITABLE buffer FieldSamplesBuffer { FieldSamples field_samples[]; };
BUFFER(BINDING_QUERIES) WRITABLE buffer QueryBuffer { FieldQueries queries; };
BUFFER(BINDING_GATHERED) WRITABLE buffer GatheredBuffer { uint64_t gathered[][HULL_QUARTERS]; };
BUFFER(BINDING_PACKED_BODIES) WRITABLE buffer PackedBodyBuffer { PackedBody packed_bodies[]; };
BUFFER(BINDING_PAGES) readonly buffer PageBuffer { Page pages[]; };
BUFFER(BINDING_WORLDS) readonly buffer WorldBuffer { WorldRecord worlds[]; };
BUFFER(BINDING_MODELS) readonly buffer ModelBuffer { VehicleModel models[]; };
BUFFER(BINDING_TERRAIN_POOL) readonly buffer TerrainPoolBuffer { uint terrain_pool[]; };
BUFFER(BINDING_COUNTERS) SHARED_ACROSS_BARRIER buffer CounterBuffer {
  Counters counters;
  WorldWorkload workloads[];
};
BUFFER(BINDING_COMMAND_QUEUE) readonly buffer CommandQueueBuffer { CommandQueue command_queue; };
BUFFER(BINDING_BODY_READBACKS) WRITABLE buffer BodyReadbackBuffer {
  BodyReadback body_readbacks[];
};

layout(push_constant, scalar) uniform ParameterBlock { Parameters parameters; };

#ifndef RASTER_STAGE
BUFFER(BINDING_REPORTS) buffer ReportBuffer {
  ReportHeader report_header;
  Report reports[];
};

#include "shaders/kernels/common/loop_cap.glsl"
#endif

#define PAIR_POINT(pair, at)                                                                       \
  manifold_table[(pair) + (at) / MANIFOLD_POINTS].points[(at) % MANIFOLD_POINTS]
#define PAIR_IMPULSE(pair, at)                                                                     \
  manifold_table[(pair) + (at) / MANIFOLD_POINTS].impulses[(at) % MANIFOLD_POINTS]

bool pair_has_flag(ContactPair pair, uint flag) { return (pair.flags & flag) != 0; }

uint slot_row_index(uint slot, uint row) { return row * parameters.slot_count + slot; }

bool slot_has_flag(uint slot, uint flag) { return (tick_states[slot].flags & flag) != 0; }

bool slot_is_forced(uint slot) {
  return (body_properties[slot].flags & BODY_FLAG_FORCED) != 0 &&
         body_properties[slot].role != ROLE_STATIC;
}

// Whether the body is kinematic and has a velocity.
bool is_moving_kinematic(uint slot) {
  return (body_properties[slot].flags & BODY_FLAG_KINEMATIC) != 0 &&
         (bodies[slot].velocity != vec3(0) || bodies[slot].angular_velocity != vec3(0));
}

float substep_seconds() { return parameters.tick_seconds / float(parameters.substeps); }

uint list_start(uint list) {
  return list_offset(list, parameters.slot_count, parameters.pool_sizes[POOL_MANIFOLDS]);
}

uint list_item(uint list, uint at) { return lists[list_start(list) + at]; }
