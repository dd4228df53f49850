// Sends assets, chunk by chunk. A chunk goes only to a connection that has nothing else waiting to
// leave, so a snapshot is never queued behind more than one.
#include <stdlib.h>

#include "platform/clock.h"
#include "server/transport/peer.h"

enum { MAX_FETCHES = 64 };
static const uint64_t time_slice_ns = NS_PER_MS;
// Unused budget is kept for this long.
static const double burst_seconds = 0.05;

// Ends the peer's fetch of `asset`, or all of its fetches if `asset` is NULL.
static void end_fetches(Peer *peer, const Asset *asset) {
  Queue old = peer->fetcher.fetches;
  peer->fetcher.fetches = (Queue){0};
  for (AssetFetch *fetch = NULL; (fetch = queue_pop(&old)) != NULL;) {
    if (asset == NULL || fetch->chunks->asset == asset) {
      asset_chunks_release(&peer->peer_set->asset_chunks, fetch->chunks);
      free(fetch);
    } else {
      queue_push(&peer->fetcher.fetches, &fetch->link);
    }
  }
}

// Counts the fetches that are for none of `assets`.
static size_t count_others(const AssetFetcher *fetcher, Asset *const *assets, size_t count) {
  size_t others = 0;
  for (const QueueLink *link = fetcher->fetches.first; link != NULL; link = link->next) {
    size_t i = 0;
    while (i < count && assets[i] != ((const AssetFetch *)link)->chunks->asset) {
      i++;
    }
    others += i == count;
  }
  return others;
}

bool peer_start_fetch(Peer *peer, Call *call) {
  const Pb(Request) *request = call->request;
  bool is_tiles = request->kind_case == PB(REQUEST__KIND_FETCH_TILES);
  uint32_t first_chunk = is_tiles ? 0 : request->fetch_asset->first_chunk;
  uint32_t bits = is_tiles ? request->fetch_tiles->budget_bits_per_second
                           : request->fetch_asset->budget_bits_per_second;
  Asset **assets = (Asset **)call->assets.data;
  uint32_t count = (uint32_t)(call->assets.size / sizeof(void *));
  const Grant *grant = &peer->session.grant;
  AssetFetcher *fetcher = &peer->fetcher;
  if (count_others(fetcher, assets, count) + count > MAX_FETCHES) {
    return status_fail(&call->status, STATUS_FULL, "", "the limit is %d fetches at a time",
                       MAX_FETCHES);
  }
  double requested = bits > 0 ? bits : 1e12;
  fetcher->bytes_per_second =
      (grant->access == ACCESS_LOGIC ? requested : fmin(requested, grant->asset_budget)) / 8;
  for (uint32_t i = 0; i < count; i++) {
    end_fetches(peer, assets[i]);
    if (first_chunk < asset_chunks_count(assets[i])) {
      AssetFetch *fetch = memory_zeroed(1, sizeof *fetch);
      *fetch =
          (AssetFetch){.number = call->first_fetch_number + i,
                       .next_chunk = first_chunk,
                       .chunks = asset_chunks_acquire(&peer->peer_set->asset_chunks, assets[i])};
      queue_push(&fetcher->fetches, &fetch->link);
    }
  }
  if (fetcher->peer == NULL) {
    fetcher->peer = peer;
    queue_push(&peer->peer_set->fetchers, &fetcher->link);
  }
  return true;
}

void peer_drop_fetches(Peer *peer) {
  end_fetches(peer, NULL);
  if (peer->fetcher.peer == NULL) {
    return;
  }
  Queue old = peer->peer_set->fetchers;
  peer->peer_set->fetchers = (Queue){0};
  for (AssetFetcher *other = NULL; (other = queue_pop(&old)) != NULL;) {
    if (other != &peer->fetcher) {
      queue_push(&peer->peer_set->fetchers, &other->link);
    }
  }
}

// Returns whether a chunk was sent.
static bool send_chunk(AssetFetcher *fetcher, uint64_t now_ns) {
  Peer *peer = fetcher->peer;
  const Transport *transport = peer->peer_set->transport;
  double rate = fetcher->bytes_per_second;
  if (token_bucket_refill(&fetcher->budget, rate, burst_seconds * rate, now_ns) <= 0 ||
      peer->blocked || !transport->is_idle(peer->connection)) {
    return false;
  }
  AssetFetch *fetch = (AssetFetch *)fetcher->fetches.first;
  const Bytes *data = asset_chunks_get(fetch->chunks, fetch->next_chunk);
  Pb(AssetChunk) chunk = PB(ASSET_CHUNK__INIT);
  chunk.fetch = fetch->number;
  chunk.index = fetch->next_chunk++;
  chunk.data = (ProtobufCBinaryData){data->size, data->data};
  SERVER_MESSAGE(message, ASSET_CHUNK, asset_chunk, &chunk);
  size_t size = jounce__v1__server_message__get_packed_size(&message);
  fetcher->budget.spent += (double)size + ENVELOPE_BYTES;
  peer_send(peer, &message, size, false);
  if (fetch->next_chunk == asset_chunks_count(fetch->chunks->asset)) {
    end_fetches(peer, fetch->chunks->asset);
  }
  transport->notify(peer->connection);
  return true;
}

void peer_set_send_chunks(PeerSet *peer_set) {
  uint64_t end_ns = clock_now_ns() + time_slice_ns;
  const AssetFetcher *first_idle = NULL; // the first that could not send, since the last that did
  for (uint64_t now_ns = 0; peer_set->fetchers.first != NULL &&
                            (now_ns = clock_now_ns()) < end_ns &&
                            (const AssetFetcher *)peer_set->fetchers.first != first_idle;) {
    AssetFetcher *fetcher = queue_pop(&peer_set->fetchers);
    if (fetcher->fetches.first == NULL || !peer_can_send(fetcher->peer)) {
      fetcher->peer = NULL;
      continue;
    }
    queue_push(&peer_set->fetchers, &fetcher->link);
    if (send_chunk(fetcher, now_ns)) {
      first_idle = NULL;
    } else if (first_idle == NULL) {
      first_idle = fetcher;
    }
  }
}
