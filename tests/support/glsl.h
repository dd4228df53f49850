// Compiles a test's own compute kernel as the build does ours. Any error fails the test.
#ifndef JOUNCE_TESTS_SUPPORT_GLSL_H
#define JOUNCE_TESTS_SUPPORT_GLSL_H

#include "common/base/memory.h"

// The caller frees the SPIR-V.
Bytes glsl_compile(const Bytes *text);

#endif
