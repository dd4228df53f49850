// Sends assets, chunk by chunk. A chunk goes only to a connection that has nothing else waiting to
// leave, so a snapshot is never queued behind more than one.
#include <stdlib.h>

#include "api/peer.h"

enum { MAX_FETCHES = 64 };
static const uint64_t time_slice_ns = NS_PER_MS;
// Unused budget is kept for this long.
static const double burst_seconds = 0.05;

// Ends the peer's fetch of `asset`, or all of its fetches if `asset` is NULL.
static void end_fetches(Peer *peer, const Asset *asset) {
  Queue old = peer->fetcher.fetches;
  peer->fetcher.fetches = (Queue){0};
  for (Fetch *fetch = NULL; (fetch = queue_pop(&old)) != NULL;) {
    if (asset == NULL || fetch->parcel->asset == asset) {
      parcel_release(&peer->hub->parcels, fetch->parcel);
      free(fetch);
    } else {
      queue_push(&peer->fetcher.fetches, &fetch->link);
    }
  }
}

// Counts the fetches that are for none of `assets`.
static size_t count_others(const Fetcher *fetcher, Asset *const *assets, size_t count) {
  size_t others = 0;
  for (const Link *link = fetcher->fetches.first; link != NULL; link = link->next) {
    size_t i = 0;
    while (i < count && assets[i] != ((const Fetch *)link)->parcel->asset) {
      i++;
    }
    others += i == count;
  }
  return others;
}

bool peer_fetch(Peer *peer, Call *call) {
  const Pb(Request) *request = call->request;
  bool is_tiles = request->kind_case == PB(REQUEST__KIND_FETCH_TILES);
  uint32_t first_chunk = is_tiles ? 0 : request->fetch_asset->first_chunk;
  uint32_t bits = is_tiles ? request->fetch_tiles->budget_bits_per_second
                              : request->fetch_asset->budget_bits_per_second;
  Asset **assets = (Asset **)call->assets.data;
  uint32_t count = (uint32_t)(call->assets.size / sizeof(void *));
  const Grant *grant = &peer->session.grant;
  Fetcher *fetcher = &peer->fetcher;
  if (count_others(fetcher, assets, count) + count > MAX_FETCHES) {
    return status_fail(&call->status, STATUS_FULL, "", "the limit is %d fetches at a time",
                       MAX_FETCHES);
  }
  double requested = bits > 0 ? bits : 1e12;
  fetcher->bytes_per_second =
      (grant->access == ACCESS_LOGIC ? requested : fmin(requested, grant->asset_budget)) / 8;
  for (uint32_t i = 0; i < count; i++) {
    end_fetches(peer, assets[i]);
    if (first_chunk < parcel_chunk_count(assets[i])) {
      Fetch *fetch = memory_zeroed(1, sizeof *fetch);
      *fetch = (Fetch){.number = call->fetch + i,
                       .next_chunk = first_chunk,
                       .parcel = parcel_hold(&peer->hub->parcels, assets[i])};
      queue_push(&fetcher->fetches, &fetch->link);
    }
  }
  if (fetcher->peer == NULL) {
    fetcher->peer = peer;
    queue_push(&peer->hub->fetchers, &fetcher->link);
  }
  return true;
}

void peer_drop_fetches(Peer *peer) {
  end_fetches(peer, NULL);
  if (peer->fetcher.peer == NULL) {
    return;
  }
  Queue old = peer->hub->fetchers;
  peer->hub->fetchers = (Queue){0};
  for (Fetcher *other = NULL; (other = queue_pop(&old)) != NULL;) {
    if (other != &peer->fetcher) {
      queue_push(&peer->hub->fetchers, &other->link);
    }
  }
}

// Returns whether a chunk was sent.
static bool send_chunk(Fetcher *fetcher, uint64_t now_ns) {
  Peer *peer = fetcher->peer;
  const Carriage *carriage = peer->hub->carriage;
  double rate = fetcher->bytes_per_second;
  if (bucket_fill(&fetcher->budget, rate, burst_seconds * rate, now_ns) <= 0 || peer->blocked ||
      !carriage->is_idle(peer->carrier)) {
    return false;
  }
  Fetch *fetch = (Fetch *)fetcher->fetches.first;
  const Bytes *data = parcel_chunk(fetch->parcel, fetch->next_chunk);
  Pb(AssetChunk) chunk = PB(ASSET_CHUNK__INIT);
  chunk.fetch = fetch->number;
  chunk.index = fetch->next_chunk++;
  chunk.data = (ProtobufCBinaryData){data->size, data->data};
  SERVER_MESSAGE(message, ASSET_CHUNK, asset_chunk, &chunk);
  size_t size = jounce__v1__server_message__get_packed_size(&message);
  fetcher->budget.spent += (double)size + ENVELOPE_BYTES;
  peer_send(peer, &message, size, false);
  if (fetch->next_chunk == parcel_chunk_count(fetch->parcel->asset)) {
    end_fetches(peer, fetch->parcel->asset);
  }
  carriage->stir(peer->carrier);
  return true;
}

void hub_send_chunks(Hub *hub) {
  uint64_t end_ns = clock_now_ns() + time_slice_ns;
  const Fetcher *first_idle = NULL; // the first that could not send, since the last that did
  for (uint64_t now_ns = 0; hub->fetchers.first != NULL && (now_ns = clock_now_ns()) < end_ns &&
                            (const Fetcher *)hub->fetchers.first != first_idle;) {
    Fetcher *fetcher = queue_pop(&hub->fetchers);
    if (fetcher->fetches.first == NULL || !peer_can_send(fetcher->peer)) {
      fetcher->peer = NULL;
      continue;
    }
    queue_push(&hub->fetchers, &fetcher->link);
    if (send_chunk(fetcher, now_ns)) {
      first_idle = NULL;
    } else if (first_idle == NULL) {
      first_idle = fetcher;
    }
  }
}
