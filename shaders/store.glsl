// The buffers of the store, as kernels see them. An array with several rows for each slot keeps a
// row's slots together, so that neighbouring invocations read neighbouring memory.
#extension GL_EXT_shader_atomic_int64 : require

#include "shaders/bindings.h"
#include "shaders/counters.h"
#include "shaders/field/layout.h"
#include "shaders/logic/layout.h"
#include "shaders/pairs.h"

// A vertex shader may not declare a buffer that it could write.
#ifndef WRITABLE
#define WRITABLE
#endif
// A kernel whose invocations pass results to each other across a barrier makes this `coherent`.
#ifndef RELAYED
#define RELAYED WRITABLE
#endif
#define BUFFER(index) layout(binding = index, scalar) restrict

BUFFER(BINDING_TAGS) WRITABLE buffer TagBuffer { Tag tags[]; };
BUFFER(BINDING_BODIES) WRITABLE buffer BodyBuffer { Body bodies[]; };
BUFFER(BINDING_VEHICLES) WRITABLE buffer VehicleBuffer { Vehicle vehicles[]; };
BUFFER(BINDING_WHEELS) WRITABLE buffer WheelBuffer { Wheel wheels[]; };
BUFFER(BINDING_CONTACTS) WRITABLE buffer ContactBuffer { CachedContact cached_contacts[]; };
BUFFER(BINDING_CONTROLS) readonly buffer ControlBuffer { PackedControls packed_controls[]; };
BUFFER(BINDING_SOLIDS) WRITABLE buffer SolidBuffer { Solid solids[]; };
BUFFER(BINDING_STANDINGS) WRITABLE buffer StandingBuffer { Standing standings[]; };
BUFFER(BINDING_CONTACT_CACHE) WRITABLE buffer CacheBuffer { CacheEntry contact_cache[]; };
BUFFER(BINDING_CACHE_LIST) WRITABLE buffer CacheListBuffer { CacheEntry cache_list[]; };
BUFFER(BINDING_BOUNDS) WRITABLE buffer BoundBuffer { Bound bounds[]; };
BUFFER(BINDING_CELLS) WRITABLE buffer CellBuffer { GridCell cells[]; };
BUFFER(BINDING_LISTS) RELAYED buffer ListBuffer { uint lists[]; };
BUFFER(BINDING_PAIRS) WRITABLE buffer PairBuffer { Pair pairs[]; };
BUFFER(BINDING_MANIFOLDS) WRITABLE buffer ManifoldBuffer { Manifold manifold_table[]; };
BUFFER(BINDING_MOVERS) RELAYED buffer MoverBuffer { Mover movers[]; };
BUFFER(BINDING_DEALINGS) WRITABLE buffer DealingsBuffer { Dealings dealings[]; };
BUFFER(BINDING_CONTENDERS) RELAYED buffer ContenderBuffer { Contender contenders[]; };
BUFFER(BINDING_EXTRAS) WRITABLE buffer ExtraBuffer { Extra extras[]; };
BUFFER(BINDING_JOINTS) WRITABLE buffer JointBuffer { Joint joints[]; };
BUFFER(BINDING_SHAPES) readonly buffer ShapeBuffer { uint shape_pool[]; };
BUFFER(BINDING_FIELDS) readonly buffer FieldBuffer { Field field_table[]; };
BUFFER(BINDING_FIELD_INDEX) readonly buffer FieldIndexBuffer {
  uint field_index[FIELD_INDEX_WORDS];
  Trigger triggers[MAX_TRIGGERS];
  uint joint_words[];
};
BUFFER(BINDING_SENSES) WRITABLE buffer SenseBuffer { Senses senses[]; };
BUFFER(BINDING_QUERIES) WRITABLE buffer QueryBuffer { FieldQueries queries; };
BUFFER(BINDING_GATHERED) WRITABLE buffer GatheredBuffer { uint64_t gathered[][HULL_QUARTERS]; };
BUFFER(BINDING_POSES) WRITABLE buffer PoseBuffer { Pose poses[]; };
BUFFER(BINDING_PAGES) readonly buffer PageBuffer { Page pages[]; };
BUFFER(BINDING_WORLDS) readonly buffer WorldBuffer { WorldRecord worlds[]; };
BUFFER(BINDING_MODELS) readonly buffer ModelBuffer { VehicleModel models[]; };
BUFFER(BINDING_POOL) readonly buffer PoolBuffer { uint pool[]; };
BUFFER(BINDING_COUNTERS) RELAYED buffer CounterBuffer {
  Counters counters;
  Tally tallies[];
};
BUFFER(BINDING_ORDERS) readonly buffer OrderBuffer { Orders orders; };
BUFFER(BINDING_INSPECTIONS) WRITABLE buffer InspectionBuffer { Inspection inspections[]; };

layout(push_constant, scalar) uniform ParameterBlock { Parameters parameters; };

#ifndef RASTER_STAGE
BUFFER(BINDING_REPORTS) buffer ReportBuffer {
  ReportHead report_head;
  Report reports[];
};

#include "shaders/loop_cap.glsl"
#endif

#define SPOT(pair, at) manifold_table[(pair) + (at) / MANIFOLD_SPOTS].spots[(at) % MANIFOLD_SPOTS]
#define PUSH(pair, at) manifold_table[(pair) + (at) / MANIFOLD_SPOTS].pushes[(at) % MANIFOLD_SPOTS]

bool pair_is(Pair pair, uint flag) { return (pair.traits & flag) != 0; }

uint row_of(uint slot, uint row) { return row * parameters.slot_count + slot; }

bool slot_is(uint slot, uint flag) { return (standings[slot].flags & flag) != 0; }

bool is_forced(uint slot) {
  return (solids[slot].traits & TRAIT_FORCED) != 0 && solids[slot].role != ROLE_STATIC;
}

// Whether the body is kinematic and has a velocity.
bool drifts(uint slot) {
  return (solids[slot].traits & TRAIT_KINEMATIC) != 0 &&
         (bodies[slot].velocity != vec3(0) || bodies[slot].angular_velocity != vec3(0));
}

float substep_seconds() { return parameters.tick_seconds / float(parameters.substeps); }

uint list_start(uint list) {
  return list_offset(list, parameters.slot_count, parameters.pool_sizes[POOL_MANIFOLDS]);
}

uint list_item(uint list, uint at) { return lists[list_start(list) + at]; }
