// Loads through texel buffers. A GPU may cache those apart from what the kernel stores, so this is
// only for a device whose memory is the processor's.
#include "gpu/access/ways.h"

static uint32_t declare_view(Module *module, uint32_t image, uint32_t binding) {
  uint32_t view = module_bind(module, SpvStorageClassUniformConstant, image, binding);
  module_emit(&module->decorations, SpvOpDecorate, WORDS(view, SpvDecorationAliased));
  module_emit(&module->capabilities, SpvOpCapability, WORDS(SpvCapabilityImageBuffer));
  return view;
}

uint32_t texels_load(Texels *texels, Module *module, Place location, uint32_t words) {
  bool is_quad = words == QUAD_WORDS;
  uint32_t word = module_words(module, 1);
  uint32_t image = module_type(module, SpvOpTypeImage,
                               WORDS(word, SpvDimBuffer, 0, 0, 0, 2,
                                     is_quad ? SpvImageFormatRgba32ui : SpvImageFormatR32ui));
  uint32_t *view = &texels->views[is_quad][location.binding];
  if (*view == 0) {
    *view = declare_view(module, image,
                         location.binding + (is_quad ? ACCESS_QUAD_VIEWS : ACCESS_WORD_VIEWS));
  }
  uint32_t index = module_constant(module, location.fixed / words);
  if (location.moving != 0) {
    uint32_t shift = module_constant(module, is_quad ? 2 : 0);
    uint32_t first =
        module_compute(module, SpvOpShiftRightLogical, WORDS(word, location.moving, shift));
    index = module_compute(module, SpvOpIAdd, WORDS(word, first, index));
  }
  uint32_t handle = module_compute(module, SpvOpLoad, WORDS(image, *view));
  return module_run(module, SpvOpImageRead, WORDS(module_words(module, QUAD_WORDS), handle, index));
}
