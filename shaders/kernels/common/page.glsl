// For kernels in which a workgroup handles a page, and an invocation one of its slots.
#include "shaders/kernels/common/store.glsl"

layout(local_size_x = PAGE_SLOTS) in;

uint page_number() { return parameters.first + gl_WorkGroupID.x; }

uint page_slot(Page page) { return page.first_slot + gl_LocalInvocationID.x; }

uint page_index(Page page) { return page.first_index + gl_LocalInvocationID.x; }
