// The bit mixer of the hash tables and the state hash.
#ifndef JOUNCE_SHADERS_KERNELS_COMMON_HASHING_GLSL
#define JOUNCE_SHADERS_KERNELS_COMMON_HASHING_GLSL

// A round of folding and multiplying, with the golden ratio as the multiplier.
uint64_t mix_bits(uint64_t bits) {
  bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15ul;
  return bits ^ bits >> 29;
}

#endif
