#include "stream/parcel.h"

#include <stdlib.h>
#include <zlib.h>

Parcel *parcel_hold(Parcel **list, Asset *asset) {
  Parcel *chunked = *list;
  while (chunked != NULL && chunked->asset != asset) {
    chunked = chunked->next;
  }
  if (chunked == NULL) {
    chunked = memory_zeroed(1, sizeof *chunked);
    *chunked = (Parcel){*list, 0, asset_retain(asset),
                       memory_zeroed(parcel_chunk_count(asset), sizeof(Bytes))};
    *list = chunked;
  }
  chunked->users++;
  return chunked;
}

void parcel_release(Parcel **list, Parcel *chunked) {
  if (--chunked->users > 0) {
    return;
  }
  while (*list != chunked) {
    list = &(*list)->next;
  }
  *list = chunked->next;
  for (uint32_t i = parcel_chunk_count(chunked->asset); i-- > 0;) {
    bytes_free(&chunked->chunks[i]);
  }
  asset_release(chunked->asset);
  free(chunked->chunks);
  free(chunked);
}

const Bytes *parcel_chunk(Parcel *chunked, uint32_t index) {
  Bytes *chunk = &chunked->chunks[index];
  if (chunk->size > 0) {
    return chunk;
  }
  size_t offset = (size_t)index * PARCEL_CHUNK_BYTES;
  size_t left = asset_size(chunked->asset) - offset;
  size_t size = left < PARCEL_CHUNK_BYTES ? left : PARCEL_CHUNK_BYTES;
  uint8_t plain[PARCEL_CHUNK_BYTES];
  asset_read(chunked->asset, offset, size, plain);
  // Assets are mostly 32-bit numbers, whose high bytes compress well only when they are together.
  // So the bytes are shuffled into four planes.
  uint8_t planes[PARCEL_CHUNK_BYTES];
  uint8_t *next = planes;
  for (size_t plane = 0; plane < 4; plane++) {
    for (size_t at = plane; at < size; at += 4) {
      *next++ = plain[at];
    }
  }
  uint8_t packed[PARCEL_CHUNK_BYTES + 64];
  uLongf packed_size = sizeof packed;
  if (compress2(packed, &packed_size, planes, size, Z_BEST_SPEED) != Z_OK) {
    abort(); // it fails only for lack of memory
  }
  bytes_append(chunk, packed, packed_size);
  return chunk;
}
