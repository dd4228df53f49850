#include "gpu/pipelines/field_compiler.h"

#include <shaderc/shaderc.h>
#include <stdlib.h>
#include <string.h>

#define SOURCE_NAME "function_"

// Each function gets a name of its own, and its lines are counted from its first.
static Bytes splice_functions(const char *kernel, const char *const *functions, uint32_t count) {
  const char *stub = strstr(kernel, "float operator_function(");
  Bytes text = {0};
  bytes_append(&text, kernel, (size_t)(stub - kernel));
  for (uint32_t i = 0; i < count; i++) {
    bytes_print(&text, "\n#define clearance clearance_%u\n#line 1 \"" SOURCE_NAME "%u\"\n%s\n", i,
                i, functions[i]);
    bytes_print(&text,
                "#line 0 \"" SOURCE_NAME
                "%u\"\nfloat call_%u(vec3 p) { return clearance(p); }\n#undef clearance\n",
                i, i);
  }
  bytes_print(&text, "#line 1 \"kernel\"\nfloat operator_function(uint number, vec3 point) {\n");
  for (uint32_t i = 0; i < count; i++) {
    bytes_print(&text, "if (number == %uu) { return call_%u(point); }\n", i, i);
  }
  bytes_print(&text, "return 0.0; %s", strchr(stub, '}'));
  return text;
}

// The compiler's first message starts with "NAME:LINE: error: ".
static bool fail_with_message(const char *messages, Status *status) {
  int length = (int)strcspn(messages, "\n");
  const char *error = strstr(messages, "error: ");
  if (strncmp(messages, SOURCE_NAME, strlen(SOURCE_NAME)) != 0 || error == NULL ||
      error > messages + length) {
    return status_fail(status, STATUS_INVALID, "",
                       "a bracket is open, or a name is one of the kernel's own: %.*s", length,
                       messages);
  }
  char *end = NULL;
  unsigned long number = strtoul(messages + strlen(SOURCE_NAME), &end, 10);
  unsigned long line = strtoul(end + 1, NULL, 10);
  error += strlen("error: ");
  length -= (int)(error - messages);
  if (line == 0) {
    status_fail(status, STATUS_INVALID, "",
                "it must define `float clearance(vec3 p)`, and close every bracket");
  } else {
    status_fail(status, STATUS_INVALID, "", "line %lu of the function: %.*s", line, length, error);
  }
  return status_nest(status, "[%lu]", number);
}

bool field_compiler_compile(const char *kernel, const char *const *functions, uint32_t count,
                            Bytes *code, Status *status) {
  Bytes text = splice_functions(kernel, functions, count);
  shaderc_compiler_t compiler = shaderc_compiler_initialize();
  shaderc_compile_options_t options = shaderc_compile_options_initialize();
  shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan,
                                         shaderc_env_version_vulkan_1_2);
  shaderc_compile_options_set_optimization_level(options, shaderc_optimization_level_performance);
  shaderc_compile_options_set_suppress_warnings(options);
  shaderc_compilation_result_t result =
      shaderc_compile_into_spv(compiler, (const char *)text.data, text.size, shaderc_compute_shader,
                               "kernel", "main", options);
  bool ok = shaderc_result_get_compilation_status(result) == shaderc_compilation_status_success ||
            fail_with_message(shaderc_result_get_error_message(result), status);
  if (ok) {
    bytes_append(code, shaderc_result_get_bytes(result), shaderc_result_get_length(result));
  }
  shaderc_result_release(result);
  shaderc_compile_options_release(options);
  shaderc_compiler_release(compiler);
  bytes_free(&text);
  return ok;
}
