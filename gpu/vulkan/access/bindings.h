// How a kernel's code names its buffers. As it is written, a binding number is the number of a row
// in a table of buffers. Before it is loaded, the rows that it uses are numbered again from 0, so a
// table may have many more rows than a device can bind at once.
#ifndef JOUNCE_GPU_VULKAN_ACCESS_BINDINGS_H
#define JOUNCE_GPU_VULKAN_ACCESS_BINDINGS_H

#include <stdbool.h>

#include "common/base/memory.h"
#include "gpu/vulkan/spirv.h"

// The most buffers in a table, and the most that one kernel may use on any device.
#define TABLE_MAX_BUFFERS 256
#define KERNEL_MAX_BUFFERS 32

// How kernels access their buffers; see access.h. Only tests ask for any but ACCESS_BEST.
typedef enum BufferAccess {
  ACCESS_BEST,
  ACCESS_PLAIN,
  ACCESS_TEXELS,
  ACCESS_POINTERS
} BufferAccess;

// With ACCESS_TEXELS, a buffer may have an R32_UINT view and an R32G32B32A32_UINT view.
typedef enum ViewKind { VIEW_WORDS, VIEW_QUADS, VIEW_KIND_COUNT } ViewKind;

static inline uint32_t bindings_of_view(uint32_t binding, ViewKind kind) {
  return (1 + kind) * KERNEL_MAX_BUFFERS + binding;
}

// With ACCESS_POINTERS, a kernel's only descriptor is a uniform buffer at this binding, which has a
// BufferAddress for each row of the table.
#define ACCESS_ADDRESS_TABLE 0

typedef struct BufferAddress {
  uint64_t address;
  uint64_t words; // A multiple of 4. An index past the end is clamped to the first word after it.
} BufferAddress;

// With ACCESS_POINTERS, each buffer ends in this many spare bytes for clamped accesses to land in.
// No element of an array is larger.
#define ACCESS_SPARE_BYTES 4096

typedef struct BufferSet {
  uint64_t bits[TABLE_MAX_BUFFERS / 64];
} BufferSet;

static inline void buffer_set_add(BufferSet *set, uint32_t buffer) {
  set->bits[buffer / 64] |= 1ULL << buffer % 64;
}

static inline bool buffer_set_has(const BufferSet *set, uint32_t buffer) {
  return (set->bits[buffer / 64] >> buffer % 64 & 1U) != 0;
}

// The descriptors of a kernel, all in set 0. It starts zero-initialized.
typedef struct KernelBindings {
  uint32_t count;
  uint8_t buffers[TABLE_MAX_BUFFERS]; // The table's row for each binding, in rising order.
  uint32_t views[VIEW_KIND_COUNT];    // A bit for each binding whose view is used.
  bool has_address_table;
} KernelBindings;

// Adds the buffers that a shader declares. The optimizer has removed those that it does not use.
// Returns false if one of them is not among the first `table_size` rows.
bool bindings_add(KernelBindings *bindings, const Spirv *code, uint32_t table_size);
// Returns a copy of an added shader with its new binding numbers. `storage` must start empty.
Spirv bindings_renumber(const KernelBindings *bindings, const Spirv *code, Bytes *storage);

#endif
