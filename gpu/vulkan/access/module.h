// A SPIR-V module, of version 1.5 or later, and what a rewrite adds to it.
#ifndef JOUNCE_GPU_VULKAN_ACCESS_MODULE_H
#define JOUNCE_GPU_VULKAN_ACCESS_MODULE_H

#include <spirv/unified1/spirv.h>
#include <stdbool.h>

#include "common/base/memory.h"
#include "gpu/vulkan/spirv.h"

enum { HEADER_WORDS = 5, WORD_BYTES = 4, QUAD_WORDS = 4, MAX_MEMBERS = 256 };

// What the module says of one of its ids.
typedef struct SpirvIdInfo {
  // The instruction that defines a type, constant, variable or access chain.
  const uint32_t *definition;
  uint32_t binding;
  uint32_t spec_id;
  uint32_t stride;   // An array's, in words.
  uint32_t *offsets; // The offsets of a struct's members, in words.
  bool is_coherent;  // Set for a coherent variable, or a struct with coherent members.
  bool is_removed;   // Set for a variable that module_finish is to leave out.
} SpirvIdInfo;

typedef struct SpirvModule {
  const uint32_t *first;
  const uint32_t *functions;
  const uint32_t *end;
  SpirvIdInfo *ids;
  uint32_t known_ids;
  uint32_t next_id;
  bool has_pointers;
  Bytes capabilities; // This and the next three are added to their sections of the module.
  Bytes interface;
  Bytes decorations;
  Bytes globals;
  Bytes code;     // Replaces the module's functions.
  Bytes computed; // The instructions of the current basic block that module_emit_cached may reuse.
} SpirvModule;

static inline SpvOp instruction_op(const uint32_t *instruction) {
  return (SpvOp)(instruction[0] & SpvOpCodeMask);
}

static inline uint32_t instruction_length(const uint32_t *instruction) {
  return instruction[0] >> SpvWordCountShift;
}

typedef struct SpirvOperands {
  const uint32_t *words;
  uint32_t count;
} SpirvOperands;

#define OPERANDS(...)                                                                              \
  ((SpirvOperands){(const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__}))})

void module_init(SpirvModule *module, const Spirv *code);
void module_deinit(SpirvModule *module);
// Appends the new module to `out`.
void module_finish(SpirvModule *module, Bytes *out);

void module_emit(Bytes *section, SpvOp op, SpirvOperands operands);
void module_copy(Bytes *section, const uint32_t *instruction);

// These four return the id of an instruction's result, and take its operands without that id. A
// type or a constant is declared only if the module has none like it.
uint32_t module_type(SpirvModule *module, SpvOp op, SpirvOperands operands);
uint32_t module_constant(SpirvModule *module, uint32_t value);
// For pure arithmetic: reuses an equal instruction of the current basic block, if there is one.
uint32_t module_emit_cached(SpirvModule *module, SpvOp op, SpirvOperands operands);
uint32_t module_emit_value(SpirvModule *module, SpvOp op, SpirvOperands operands);

// The unsigned scalar or vector type of 1, 2 or 4 words.
uint32_t module_uint_type(SpirvModule *module, uint32_t count);
// Declares a variable at a binding of set 0.
uint32_t module_bind(SpirvModule *module, SpvStorageClass storage, uint32_t type, uint32_t binding);

#endif
