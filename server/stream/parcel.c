#include "stream/parcel.h"

#include <stdlib.h>
#include <zlib.h>

Parcel *parcel_hold(Parcel **list, Asset *asset) {
  Parcel *parcel = *list;
  while (parcel != NULL && parcel->asset != asset) {
    parcel = parcel->next;
  }
  if (parcel == NULL) {
    parcel = memory_zeroed(1, sizeof *parcel);
    *parcel = (Parcel){*list, 0, asset_retain(asset),
                       memory_zeroed(parcel_chunk_count(asset), sizeof(Bytes))};
    *list = parcel;
  }
  parcel->users++;
  return parcel;
}

void parcel_release(Parcel **list, Parcel *parcel) {
  if (--parcel->users > 0) {
    return;
  }
  while (*list != parcel) {
    list = &(*list)->next;
  }
  *list = parcel->next;
  for (uint32_t i = parcel_chunk_count(parcel->asset); i-- > 0;) {
    bytes_free(&parcel->chunks[i]);
  }
  asset_release(parcel->asset);
  free(parcel->chunks);
  free(parcel);
}

const Bytes *parcel_chunk(Parcel *parcel, uint32_t index) {
  Bytes *chunk = &parcel->chunks[index];
  if (chunk->size > 0) {
    return chunk;
  }
  size_t offset = (size_t)index * PARCEL_CHUNK_BYTES;
  size_t left = asset_size(parcel->asset) - offset;
  size_t size = left < PARCEL_CHUNK_BYTES ? left : PARCEL_CHUNK_BYTES;
  uint8_t plain[PARCEL_CHUNK_BYTES];
  asset_read(parcel->asset, offset, size, plain);
  // Assets are mostly 32-bit numbers, whose high bytes compress only beside each other.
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
