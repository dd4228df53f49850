// The state hash is a sum over a world's bodies and joints, so their order cannot change it. Each
// is hashed with its id, never with its slot. server/sim/state_hash.c adds what the host keeps.
#include "shaders/kernels/common/hashing.glsl"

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

void hash_add(Position position) {
  hash_add(uint(position.cell.x));
  hash_add(uint(position.cell.y));
  hash_add(uint(position.cell.z));
  hash_add(position.offset);
}
