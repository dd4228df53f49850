// The state hash is a sum over a world's bodies and joints, so their order cannot change it. Each
// is hashed with its id, never with its slot. server/sim/queries/state_hash.c adds what the host
// keeps.
#include "shaders/kernels/common/hashing.glsl"
#include "shaders/physics/records/state_fields.h"

uint64_t hash;

void hash_add(uint word) { hash = mix_bits(hash ^ word); }

void hash_add(float value) { hash_add(floatBitsToUint(value)); }

void hash_add(vec3 value) {
  hash_add(value.x);
  hash_add(value.y);
  hash_add(value.z);
}

void hash_add(Quat value) {
  hash_add(value.v);
  hash_add(value.w);
}

void hash_add(Int3 value) {
  hash_add(uint(value.x));
  hash_add(uint(value.y));
  hash_add(uint(value.z));
}

#define HASH_SAVED(value) hash_add(value);
#define HASH_PROP(value) hash_add(value);
#define HASH_CACHED(value) hash_add(value);
#define HASH_UNHASHED(value)
#define HASH_DERIVED(value)
#define HASH_SCRATCH(value)
#define HASH_COMPONENT(value)
#define HASH_FIELD(member, lifetime, range, checkpoint, reply, own) HASH_##lifetime(record.member)

// Defines hash_add for a record, from its field table.
#define DEFINE_HASH(Record, FIELDS)                                                                \
  void hash_add(Record record) { FIELDS(HASH_FIELD) }

EACH_COMPONENT(DEFINE_HASH)
