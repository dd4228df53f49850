#include "server/log/asset_uses.h"

#include <stdlib.h>
#include <string.h>

void asset_uses_add(Bytes *uses, Asset *asset, bool is_terrain) {
  for (size_t i = 0; i < asset_uses_count(uses); i++) {
    if (asset_use_at(uses, i).asset == asset) {
      return;
    }
  }
  bytes_append(uses, &(AssetUse){asset_retain(asset), is_terrain}, sizeof(AssetUse));
}

void asset_uses_free(Bytes *uses) {
  for (size_t i = 0; i < asset_uses_count(uses); i++) {
    asset_release(asset_use_at(uses, i).asset);
  }
  bytes_free(uses);
}

// If two ids share a prefix, the later replaces the earlier, which then counts as new again.
bool asset_set_add(AssetSet *set, const Asset *asset) {
  char prefix[16] = "";
  uint64_t key = 1 + strtoull(memcpy(prefix, asset->id, sizeof prefix - 1), NULL, 16);
  uint32_t index = hash_map_get(&set->indices, key);
  if (index != HASH_MAP_NONE &&
      memcmp(set->ids.data + (size_t)index * ASSET_ID_DIGITS, asset->id, ASSET_ID_DIGITS) == 0) {
    return false;
  }
  hash_map_put(&set->indices, key, (uint32_t)(set->ids.size / ASSET_ID_DIGITS));
  bytes_append(&set->ids, asset->id, ASSET_ID_DIGITS);
  return true;
}

void asset_set_free(AssetSet *set) {
  hash_map_free(&set->indices);
  bytes_free(&set->ids);
}
