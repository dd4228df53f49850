// An asset cut into chunks for sending. Each chunk is compressed on its own, when it is first
// needed. All the clients that are fetching one asset share its chunks.
#ifndef JOUNCE_STREAM_PARCEL_H
#define JOUNCE_STREAM_PARCEL_H

#include "sim/asset.h"

#define PARCEL_CHUNK_BYTES 8192

typedef struct Parcel {
  struct Parcel *next;
  uint32_t users;
  Asset *asset; // retained
  Bytes *chunks;
} Parcel;

static inline uint32_t parcel_chunk_count(const Asset *asset) {
  return (uint32_t)((asset_size(asset) + PARCEL_CHUNK_BYTES - 1) / PARCEL_CHUNK_BYTES);
}

// `list` is the head of the list of all AssetChunks, and starts as NULL.
Parcel *parcel_hold(Parcel **list, Asset *asset);
void parcel_release(Parcel **list, Parcel *chunked);

const Bytes *parcel_chunk(Parcel *chunked, uint32_t index);

#endif
