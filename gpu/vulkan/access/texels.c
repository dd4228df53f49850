// Loads through texel buffers. A GPU may cache those apart from what the kernel stores, so this is
// only for a device whose memory is the processor's.
#include "gpu/vulkan/access/backends.h"

static uint32_t declare_view(SpirvModule *module, uint32_t image, uint32_t binding) {
  uint32_t view = module_bind(module, SpvStorageClassUniformConstant, image, binding);
  module_emit(&module->decorations, SpvOpDecorate, OPERANDS(view, SpvDecorationAliased));
  module_emit(&module->capabilities, SpvOpCapability, OPERANDS(SpvCapabilityImageBuffer));
  return view;
}

uint32_t texels_load(TexelBackend *texels, SpirvModule *module, BufferLocation location,
                     uint32_t words) {
  bool is_quad = words == QUAD_WORDS;
  uint32_t word = module_uint_type(module, 1);
  uint32_t image = module_type(module, SpvOpTypeImage,
                               OPERANDS(word, SpvDimBuffer, 0, 0, 0, 2,
                                        is_quad ? SpvImageFormatRgba32ui : SpvImageFormatR32ui));
  ViewKind kind = is_quad ? VIEW_QUADS : VIEW_WORDS;
  uint32_t *view = &texels->views[kind][location.binding];
  if (*view == 0) {
    *view = declare_view(module, image, bindings_of_view(location.binding, kind));
  }
  uint32_t index = module_constant(module, location.constant_offset / words);
  if (location.dynamic_offset != 0) {
    uint32_t shift = module_constant(module, is_quad ? 2 : 0);
    uint32_t first = module_emit_cached(module, SpvOpShiftRightLogical,
                                        OPERANDS(word, location.dynamic_offset, shift));
    index = module_emit_cached(module, SpvOpIAdd, OPERANDS(word, first, index));
  }
  uint32_t handle = module_emit_cached(module, SpvOpLoad, OPERANDS(image, *view));
  return module_emit_value(module, SpvOpImageRead,
                           OPERANDS(module_uint_type(module, QUAD_WORDS), handle, index));
}
