// For kernels in which one workgroup goes through the phases of an island by itself. Results must
// not depend on the workgroup's size, which differs by device.

#ifndef GROUP_SIZE_ID
#define GROUP_SIZE_ID SIZE_ISLAND
#endif
layout(local_size_x_id = GROUP_SIZE_ID) in;

// Shares out the numbers from `first` up to `end` among the workgroup's invocations.
#define FOR_GROUP_STRIDE(at, first, end)                                                           \
  KEEP_LOOP for (uint at = (first) + gl_LocalInvocationID.x, end_of_##at = (end);                  \
                 at < end_of_##at; at += gl_WorkGroupSize.x)

// Ends a phase: what each invocation has written is visible to the others.
void group_barrier() {
  groupMemoryBarrier();
  barrier();
}

// The number of the last vote with a yes. Votes take the two entries in turn, so that one can be
// read while the other is written.
shared uint last_yes[2];
uint vote_number;

void group_begin_voting() {
  last_yes[0] = last_yes[1] = vote_number = 0;
  barrier();
}

// Ends a phase, and returns whether any invocation said yes.
bool group_any(bool yes) {
  vote_number++;
  if (yes) {
    last_yes[vote_number & 1] = vote_number;
  }
  group_barrier();
  return last_yes[vote_number & 1] == vote_number;
}
