#include "tests/support/glsl.h"

#include <criterion/criterion.h>
#include <shaderc/shaderc.h>

Bytes glsl_compile(const Bytes *text) {
  shaderc_compiler_t compiler = shaderc_compiler_initialize();
  shaderc_compile_options_t options = shaderc_compile_options_initialize();
  shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan,
                                         shaderc_env_version_vulkan_1_2);
  shaderc_compile_options_set_optimization_level(options, shaderc_optimization_level_performance);
  shaderc_compilation_result_t result =
      shaderc_compile_into_spv(compiler, (const char *)text->data, text->size,
                               shaderc_compute_shader, "kernel", "main", options);
  cr_assert_eq(shaderc_result_get_num_errors(result), 0, "%s",
               shaderc_result_get_error_message(result));
  Bytes code = {0};
  bytes_append(&code, shaderc_result_get_bytes(result), shaderc_result_get_length(result));
  shaderc_result_release(result);
  shaderc_compile_options_release(options);
  shaderc_compiler_release(compiler);
  return code;
}
