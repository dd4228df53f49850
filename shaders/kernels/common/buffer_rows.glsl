// Turns the rows of a table of buffers into declarations; see physics/records/buffers.h. A kernel
// changes the meaning of an access by defining it before it includes this file.
#include <buffer_numbers.glsl>

#define READ_ONLY readonly
// A vertex shader and a query kernel make this `readonly`.
#ifndef WRITABLE
#define WRITABLE
#endif
// What a query kernel may write.
#define ALWAYS_WRITABLE
// A kernel whose invocations pass results to each other across a barrier makes this `coherent`.
// As SHARED_ACROSS_BARRIER, for what only the kernels that solve whole islands pass on.
#ifndef SHARED_IN_ISLAND
#define SHARED_IN_ISLAND WRITABLE
#endif
#ifndef SHARED_ACROSS_BARRIER
#define SHARED_ACROSS_BARRIER WRITABLE
#endif
// Only the kernels that follow the compaction of a pool may write these.
#ifndef RELOCATABLE
#define RELOCATABLE readonly
#endif

// clang-format off
#define DECLARE_BUFFER(row, Record, declarator, count, lifetime, residence, host_name, access) \
  layout(binding = BUFFER_##row, scalar) restrict access buffer Block_##row { Record declarator; };
#define DECLARE_ALIAS(row, Record, declarator, count, owner, access) \
  layout(binding = BUFFER_##owner, scalar) restrict access buffer Block_##row { Record declarator; };
// clang-format on
