#include "server/sim/frame.h"

const PackedBody *frame_world_find_body(const FrameWorld *world, uint64_t id) {
  // A body is at its index, or earlier by the slots of the pages that are missing.
  uint32_t high = id_index(id) < world->packed_count ? id_index(id) : world->packed_count;
  uint32_t low =
      high < world->packed_count && id_index(packed_body_id(&world->packed_bodies[high])) == high
          ? high
          : 0;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (id_index(packed_body_id(&world->packed_bodies[middle])) < id_index(id)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const PackedBody *body = low < world->packed_count ? &world->packed_bodies[low] : NULL;
  return body != NULL && packed_body_id(body) == id && !packed_body_is_empty(body) ? body : NULL;
}
