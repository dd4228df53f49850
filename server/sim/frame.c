#include "sim/frame.h"

const Pose *section_find(const Section *section, uint64_t id) {
  // A pose is at its index, or before it by as many as the pages that are missing.
  uint32_t high = id_index(id) < section->pose_count ? id_index(id) : section->pose_count;
  uint32_t low =
      high < section->pose_count && id_index(pose_id(&section->poses[high])) == high ? high : 0;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (id_index(pose_id(&section->poses[middle])) < id_index(id)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const Pose *pose = low < section->pose_count ? &section->poses[low] : NULL;
  return pose != NULL && pose_id(pose) == id && !pose_is_empty(pose) ? pose : NULL;
}
