#include "sim/frame.h"

const Pose *section_find(const Section *world, uint64_t id) {
  // A body is at its index, or earlier by the slots of the pages that are missing.
  uint32_t high = id_index(id) < world->pose_count ? id_index(id) : world->pose_count;
  uint32_t low =
      high < world->pose_count && id_index(pose_id(&world->poses[high])) == high ? high : 0;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (id_index(pose_id(&world->poses[middle])) < id_index(id)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const Pose *body = low < world->pose_count ? &world->poses[low] : NULL;
  return body != NULL && pose_id(body) == id && !pose_is_empty(body) ? body : NULL;
}
