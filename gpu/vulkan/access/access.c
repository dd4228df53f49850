// Splits each load and store into words, and merges the words of one basic block into the widest
// chunks that their alignment allows. Different bindings are assumed never to alias.
#include "gpu/vulkan/access/access.h"

#include <assert.h>

#include "gpu/vulkan/access/backends.h"

// A chunk that has been loaded, or a word that is still to be stored.
typedef struct TrackedValue {
  BufferLocation location;
  uint32_t value;
} TrackedValue;

typedef struct AccessRewrite {
  BufferAccess access;
  SpirvModule module;
  TexelBackend texels;
  PointerBackend pointers;
  Bytes loaded[KERNEL_MAX_BUFFERS];
  Bytes pending[KERNEL_MAX_BUFFERS]; // The stores of a binding all have the same `dynamic_offset`.
} AccessRewrite;

static TrackedValue *find_tracked(const Bytes *list, uint32_t dynamic_offset,
                                  uint32_t constant_offset) {
  for (size_t cursor = 0; cursor < list->size; cursor += sizeof(TrackedValue)) {
    TrackedValue *tracked = (TrackedValue *)(list->data + cursor);
    if (tracked->value != 0 && tracked->location.dynamic_offset == dynamic_offset &&
        tracked->location.constant_offset == constant_offset) {
      return tracked;
    }
  }
  return NULL;
}

// Stores the chunk of this width that contains a word, if all of the chunk is pending.
static bool store_chunk(AccessRewrite *rewrite, BufferLocation location, uint32_t words) {
  location.constant_offset -= location.constant_offset % words;
  TrackedValue *parts[QUAD_WORDS];
  uint32_t operands[1 + QUAD_WORDS] = {module_uint_type(&rewrite->module, words)};
  for (uint32_t i = 0; i < words; i++) {
    parts[i] = find_tracked(&rewrite->pending[location.binding], location.dynamic_offset,
                            location.constant_offset + i);
    if (parts[i] == NULL) {
      return false;
    }
    operands[1 + i] = parts[i]->value;
  }
  uint32_t value = words == 1 ? operands[1]
                              : module_emit_value(&rewrite->module, SpvOpCompositeConstruct,
                                                  (SpirvOperands){operands, 1 + words});
  pointers_store(&rewrite->pointers, &rewrite->module, location, words, value);
  for (uint32_t i = 0; i < words; i++) {
    parts[i]->value = 0;
  }
  return true;
}

static void flush_stores(AccessRewrite *rewrite, uint32_t binding) {
  Bytes *pending = &rewrite->pending[binding];
  for (size_t cursor = 0; cursor < pending->size; cursor += sizeof(TrackedValue)) {
    const TrackedValue *word = (const TrackedValue *)(pending->data + cursor);
    uint32_t words = word->value != 0 ? word->location.alignment : 0;
    while (words > 0 && !store_chunk(rewrite, word->location, words)) {
      words /= 2;
    }
  }
  pending->size = 0;
}

static void flush_all(AccessRewrite *rewrite) {
  for (uint32_t binding = 0; binding < KERNEL_MAX_BUFFERS; binding++) {
    flush_stores(rewrite, binding);
    rewrite->loaded[binding].size = 0;
  }
}

static void store_word(AccessRewrite *rewrite, BufferLocation location, uint32_t value) {
  Bytes *pending = &rewrite->pending[location.binding];
  if (pending->size > 0 &&
      (((const TrackedValue *)pending->data)->location.dynamic_offset != location.dynamic_offset ||
       find_tracked(pending, location.dynamic_offset, location.constant_offset) != NULL)) {
    flush_stores(rewrite, location.binding);
  }
  bytes_append(pending, &(TrackedValue){location, value}, sizeof(TrackedValue));
}

static uint32_t load_word(AccessRewrite *rewrite, BufferLocation location) {
  SpirvModule *module = &rewrite->module;
  bool uses_texels = rewrite->access == ACCESS_TEXELS;
  uint32_t words = uses_texels && location.alignment < QUAD_WORDS ? 1 : location.alignment;
  uint32_t lane = location.constant_offset % words;
  location.constant_offset -= lane;
  const TrackedValue *tracked = find_tracked(&rewrite->loaded[location.binding],
                                             location.dynamic_offset, location.constant_offset);
  uint32_t chunk = tracked != NULL ? tracked->value : 0;
  if (chunk == 0) {
    chunk = uses_texels ? texels_load(&rewrite->texels, module, location, words)
                        : pointers_load(&rewrite->pointers, module, location, words);
    bytes_append(&rewrite->loaded[location.binding], &(TrackedValue){location, chunk},
                 sizeof(TrackedValue));
  }
  return words > 1 || uses_texels
             ? module_emit_value(module, SpvOpCompositeExtract,
                                 OPERANDS(module_uint_type(module, 1), chunk, lane))
             : chunk;
}

static uint32_t bitcast(SpirvModule *module, uint32_t value, uint32_t from, uint32_t to) {
  return from == to ? value : module_emit_value(module, SpvOpBitcast, OPERANDS(to, value));
}

// The driver drops the words that the kernel does not use.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the kernel's types are nested
static uint32_t load(AccessRewrite *rewrite, BufferLocation location) {
  SpirvModule *module = &rewrite->module;
  uint32_t parts = location_count_members(module, location);
  uint32_t count = parts > 0 ? parts : location_count_words(module, location);
  assert(count <= MAX_MEMBERS);
  uint32_t operands[1 + MAX_MEMBERS] = {parts > 0 ? location.type
                                                  : module_uint_type(module, count)};
  for (uint32_t i = 0; i < count; i++) {
    BufferLocation word = location;
    word.constant_offset += i;
    operands[1 + i] = parts > 0 ? load(rewrite, location_of_member(module, location, i))
                                : load_word(rewrite, word);
  }
  uint32_t value = parts == 0 && count == 1
                       ? operands[1]
                       : module_emit_value(module, SpvOpCompositeConstruct,
                                           (SpirvOperands){operands, 1 + count});
  return bitcast(module, value, operands[0], location.type);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the kernel's types are nested
static void store(AccessRewrite *rewrite, BufferLocation location, uint32_t value) {
  SpirvModule *module = &rewrite->module;
  uint32_t parts = location_count_members(module, location);
  for (uint32_t i = 0; i < parts; i++) {
    BufferLocation part = location_of_member(module, location, i);
    store(rewrite, part,
          module_emit_value(module, SpvOpCompositeExtract, OPERANDS(part.type, value, i)));
  }
  uint32_t words = parts == 0 ? location_count_words(module, location) : 0;
  uint32_t bits =
      words > 0 ? bitcast(module, value, location.type, module_uint_type(module, words)) : 0;
  for (uint32_t i = 0; i < words; i++, location.constant_offset++) {
    store_word(rewrite, location,
               words == 1 ? bits
                          : module_emit_value(module, SpvOpCompositeExtract,
                                              OPERANDS(module_uint_type(module, 1), bits, i)));
  }
}

static bool is_atomic(SpvOp op) { return op >= SpvOpAtomicLoad && op <= SpvOpAtomicXor; }

// Which word of an instruction is the pointer that it reads or writes through; 0 if it has none.
static uint32_t pointer_word(SpvOp op) {
  assert(op != SpvOpCopyMemory && op != SpvOpInBoundsAccessChain);
  if (op == SpvOpStore || op == SpvOpAtomicStore) {
    return 1;
  }
  return op == SpvOpLoad || is_atomic(op) ? 3 : 0;
}

static bool touches_buffer(const SpirvModule *module, const uint32_t *cursor, uint32_t *binding) {
  uint32_t word = pointer_word(instruction_op(cursor));
  return word != 0 && location_find_binding(module, cursor[word], binding);
}

// No loaded or pending value is kept past the end of a basic block, a barrier or a call.
static bool ends_tracking(SpvOp op) {
  return (op >= SpvOpLoopMerge && op <= SpvOpUnreachable) || op == SpvOpControlBarrier ||
         op == SpvOpMemoryBarrier || op == SpvOpFunctionCall;
}

static void rewrite_access(AccessRewrite *rewrite, const uint32_t *cursor, uint32_t binding) {
  SpirvModule *module = &rewrite->module;
  SpvOp op = instruction_op(cursor);
  uint32_t word = pointer_word(op);
  if (op != SpvOpStore) {
    flush_stores(rewrite, binding);
  }
  if (op == SpvOpLoad) {
    uint32_t value = load(rewrite, location_of_pointer(module, cursor[word]));
    module_emit(&module->code, SpvOpCopyObject, OPERANDS(cursor[1], cursor[2], value));
    return;
  }
  rewrite->loaded[binding].size = 0;
  if (rewrite->access == ACCESS_TEXELS) {
    module_copy(&module->code, cursor);
  } else if (op == SpvOpStore) {
    store(rewrite, location_of_pointer(module, cursor[word]), cursor[2]);
  } else {
    uint32_t pointer =
        pointers_for_atomic(&rewrite->pointers, module, location_of_pointer(module, cursor[word]));
    size_t start = module->code.size;
    module_copy(&module->code, cursor);
    ((uint32_t *)(module->code.data + start))[word] = pointer;
  }
}

static BufferSet find_writes(const SpirvModule *module) {
  BufferSet writes = {0};
  for (const uint32_t *cursor = module->functions; cursor < module->end;
       cursor += instruction_length(cursor)) {
    uint32_t binding = 0;
    if (instruction_op(cursor) != SpvOpLoad && touches_buffer(module, cursor, &binding)) {
      buffer_set_add(&writes, binding);
    }
  }
  return writes;
}

BufferSet access_find_writes(const Spirv *code) {
  SpirvModule module;
  module_init(&module, code);
  BufferSet writes = find_writes(&module);
  module_deinit(&module);
  return writes;
}

// With pointers, nothing uses the storage buffers' variables or the chains into them. Without those
// the kernel needs no descriptors of its own.
static bool is_unused_chain(const AccessRewrite *rewrite, const uint32_t *cursor) {
  uint32_t binding = 0;
  assert(instruction_op(cursor) != SpvOpArrayLength);
  return rewrite->access == ACCESS_POINTERS && instruction_op(cursor) == SpvOpAccessChain &&
         location_find_binding(&rewrite->module, cursor[2], &binding);
}

static void remove_storage_buffers(SpirvModule *module) {
  for (const uint32_t *at = module->first; at < module->functions; at += instruction_length(at)) {
    if (instruction_op(at) == SpvOpVariable && at[3] == SpvStorageClassStorageBuffer) {
      module->ids[at[2]].is_removed = true;
    }
  }
}

static void list_views(const TexelBackend *texels, KernelBindings *bindings) {
  for (ViewKind kind = 0; kind < VIEW_KIND_COUNT; kind++) {
    for (uint32_t binding = 0; binding < bindings->count; binding++) {
      bindings->views[kind] |= (uint32_t)(texels->views[kind][binding] != 0) << binding;
    }
  }
}

Spirv access_rewrite(BufferAccess access, const Spirv *code, KernelBindings *bindings,
                     Bytes *storage) {
  assert(bindings->count <= KERNEL_MAX_BUFFERS);
  AccessRewrite rewrite = {.access = access, .pointers.rows = bindings->buffers};
  SpirvModule *module = &rewrite.module;
  module_init(module, code);
  rewrite.pointers.writes = find_writes(module);
  uint32_t binding = 0;
  for (const uint32_t *cursor = module->functions; cursor < module->end;
       cursor += instruction_length(cursor)) {
    if (touches_buffer(module, cursor, &binding)) {
      rewrite_access(&rewrite, cursor, binding);
      continue;
    }
    if (ends_tracking(instruction_op(cursor))) {
      flush_all(&rewrite);
      module->computed.size = 0;
    }
    if (!is_unused_chain(&rewrite, cursor)) {
      module_copy(&module->code, cursor);
    }
  }
  for (binding = 0; binding < KERNEL_MAX_BUFFERS; binding++) {
    bytes_free(&rewrite.loaded[binding]);
    bytes_free(&rewrite.pending[binding]);
  }
  if (access == ACCESS_POINTERS) {
    remove_storage_buffers(module);
    *bindings = (KernelBindings){.has_address_table = true};
  } else {
    list_views(&rewrite.texels, bindings);
  }
  module_finish(module, storage);
  module_deinit(module);
  return (Spirv){(const uint32_t *)storage->data, storage->size, code->name};
}
