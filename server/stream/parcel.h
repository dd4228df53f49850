// An asset cut into chunks that are compressed apart, each when it is first asked for. All who are
// fetching one asset share a parcel.
#ifndef JOUNCE_STREAM_PARCEL_H
#define JOUNCE_STREAM_PARCEL_H

#include "sim/asset.h"

#define PARCEL_CHUNK_BYTES 8192

typedef struct Parcel {
  struct Parcel *next;
  uint32_t users;
  Asset *asset; // held
  Bytes *chunks;
} Parcel;

static inline uint32_t parcel_chunk_count(const Asset *asset) {
  return (uint32_t)((asset_size(asset) + PARCEL_CHUNK_BYTES - 1) / PARCEL_CHUNK_BYTES);
}

// `list` is of all the parcels, and starts as NULL.
Parcel *parcel_hold(Parcel **list, Asset *asset);
void parcel_release(Parcel **list, Parcel *parcel);

const Bytes *parcel_chunk(Parcel *parcel, uint32_t index);

#endif
