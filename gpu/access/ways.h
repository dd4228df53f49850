// The two back ends that access a chunk: 1, 2 or 4 words of a buffer, aligned to their size. Each
// back end's state starts zero-initialized.
#ifndef JOUNCE_GPU_ACCESS_WAYS_H
#define JOUNCE_GPU_ACCESS_WAYS_H

#include "gpu/access/access.h"
#include "gpu/access/place.h"

typedef struct Texels {
  // Variable ids: [0] for the views of words, [1] for those of four words.
  uint32_t views[2][ACCESS_BUFFERS];
} Texels;

// Loads 1 or 4 words. Returns a vector of 4 in both cases.
uint32_t texels_load(Texels *texels, Module *module, Place location, uint32_t words);

typedef enum Manner { MANNER_READ_ONLY, MANNER_PLAIN, MANNER_COHERENT, MANNER_COUNT } Manner;

typedef struct Pointers {
  uint32_t writes; // A bit for each binding that the kernel writes anywhere. The caller sets it.
  uint32_t reaches;
  uint32_t blocks[MANNER_COUNT][QUAD_WORDS + 1];
} Pointers;

uint32_t pointers_load(Pointers *pointers, Module *module, Place location, uint32_t words);
void pointers_store(Pointers *pointers, Module *module, Place location, uint32_t words,
                    uint32_t value);
// Returns a pointer to a scalar, for an atomic.
uint32_t pointers_aim(Pointers *pointers, Module *module, Place location);

#endif
