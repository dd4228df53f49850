#include "gpu/vulkan/access/module.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { BOUND_WORD = 3 };

static bool is_type(SpvOp op) { return op >= SpvOpTypeVoid && op <= SpvOpTypePointer; }

static bool is_constant(SpvOp op) {
  return op == SpvOpConstant || op == SpvOpConstantComposite || op == SpvOpSpecConstant ||
         op == SpvOpSpecConstantComposite;
}

static void read_decoration(SpirvIdInfo *info, uint32_t member, const uint32_t *decoration) {
  switch (decoration[0]) {
  case SpvDecorationBinding:
    info->binding = decoration[1];
    break;
  case SpvDecorationSpecId:
    info->spec_id = decoration[1];
    break;
  case SpvDecorationArrayStride:
    info->stride = decoration[1] / WORD_BYTES;
    break;
  case SpvDecorationCoherent:
    info->is_coherent = true;
    break;
  case SpvDecorationOffset:
    assert(member < MAX_MEMBERS);
    if (info->offsets == NULL) {
      info->offsets = memory_zeroed(MAX_MEMBERS, sizeof *info->offsets);
    }
    info->offsets[member] = decoration[1] / WORD_BYTES;
    break;
  default:
    break;
  }
}

void module_init(SpirvModule *module, const Spirv *code) {
  uint32_t ids = code->words[BOUND_WORD];
  *module = (SpirvModule){.first = code->words + HEADER_WORDS,
                          .end = code->words + code->size / WORD_BYTES,
                          .ids = memory_zeroed(ids, sizeof(SpirvIdInfo)),
                          .known_ids = ids,
                          .next_id = ids};
  for (const uint32_t *at = module->first; at < module->end; at += instruction_length(at)) {
    SpvOp op = instruction_op(at);
    if (is_type(op)) {
      module->ids[at[1]].definition = at;
    } else if (is_constant(op) || op == SpvOpVariable || op == SpvOpAccessChain) {
      module->ids[at[2]].definition = at;
    } else if (op == SpvOpDecorate) {
      read_decoration(&module->ids[at[1]], 0, at + 2);
    } else if (op == SpvOpMemberDecorate) {
      read_decoration(&module->ids[at[1]], at[2], at + 3);
    } else if (op == SpvOpFunction && module->functions == NULL) {
      module->functions = at;
    }
  }
}

static void append_words(Bytes *section, const uint32_t *words, size_t count) {
  bytes_append(section, words, count * sizeof *words);
}

static void append_head(Bytes *section, SpvOp op, size_t operand_count) {
  uint32_t head = (uint32_t)(operand_count + 1) << SpvWordCountShift | op;
  append_words(section, &head, 1);
}

void module_emit(Bytes *section, SpvOp op, SpirvOperands operands) {
  append_head(section, op, operands.count);
  append_words(section, operands.words, operands.count);
}

void module_copy(Bytes *section, const uint32_t *instruction) {
  append_words(section, instruction, instruction_length(instruction));
}

// A result's id comes first in a type, and after its type in anything else.
static uint32_t operands_before_id(SpvOp op) { return is_type(op) ? 0 : 1; }

static uint32_t emit_result(Bytes *section, SpvOp op, uint32_t id, SpirvOperands operands) {
  uint32_t before = operands_before_id(op);
  append_head(section, op, operands.count + 1);
  append_words(section, operands.words, before);
  append_words(section, &id, 1);
  append_words(section, operands.words + before, operands.count - before);
  return id;
}

// Returns 0 if there is none.
static uint32_t find_result(const void *first, size_t size, SpvOp op, SpirvOperands operands) {
  uint32_t before = operands_before_id(op);
  for (size_t i = 0; i < size / WORD_BYTES; i += instruction_length((const uint32_t *)first + i)) {
    const uint32_t *at = (const uint32_t *)first + i;
    if (instruction_op(at) == op && instruction_length(at) == operands.count + 2 &&
        (before == 0 || at[1] == operands.words[0]) &&
        memcmp(at + 2 + before, operands.words + before, (operands.count - before) * sizeof *at) ==
            0) {
      return at[1 + before];
    }
  }
  return 0;
}

uint32_t module_type(SpirvModule *module, SpvOp op, SpirvOperands operands) {
  size_t size = (size_t)(module->functions - module->first) * WORD_BYTES;
  uint32_t id = find_result(module->first, size, op, operands);
  id = id != 0 ? id : find_result(module->globals.data, module->globals.size, op, operands);
  return id != 0 ? id : emit_result(&module->globals, op, module->next_id++, operands);
}

uint32_t module_uint_type(SpirvModule *module, uint32_t count) {
  uint32_t word = module_type(module, SpvOpTypeInt, OPERANDS(32, 0));
  return count == 1 ? word : module_type(module, SpvOpTypeVector, OPERANDS(word, count));
}

uint32_t module_constant(SpirvModule *module, uint32_t value) {
  return module_type(module, SpvOpConstant, OPERANDS(module_uint_type(module, 1), value));
}

uint32_t module_emit_value(SpirvModule *module, SpvOp op, SpirvOperands operands) {
  return emit_result(&module->code, op, module->next_id++, operands);
}

uint32_t module_emit_cached(SpirvModule *module, SpvOp op, SpirvOperands operands) {
  uint32_t id = find_result(module->computed.data, module->computed.size, op, operands);
  return id != 0 ? id
                 : emit_result(&module->computed, op, module_emit_value(module, op, operands),
                               operands);
}

uint32_t module_bind(SpirvModule *module, SpvStorageClass storage, uint32_t type,
                     uint32_t binding) {
  uint32_t pointer = module_type(module, SpvOpTypePointer, OPERANDS(storage, type));
  uint32_t id =
      emit_result(&module->globals, SpvOpVariable, module->next_id++, OPERANDS(pointer, storage));
  append_words(&module->interface, &id, 1);
  module_emit(&module->decorations, SpvOpDecorate, OPERANDS(id, SpvDecorationDescriptorSet, 0));
  module_emit(&module->decorations, SpvOpDecorate, OPERANDS(id, SpvDecorationBinding, binding));
  return id;
}

static void flush_section(Bytes *out, Bytes *section) {
  bytes_append(out, section->data, section->size);
  bytes_free(section);
}

// The rewrite makes aliases of the buffers, so Restrict no longer holds.
static bool is_restrict_decoration(const uint32_t *at) {
  return (instruction_op(at) == SpvOpDecorate && at[2] == SpvDecorationRestrict) ||
         (instruction_op(at) == SpvOpMemberDecorate && at[3] == SpvDecorationRestrict);
}

static bool is_removed(const SpirvModule *module, const uint32_t *at) {
  SpvOp op = instruction_op(at);
  return ((op == SpvOpDecorate || op == SpvOpName) && module->ids[at[1]].is_removed) ||
         (op == SpvOpVariable && module->ids[at[2]].is_removed);
}

// The entry point lists every global variable, after a name that ends in a zero byte.
static void finish_entry_point(SpirvModule *module, const uint32_t *at, Bytes *out) {
  enum { NAME_WORD = 3 };
  uint32_t first_variable = NAME_WORD + strlen((const char *)(at + NAME_WORD)) / WORD_BYTES + 1;
  for (uint32_t i = first_variable; i < instruction_length(at); i++) {
    if (!module->ids[at[i]].is_removed) {
      append_words(&module->interface, at + i, 1);
    }
  }
  append_head(out, SpvOpEntryPoint, first_variable - 1 + module->interface.size / WORD_BYTES);
  append_words(out, at + 1, first_variable - 1);
  flush_section(out, &module->interface);
}

void module_finish(SpirvModule *module, Bytes *out) {
  append_words(out, module->first - HEADER_WORDS, BOUND_WORD);
  append_words(out, (const uint32_t[]){module->next_id, 0}, HEADER_WORDS - BOUND_WORD);
  flush_section(out, &module->capabilities);
  for (const uint32_t *at = module->first; at < module->functions; at += instruction_length(at)) {
    if (is_type(instruction_op(at))) {
      flush_section(out, &module->decorations);
    }
    if (instruction_op(at) == SpvOpEntryPoint) {
      finish_entry_point(module, at, out);
    } else if (instruction_op(at) == SpvOpMemoryModel && module->has_pointers) {
      module_emit(out, SpvOpMemoryModel,
                  OPERANDS(SpvAddressingModelPhysicalStorageBuffer64, at[2]));
    } else if (!is_restrict_decoration(at) && !is_removed(module, at)) {
      module_copy(out, at);
    }
  }
  flush_section(out, &module->globals);
  flush_section(out, &module->code);
}

void module_deinit(SpirvModule *module) {
  bytes_free(&module->computed);
  for (uint32_t id = 0; id < module->known_ids; id++) {
    free(module->ids[id].offsets);
  }
  free(module->ids);
}
