// The assets that a client has or wants, by id, and their reassembly from chunks. The store
// outlasts connections, so an interrupted fetch resumes where it stopped.
#ifndef JOUNCE_CLIENTS_C_CORE_SCENE_ASSET_STORE_H
#define JOUNCE_CLIENTS_C_CORE_SCENE_ASSET_STORE_H

#include <openssl/evp.h>

#include "common/base/memory.h"
#include "common/base/status.h"
#include "common/wire/schema.h"

#define ASSET_DIGITS 64
#define CHUNK_BYTES 8192

typedef enum AssetStage {
  ASSET_IDLE, // its fetch was refused or cut off, and nothing has wanted it since
  ASSET_WANTED,
  ASSET_REQUESTED,
  ASSET_RECEIVING,
  ASSET_COMPLETE,
} AssetStage;

typedef struct StoredAsset {
  struct StoredAsset *next;
  char id[ASSET_DIGITS + 1];
  AssetStage stage;
  uint32_t fetch; // the fetch's number; in ASSET_REQUESTED, the request's id
  uint64_t size;
  Bytes content;
  EVP_MD_CTX *digest; // of the content so far
  double used_at;
  bool is_valid_mesh; // its indices have been checked
} StoredAsset;

// A zeroed store is empty.
typedef struct AssetStore {
  StoredAsset *first;
  uint32_t counts[ASSET_COMPLETE + 1]; // by stage
} AssetStore;

void asset_store_free(AssetStore *store);

// Returns NULL if the id is unknown.
StoredAsset *asset_store_find(const AssetStore *store, const char *id);
// Marks an asset as used, which delays its eviction, and has it fetched unless it is complete.
void asset_store_keep(AssetStore *store, StoredAsset *asset, double now);
// As asset_store_keep, by id, adding the asset if it is new. Returns NULL if the id is malformed.
StoredAsset *asset_store_want(AssetStore *store, const char *id, double now);
void asset_store_set_stage(AssetStore *store, StoredAsset *asset, AssetStage stage);
// Evicts the assets that are not being fetched and were last used before `before`.
void asset_store_evict(AssetStore *store, double before);
// Call it when the connection ends.
void asset_store_interrupt(AssetStore *store);

// Call it when the server begins to send an asset, either from the start or from where the stored
// content ends.
bool asset_store_begin(AssetStore *store, StoredAsset *asset, const Pb(AssetInfo) * info,
                       bool from_start, Status *status);
// Sets `*finished` to the asset if this was its last chunk. A chunk of no known fetch is ignored.
bool asset_store_add(AssetStore *store, const Pb(AssetChunk) * chunk, StoredAsset **finished,
                     Status *status);

// False unless the data holds exactly `size` bytes, which is at most CHUNK_BYTES.
bool chunk_unpack(ProtobufCBinaryData data, size_t size, uint8_t *plain);

#endif
