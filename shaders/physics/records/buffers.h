// Every buffer of the store, declared once. The GLSL declarations, the binding numbers, the sizes,
// the host's tables, growth and the checkpoint staging all follow from these rows.
//
// X(NAME, record type, GLSL name, count, lifetime, residence, host name, access) is BUFFER_NAME.
//
// The count goes by a Capacity of gpu/tables.h:
//   FIXED(n)            n records
//   EACH(capacity)      a record for each entry
//   RUNS(capacity, n)   n consecutive records for each entry
//   ROWS(capacity, n)   n rows with a record for each entry, at index row * capacity + entry
// The lifetime says what outlives a tick:
//   SCRATCH             nothing. The content is lost when the buffer grows.
//   REBUILT             the content, but the host fills the buffer anew when it grows
//   LASTING             the content, also when the buffer grows. The entries that growth adds are
//                       zero, but a buffer on the device starts with no content.
//   SAVED               as LASTING, and the checkpoint staging has a copy
//   SLOT_STATE(member)  as SAVED, and SlotState has this member. The capacity is SLOTS, or the pool
//                       of a kind of controller. The record needs a field table.
// The residence is DEVICE, HOST, HOST_UNINITIALIZED or UPLOAD (see MemoryKind), or MIRRORED for a
// buffer on the device with a copy on the host.
// The host name says how the simulation reaches the host's memory:
//   NONE                it does not
//   VIEW(member)        through this member of GpuTables
//   TABLE(member)       likewise, and what it marks dirty in GPU_TABLE_NAME is uploaded
// The access is a GLSL qualifier; see kernels/common/buffer_rows.glsl.
//
// ALIAS(NAME, record type, GLSL name, count, OWNER, access) reuses the memory of a scratch buffer
// while that holds nothing. The memory is as large as the larger of the two needs.
//
// cmake/Shaders.cmake numbers the X rows for GLSL in the order of this file, and EACH_BUFFER must
// keep that order. The pools' own rows follow them. A kernel binds only the buffers that it uses.
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_BUFFERS_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_BUFFERS_H

#include "shaders/physics/records/controller_table.h"

// clang-format off
#define EACH_TICK_BUFFER(X, ALIAS) \
  /* What a body keeps from tick to tick. */ \
  X(BODY_HEADERS, BodyHeader, body_headers[], EACH(SLOTS), \
    SLOT_STATE(header), DEVICE, NONE, WRITABLE) \
  X(BODIES, BodyState, bodies[], EACH(SLOTS), \
    SLOT_STATE(body), DEVICE, NONE, WRITABLE) \
  X(BODY_PROPERTIES, BodyProperties, body_properties[], EACH(SLOTS), \
    SLOT_STATE(properties), DEVICE, NONE, WRITABLE) \
  X(BODY_LOADS, BodyLoad, body_loads[], EACH(SLOTS), \
    SLOT_STATE(load), DEVICE, NONE, WRITABLE) \
  X(TICK_STATES, BodyTickState, tick_states[], EACH(SLOTS), \
    SLOT_STATE(tick_state), DEVICE, NONE, WRITABLE) \
  X(EXTRAS, BodyExtras, extras[], EACH(SLOTS), \
    SLOT_STATE(extras), DEVICE, NONE, WRITABLE) \
  /* A wheeled vehicle has this in its WheeledState instead. */ \
  X(WHEEL_LOADS, WheelLoad, wheel_loads[], EACH(SLOTS), \
    SLOT_STATE(wheel_load), DEVICE, NONE, WRITABLE) \
  /* Readbacks show the keys of the last tick. */ \
  X(GATHERED, uint64_t, gathered[][HULL_QUARTERS], RUNS(SLOTS, HULL_QUARTERS), \
    LASTING, DEVICE, NONE, WRITABLE) \
  \
  /* What the pool of a kind with a trait has for each entry, besides its state and controls. */ \
  X(WHEELS, Wheel, wheels[], ROWS(WHEELED, MAX_WHEELS), \
    SLOT_STATE(wheels), DEVICE, NONE, WRITABLE) \
  /* Only WheeledState.contact_count of an entry's contacts are valid. */ \
  X(CONTACTS, CachedContact, cached_contacts[], ROWS(WHEELED, MAX_CONTACTS), \
    SLOT_STATE(contacts), DEVICE, NONE, WRITABLE) \
  X(ACTUATIONS, Actuation, actuations[], EACH(WHEELED), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  X(WHEEL_KEYS, WheelKeys, wheel_keys[], EACH(WHEELED), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  X(WHEEL_SUPPORTS, WheelSupports, wheel_supports[], EACH(WHEELED), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  X(HOVER_SAMPLES, HoverSamples, hover_samples[], EACH(HOVER), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  X(ENGINE_KEYS, EngineKeys, engine_keys[], EACH(HOVER), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  \
  /* Joints and contacts. */ \
  X(JOINTS, Joint, joints[], EACH(JOINTS), \
    SAVED, DEVICE, NONE, SHARED_IN_ISLAND) \
  X(JOINT_WORDS, uint32_t, joint_words[], EACH(JOINTS), \
    LASTING, MIRRORED, TABLE(joint_words), READ_ONLY) \
  X(JOINT_ISLANDS, JointIsland, joint_islands[], EACH(JOINTS), \
    LASTING, MIRRORED, TABLE(joint_islands), READ_ONLY) \
  X(SCHEDULES, uint32_t, schedule_words[], EACH(SCHEDULE_WORDS), \
    LASTING, MIRRORED, TABLE(schedule_words), READ_ONLY) \
  X(CONTACT_CACHE, CacheEntry, contact_cache[], EACH(CACHE), \
    REBUILT, DEVICE, NONE, WRITABLE) \
  \
  /* The worlds, and what their bodies refer to. */ \
  X(PAGES, Page, pages[], EACH(PAGES), \
    LASTING, MIRRORED, TABLE(pages), READ_ONLY) \
  X(WORLDS, WorldRecord, worlds[], EACH(WORLDS), \
    LASTING, MIRRORED, TABLE(worlds), READ_ONLY) \
  X(MODELS, VehicleModel, models[], EACH(MODELS), \
    LASTING, MIRRORED, TABLE(models), READ_ONLY) \
  X(FIELDS, Field, field_table[], EACH(FIELDS), \
    LASTING, MIRRORED, TABLE(fields), READ_ONLY) \
  X(FIELD_INDEX, uint32_t, field_index[], FIXED(FIELD_INDEX_WORDS), \
    LASTING, MIRRORED, TABLE(field_index), READ_ONLY) \
  X(TRIGGERS, Trigger, triggers[], FIXED(MAX_TRIGGERS), \
    LASTING, MIRRORED, TABLE(triggers), READ_ONLY) \
  X(SHAPES, uint32_t, shape_pool[], EACH(SHAPE_WORDS), \
    LASTING, DEVICE, NONE, READ_ONLY) \
  /* The same words, four at a time. */ \
  ALIAS(SHAPE_QUADS, ShapeQuad, shape_quads[], FIXED(1), \
    SHAPES, READ_ONLY) \
  X(TERRAIN_POOL, uint32_t, terrain_pool[], EACH(TERRAIN_WORDS), \
    LASTING, DEVICE, NONE, RELOCATABLE) \
  \
  /* The work of one tick. */ \
  X(COUNTERS, Counters, counters, FIXED(1), \
    SCRATCH, MIRRORED, NONE, SHARED_ACROSS_BARRIER) \
  X(LISTS, uint32_t, lists[], EACH(LIST_WORDS), \
    SCRATCH, DEVICE, NONE, SHARED_ACROSS_BARRIER) \
  X(SWEPT_AABBS, SweptAabb, swept_aabbs[], EACH(SLOTS), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  /* From the end of the narrow phase on. */ \
  ALIAS(COLOURING_BODIES, ColouringBody, colouring_bodies[], EACH(SLOTS), \
    SWEPT_AABBS, SHARED_ACROSS_BARRIER) \
  /* With TICK_TURNS_FAST: 0, or the id << 32 and the index + 1 of the joint that drives it. */ \
  X(BODY_MOTORS, uint64_t, body_motors[], EACH(SLOTS), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  X(CELLS, GridCell, cells[], EACH(CELLS), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  X(NEIGHBOURS, uint32_t, neighbour_pool[], RUNS(POOL(NEIGHBOURS), NEIGHBOUR_WORDS), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  X(SEARCHES, uint32_t, search_pool[], RUNS(POOL(SEARCHES), SEARCH_WORDS), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  X(WORK_WORDS, uint32_t, work_word_pool[], EACH(POOL(WORK_WORDS)), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  X(PARTS, uint32_t, part_pool[], RUNS(POOL(PARTS), PART_WORDS), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  X(FIELD_CONTACTS, FieldContacts, field_contact_pool[], EACH(POOL(FIELD_CONTACTS)), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  X(PAIRS, ContactPair, pairs[], EACH(POOL(MANIFOLDS)), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  X(MANIFOLDS, Manifold, manifold_table[], EACH(POOL(MANIFOLDS)), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  /* Between ticks. */ \
  ALIAS(CACHE_LIST, CacheEntry, cache_list[], EACH(CACHE_LIST), \
    MANIFOLDS, WRITABLE) \
  X(ISLAND_DEMANDS, IslandDemand, island_demands[], EACH(SLOTS), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  X(REFINED_ISLANDS, RefinedIsland, refined_islands[], EACH(POOL(ISLANDS)), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  X(ISLAND_WORDS, uint32_t, island_words[], EACH(POOL(ISLAND_WORDS)), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  X(JOINT_BLOCKS, JointBlock, joint_blocks[], EACH(POOL(JOINT_BLOCKS)), \
    SCRATCH, DEVICE, NONE, SHARED_ACROSS_BARRIER) \
  X(FACTOR_ENTRIES, FactorEntry, factor_entries[], EACH(POOL(FACTOR_ENTRIES)), \
    SCRATCH, DEVICE, NONE, SHARED_ACROSS_BARRIER) \
  X(SOLVER_BODIES, SolverBody, solver_bodies[], EACH(SLOTS), \
    SCRATCH, DEVICE, NONE, SHARED_ACROSS_BARRIER) \
  X(SOLVER_BODIES_COLD, SolverBodyCold, solver_bodies_cold[], EACH(SLOTS), \
    SCRATCH, DEVICE, NONE, SHARED_IN_ISLAND) \
  /* Once the bodies have been stepped. */ \
  ALIAS(PACKED_BODIES, PackedBody, packed_bodies[], EACH(SLOTS), \
    SOLVER_BODIES_COLD, WRITABLE) \
  \
  /* What a submission takes from the host, and gives back. */ \
  X(COMMAND_QUEUE, CommandQueue, command_queue, FIXED(1), \
    SCRATCH, MIRRORED, VIEW(command_queue), READ_ONLY) \
  X(FIELD_QUERIES, FieldQueries, queries, FIXED(1), \
    SCRATCH, MIRRORED, VIEW(queries), WRITABLE) \
  X(WORKLOADS, WorldWorkload, workloads[], EACH(WORLDS), \
    SCRATCH, MIRRORED, NONE, WRITABLE) \
  /* Reports are written seldom and once, so kernels send them across the bus. */ \
  X(REPORT_HEADER, ReportHeader, report_header, FIXED(1), \
    SCRATCH, HOST_UNINITIALIZED, NONE, ALWAYS_WRITABLE) \
  X(REPORTS, Report, reports[], EACH(REPORTS), \
    SCRATCH, HOST_UNINITIALIZED, NONE, WRITABLE)

#define EACH_QUERY_BUFFER(X, ALIAS) \
  X(QUERY_HEADER, QueryHeader, query, FIXED(1), \
    SCRATCH, DEVICE, NONE, ALWAYS_WRITABLE) \
  /* The rows or volumes of the request. */ \
  X(QUERY_ROWS, uint32_t, words[], FIXED(QUERY_MAX_RAYS * RAY_WORDS), \
    SCRATCH, UPLOAD, NONE, READ_ONLY) \
  X(QUERY_RAYS, QueryRay, rays[], FIXED(QUERY_MAX_RAYS), \
    SCRATCH, DEVICE, NONE, ALWAYS_WRITABLE) \
  /* The long rays, or the unconfirmed overlaps. */ \
  X(QUERY_LIST, uint32_t, listed[], FIXED(QUERY_MAX_OVERLAPS), \
    SCRATCH, DEVICE, NONE, ALWAYS_WRITABLE) \
  /* The overlap hits and the BVH, which the next query may search again. */ \
  X(QUERY_RECORDS, QueryRecord, records[], EACH(QUERY_RECORDS), \
    LASTING, DEVICE, NONE, ALWAYS_WRITABLE) \
  /* A QueryExchange; see gpu/query/exchange.h. */ \
  X(QUERY_EXCHANGE, uint32_t, query_exchange[], EACH(EXCHANGE_WORDS), \
    SCRATCH, HOST, NONE, ALWAYS_WRITABLE)

#define EACH_POOL_UPLOAD_BUFFER(X, ALIAS) \
  /* Words on their way to the terrain pool or the shape pool. */ \
  X(STAGING, uint32_t, staging[], EACH(STAGING_WORDS), \
    SCRATCH, HOST, VIEW(staging), READ_ONLY) \
  /* While the terrain pool is being compacted. */ \
  ALIAS(TILE_TABLES, TileTable, tile_tables[], FIXED(MAX_GROUPS), \
    STAGING, READ_ONLY) \
  X(RELOCATION, Relocation, relocation, FIXED(1), \
    SCRATCH, HOST, NONE, READ_ONLY) \
  /* Vulkan cannot copy between ranges that overlap, so those go through here. */ \
  X(RELOCATED_WORDS, uint32_t, relocated_words[], FIXED(RELOCATION_PIECE_WORDS), \
    SCRATCH, DEVICE, NONE, READ_ONLY)

// Its record holds the state of every kind of controller, so only its kernel declares it.
#define EACH_READBACK_BUFFER(X, ALIAS) \
  X(BODY_READBACKS, BodyReadback, body_readbacks[], EACH(READBACKS), \
    SCRATCH, MIRRORED, VIEW(readbacks), WRITABLE)

// The two buffers that the pool of every kind of controller has.
#define POOL_BUFFERS(ROW, NAME, name, State) \
  ROW(NAME##_STATES, State, name##_states[], EACH(NAME), \
      SLOT_STATE(name), DEVICE, NONE, WRITABLE) \
  ROW(NAME##_CONTROLS, uint32_t, name##_controls[], RUNS(NAME, NAME##_CONTROL_WORDS), \
      SLOT_STATE(name##_controls), MIRRORED, TABLE(name##_controls), READ_ONLY)
#define KIND_BUFFERS(ROW, NAME, name, number, State, STEPPING, MODELS, traits) \
  POOL_BUFFERS(ROW, NAME, name, State)

#define EACH_BUFFER(X, ALIAS) \
  EACH_TICK_BUFFER(X, ALIAS) EACH_QUERY_BUFFER(X, ALIAS) EACH_POOL_UPLOAD_BUFFER(X, ALIAS) \
  EACH_READBACK_BUFFER(X, ALIAS) CONTROLLER_TABLE(KIND_BUFFERS, X)
// clang-format on

#endif
