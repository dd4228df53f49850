#version 460
// Reads the contact cache. Lists its valid entries, in no fixed order, for a rebuild of the table
// or for a checkpoint. An invocation handles one entry.
#include "shaders/store.glsl"

#include "shaders/list.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_SHARE(at, parameters.count) {
    uint64_t key = contact_cache[at].key;
    uint slot = key != 0 ? cache_key_slot(key) : 0;
    if (key != 0 && tags[slot].generation != 0 &&
        standings[slot].cache_stamp == contact_cache[at].stamp) {
      cache_list[atomicAdd(counters.cache_entries, 1)] = contact_cache[at];
    }
  }
}
