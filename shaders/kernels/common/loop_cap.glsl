// lavapipe silently ends every loop of an invocation after 65,535 iterations in all. No kernel
// should come near that. This file wraps each kernel's main in a check that reports one that does.

layout(constant_id = CONSTANT_CAPS_LOOPS) const uint device_caps_loops = 0;

void kernel_main();

void main() {
  kernel_main();
  if (device_caps_loops != 0) {
    // The compiler cannot know the iteration count, so it keeps the loop.
    uint wanted = 2 + (gl_NumWorkGroups.z >> 31);
    uint rounds = 0;
    KEEP_LOOP while (rounds < wanted) { rounds++; }
    if (rounds != wanted) {
      report_header.has_cut_loop = 1;
    }
  }
}

#define main kernel_main
