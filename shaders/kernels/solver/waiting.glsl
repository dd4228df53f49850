// Lets one dispatch take steps that depend on each other, on a device where a workgroup may spin
// until another has finished. That is quicker than a barrier between two dispatches.
//
// The work is divided into batches, each of which depends only on earlier ones. A workgroup draws
// the number of its batch when it starts on it. So whatever it waits for is in the hands of a
// running workgroup, in whatever order the device starts them. Merrill and Garland's single-pass
// scan does the same.
#ifndef JOUNCE_SHADERS_KERNELS_SOLVER_WAITING_GLSL
#define JOUNCE_SHADERS_KERNELS_SOLVER_WAITING_GLSL
#extension GL_KHR_memory_scope_semantics : require

layout(constant_id = CONSTANT_MAY_WAIT) const uint device_may_wait = 0;

// A memory barrier must come before the atomic that writes a polled word, and after the last poll.
#define POLL(word) atomicLoad(word, gl_ScopeDevice, 0, 0)

shared uint drawn_batch;

// Sets `batch` for the whole workgroup.
#define DRAW_BATCH(batch, counter)                                                                 \
  barrier();                                                                                       \
  if (gl_LocalInvocationID.x == 0) {                                                               \
    drawn_batch = atomicAdd(counter, 1);                                                           \
  }                                                                                                \
  barrier();                                                                                       \
  batch = drawn_batch;

#endif
