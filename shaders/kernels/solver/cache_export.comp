#version 460
// Reads the contact cache. Lists its valid entries, in no fixed order, for a rebuild of the table
// or for a checkpoint. An invocation handles one entry.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/common/list.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_GRID_STRIDE(at, parameters.count) {
    uint64_t key = contact_cache[at].key;
    uint slot = key != 0 ? cache_key_slot(key) : 0;
    if (key != 0 && body_headers[slot].generation != 0 &&
        tick_states[slot].cache_stamp == contact_cache[at].stamp) {
      cache_list[atomicAdd(counters.cache_entries, 1)] = contact_cache[at];
    }
  }
}
