#include "server/replication/asset_chunks.h"

#include <stdlib.h>
#include <zlib.h>

AssetChunks *asset_chunks_acquire(AssetChunks **list, Asset *asset) {
  AssetChunks *chunked = *list;
  while (chunked != NULL && chunked->asset != asset) {
    chunked = chunked->next;
  }
  if (chunked == NULL) {
    chunked = memory_zeroed(1, sizeof *chunked);
    *chunked = (AssetChunks){*list, 0, asset_retain(asset),
                             memory_zeroed(asset_chunks_count(asset), sizeof(Bytes))};
    *list = chunked;
  }
  chunked->reference_count++;
  return chunked;
}

void asset_chunks_release(AssetChunks **list, AssetChunks *chunked) {
  if (--chunked->reference_count > 0) {
    return;
  }
  while (*list != chunked) {
    list = &(*list)->next;
  }
  *list = chunked->next;
  for (uint32_t i = asset_chunks_count(chunked->asset); i-- > 0;) {
    bytes_free(&chunked->chunks[i]);
  }
  asset_release(chunked->asset);
  free(chunked->chunks);
  free(chunked);
}

const Bytes *asset_chunks_get(AssetChunks *chunked, uint32_t index) {
  Bytes *chunk = &chunked->chunks[index];
  if (chunk->size > 0) {
    return chunk;
  }
  size_t offset = (size_t)index * ASSET_CHUNK_BYTES;
  size_t left = asset_size(chunked->asset) - offset;
  size_t size = left < ASSET_CHUNK_BYTES ? left : ASSET_CHUNK_BYTES;
  uint8_t plain[ASSET_CHUNK_BYTES];
  asset_read(chunked->asset, offset, size, plain);
  // Assets are mostly 32-bit numbers, whose high bytes compress well only when they are together.
  // So the bytes are shuffled into four planes.
  uint8_t planes[ASSET_CHUNK_BYTES];
  uint8_t *next = planes;
  for (size_t plane = 0; plane < 4; plane++) {
    for (size_t at = plane; at < size; at += 4) {
      *next++ = plain[at];
    }
  }
  uint8_t packed[ASSET_CHUNK_BYTES + 64];
  uLongf packed_size = sizeof packed;
  if (compress2(packed, &packed_size, planes, size, Z_BEST_SPEED) != Z_OK) {
    abort(); // it fails only for lack of memory
  }
  bytes_append(chunk, packed, packed_size);
  return chunk;
}
