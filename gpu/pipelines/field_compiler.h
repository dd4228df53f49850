// Compiles an operator's field functions into the kernels that sample fields, with libshaderc.
#ifndef JOUNCE_GPU_PIPELINES_FIELD_COMPILER_H
#define JOUNCE_GPU_PIPELINES_FIELD_COMPILER_H

#include "common/base/memory.h"
#include "common/base/status.h"

// `kernel` is preprocessed GLSL. Appends SPIR-V to `code`. An error in one of the functions has the
// status field "[number]", and names the line.
bool field_compiler_compile(const char *kernel, const char *const *functions, uint32_t count,
                            Bytes *code, Status *status);

#endif
