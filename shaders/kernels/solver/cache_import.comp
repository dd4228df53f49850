#version 460
// Reads a list of entries. Writes them to an empty contact cache. An invocation handles one entry.
// `first` is 1 if the entries come from a checkpoint, and so are not yet in their bodies' digests.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/common/list.glsl"
#include "shaders/kernels/solver/contact_cache.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_GRID_STRIDE(at, parameters.count) {
    uint64_t key = cache_list[at].key;
    uint entry = cache_find_or_insert(key);
    uint count = cache_list[at].count;
    contact_cache[entry].stamp = cache_list[at].stamp;
    contact_cache[entry].count = count;
    uint digest = 0;
    KEEP_LOOP for (uint i = 0; i < count; i++) {
      CachedPoint point = cache_list[at].points[i];
      contact_cache[entry].points[i] = point;
      digest += cache_digest_of(key, i, point);
    }
    if (parameters.first != 0) {
      atomicAdd(tick_states[cache_key_slot(key)].cache_digest, digest);
    }
  }
}
