// An asset cut into chunks for sending. Each chunk is compressed on its own, when it is first
// needed. All the clients that are fetching one asset share its chunks.
#ifndef JOUNCE_SERVER_REPLICATION_ASSET_CHUNKS_H
#define JOUNCE_SERVER_REPLICATION_ASSET_CHUNKS_H

#include "server/sim/assets/asset.h"

#define ASSET_CHUNK_BYTES 8192

typedef struct AssetChunks {
  struct AssetChunks *next;
  uint32_t reference_count;
  Asset *asset; // retained
  Bytes *chunks;
} AssetChunks;

static inline uint32_t asset_chunks_count(const Asset *asset) {
  return (uint32_t)((asset_size(asset) + ASSET_CHUNK_BYTES - 1) / ASSET_CHUNK_BYTES);
}

// `list` is the head of the list of all AssetChunks, and starts as NULL.
AssetChunks *asset_chunks_acquire(AssetChunks **list, Asset *asset);
void asset_chunks_release(AssetChunks **list, AssetChunks *chunked);

const Bytes *asset_chunks_get(AssetChunks *chunked, uint32_t index);

#endif
