#include "gpu/vulkan/access/bindings.h"

#include <string.h>

#include "gpu/vulkan/access/module.h"

_Static_assert(TABLE_MAX_BUFFERS <= UINT8_MAX + 1, "KernelBindings has a byte for a row");

// The index of the first binding number in the instructions from `*cursor` on, or 0 if there is
// none. Moves the cursor past it.
static size_t next_binding(const Spirv *code, size_t *cursor) {
  while (*cursor < code->size / WORD_BYTES) {
    size_t start = *cursor;
    const uint32_t *at = code->words + start;
    *cursor += instruction_length(at);
    if (instruction_op(at) == SpvOpDecorate && at[2] == SpvDecorationBinding) {
      return start + 3;
    }
  }
  return 0;
}

// The binding that a row has, or would get.
static uint32_t find_binding(const KernelBindings *bindings, uint32_t row) {
  uint32_t binding = 0;
  while (binding < bindings->count && bindings->buffers[binding] < row) {
    binding++;
  }
  return binding;
}

bool bindings_add(KernelBindings *bindings, const Spirv *code, uint32_t table_size) {
  for (size_t cursor = HEADER_WORDS, at = 0; (at = next_binding(code, &cursor)) != 0;) {
    uint32_t row = code->words[at];
    if (row >= table_size) {
      return false;
    }
    uint32_t binding = find_binding(bindings, row);
    uint8_t *entry = &bindings->buffers[binding];
    if (binding == bindings->count || *entry != row) {
      memmove(entry + 1, entry, bindings->count++ - binding);
      *entry = (uint8_t)row;
    }
  }
  return true;
}

Spirv bindings_renumber(const KernelBindings *bindings, const Spirv *code, Bytes *storage) {
  bytes_append(storage, code->words, code->size);
  uint32_t *words = (uint32_t *)storage->data;
  for (size_t cursor = HEADER_WORDS, at = 0; (at = next_binding(code, &cursor)) != 0;) {
    words[at] = find_binding(bindings, words[at]);
  }
  return (Spirv){words, code->size, code->name};
}
