#include "server/transport/lane.h"

#include <assert.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/crypto/packet_cipher.h"
#include "common/crypto/secret.h"

static_assert(DATAGRAM_MESSAGE_BYTES + PACKET_OVERHEAD == DATAGRAM_BYTES, "a snapshot fills one");

// A batch is sharded by lane over the thread pool, once it is large enough to be worth waking the
// threads.
enum { BATCH_SIZE = 512, BATCHES_PER_POLL = 8, DATAGRAMS_PER_SHARD = 8, MAX_SHARDS = 32 };
// Large enough to queue an input from each of some thousands of players while a frame is sent.
static const int buffer_bytes = 4 << 20;

typedef union SocketAddress {
  struct sockaddr any;
  struct sockaddr_in v4;
  struct sockaddr_in6 v6;
} SocketAddress;

struct Lane {
  LaneSocket *lanes;
  Peer *peer;
  PacketCipher in;
  PacketCipher out;
  SocketAddress local;
  SocketAddress remote; // has answered its challenge if the peer's lane is up
  uint64_t challenge;
};

struct DatagramBatch {
  int count;
  uint32_t shard_count;
  struct mmsghdr headers[BATCH_SIZE];
  struct iovec contents[BATCH_SIZE];
  SocketAddress sources[BATCH_SIZE];
  uint32_t lane_ids[BATCH_SIZE];
  uint8_t datagrams[BATCH_SIZE][DATAGRAM_BYTES + 1];
};

static socklen_t size_of(const struct sockaddr *address) {
  return address->sa_family == AF_INET6 ? sizeof(struct sockaddr_in6) : sizeof(struct sockaddr_in);
}

Lane *lane_create(LaneSocket *lanes, Peer *peer, const struct sockaddr *local, LaneKeys *keys) {
  do {
    keys->id = ++lanes->last_id;
  } while (keys->id == 0 || hash_map_get(&lanes->indices, keys->id) != HASH_MAP_NONE);
  secret_fill(keys->client, sizeof keys->client);
  secret_fill(keys->server, sizeof keys->server);
  Lane *lane = memory_zeroed(1, sizeof *lane);
  lane->lanes = lanes;
  lane->peer = peer;
  memcpy(&lane->local, local, size_of(local));
  packet_cipher_init(&lane->in, keys->id, keys->client, false);
  packet_cipher_init(&lane->out, keys->id, keys->server, true);
  hash_map_put(&lanes->indices, keys->id, lanes->indices.count);
  bytes_append(&lanes->all, &lane, sizeof(void *));
  return lane;
}

void lane_destroy(Lane *lane) {
  if (lane == NULL) {
    return;
  }
  LaneSocket *lanes = lane->lanes;
  Lane **all = (Lane **)lanes->all.data;
  uint32_t index = hash_map_get(&lanes->indices, lane->in.lane);
  all[index] = all[lanes->indices.count - 1];
  lanes->all.size -= sizeof(void *);
  hash_map_put(&lanes->indices, all[index]->in.lane, index);
  hash_map_remove(&lanes->indices, lane->in.lane);
  packet_cipher_deinit(&lane->in);
  packet_cipher_deinit(&lane->out);
  free(lane);
}

// On a machine with several addresses, a datagram must come from the one that the client knows.
static void set_source(struct msghdr *header, const SocketAddress *local) {
  struct in6_pktinfo v6 = {.ipi6_addr = local->v6.sin6_addr};
  struct in_pktinfo v4 = {.ipi_spec_dst = local->v4.sin_addr};
  bool is_v6 = local->any.sa_family == AF_INET6;
  size_t size = is_v6 ? sizeof v6 : sizeof v4;
  struct cmsghdr *control = header->msg_control;
  *control = (struct cmsghdr){.cmsg_len = CMSG_LEN(size),
                              .cmsg_level = is_v6 ? IPPROTO_IPV6 : IPPROTO_IP,
                              .cmsg_type = is_v6 ? IPV6_PKTINFO : IP_PKTINFO};
  memcpy(CMSG_DATA(control), is_v6 ? (void *)&v6 : (void *)&v4, size);
  header->msg_controllen = CMSG_SPACE(size);
}

// A datagram that the kernel refuses counts as ordinary packet loss.
void lane_send(Lane *lane, const uint8_t *message, size_t size) {
  uint8_t datagram[DATAGRAM_BYTES];
  _Alignas(struct cmsghdr) uint8_t control[CMSG_SPACE(sizeof(struct in6_pktinfo))] = {0};
  struct iovec content = {datagram, size + PACKET_OVERHEAD};
  struct msghdr header = {.msg_name = &lane->remote,
                          .msg_namelen = size_of(&lane->remote.any),
                          .msg_iov = &content,
                          .msg_iovlen = 1,
                          .msg_control = control};
  set_source(&header, &lane->local);
  if (packet_cipher_encrypt(&lane->out, message, size, datagram) &&
      sendmsg(lane->lanes->socket, &header, MSG_DONTWAIT) > 0) {
    lane->lanes->peer_set->traffic.datagrams_out += content.iov_len;
  }
}

static void send_challenge(Lane *lane) {
  enum { OTHER_BYTES = 15 };
  static uint8_t zeros[DATAGRAM_MESSAGE_BYTES - OTHER_BYTES];
  Pb(Challenge) challenge = PB(CHALLENGE__INIT);
  challenge.number = lane->challenge;
  challenge.padding = (ProtobufCBinaryData){sizeof zeros, zeros};
  SERVER_MESSAGE(message, CHALLENGE, challenge, &challenge);
  uint8_t packed[DATAGRAM_MESSAGE_BYTES];
  lane_send(lane, packed, jounce__v1__server_message__pack(&message, packed));
}

static bool is_same_address(const SocketAddress *a, const SocketAddress *b) {
  if (a->any.sa_family != b->any.sa_family || a->v4.sin_port != b->v4.sin_port) {
    return false;
  }
  return a->any.sa_family == AF_INET6 ? IN6_ARE_ADDR_EQUAL(&a->v6.sin6_addr, &b->v6.sin6_addr)
                                      : a->v4.sin_addr.s_addr == b->v4.sin_addr.s_addr;
}

// Validates a new source address. A challenge is no larger than the datagram that causes it, so it
// cannot be used for amplification.
static void check_path(Lane *lane, const SocketAddress *source, bool is_full_size,
                       uint64_t answer) {
  Peer *peer = lane->peer;
  if (!is_same_address(source, &lane->remote)) {
    lane->remote = *source;
    lane->challenge = 0;
    peer->lane_is_up = false;
  }
  if (lane->challenge != 0 && answer == lane->challenge) {
    lane->challenge = 0;
    peer->lane_is_up = true;
    peer->lane_unacked_since_ns = 0;
  } else if (!peer->lane_is_up && is_full_size) {
    while (lane->challenge == 0) {
      secret_fill(&lane->challenge, sizeof lane->challenge);
    }
    send_challenge(lane);
  }
}

static bool process_datagram(const LaneSocket *lanes, uint32_t id, const uint8_t *datagram,
                             size_t size, const SocketAddress *source) {
  uint32_t index = id != 0 ? hash_map_get(&lanes->indices, id) : HASH_MAP_NONE;
  if (index == HASH_MAP_NONE) {
    return false;
  }
  Lane *lane = ((Lane **)lanes->all.data)[index];
  uint8_t message[DATAGRAM_MESSAGE_BYTES];
  DecryptResult result = packet_cipher_decrypt(&lane->in, datagram, size, message);
  Call *call = result != DECRYPT_REFUSED
                   ? peer_read_datagram(lane->peer, message, size - PACKET_OVERHEAD)
                   : NULL;
  if (call == NULL) {
    return false;
  }
  if (result == DECRYPT_NEWEST || is_same_address(source, &lane->remote)) {
    check_path(lane, source, size == DATAGRAM_BYTES, call->request->input->challenge);
  }
  peer_take_input(lane->peer, call->request->input, true);
  call_destroy(call);
  return true;
}

static void process_shard(void *user, uint32_t shard, uint32_t thread_index) {
  (void)thread_index;
  const LaneSocket *lanes = user;
  const DatagramBatch *batch = lanes->batch;
  for (int i = 0; i < batch->count; i++) {
    if (batch->lane_ids[i] % batch->shard_count == shard &&
        !process_datagram(lanes, batch->lane_ids[i], batch->datagrams[i], batch->headers[i].msg_len,
                          &batch->sources[i])) {
      atomic_fetch_add(&lanes->peer_set->sim_loop->server.stats.refused_datagrams, 1);
    }
  }
}

static void on_readable(uv_poll_t *poll, int error, int events) {
  (void)error;
  (void)events;
  LaneSocket *lanes = poll->data;
  DatagramBatch *batch = lanes->batch;
  int turn = 0;
  do {
    batch->count = recvmmsg(lanes->socket, batch->headers, BATCH_SIZE, MSG_DONTWAIT, NULL);
    for (int i = 0; i < batch->count; i++) {
      memcpy(&batch->lane_ids[i], batch->datagrams[i], sizeof *batch->lane_ids);
      batch->headers[i].msg_hdr.msg_namelen = sizeof(SocketAddress);
      lanes->peer_set->traffic.datagrams_in += batch->headers[i].msg_len;
    }
    batch->shard_count =
        (uint32_t)min_int(max_int(batch->count / DATAGRAMS_PER_SHARD, 1), MAX_SHARDS);
    thread_pool_run(lanes->peer_set->thread_pool, process_shard, lanes, batch->shard_count);
  } while (++turn < BATCHES_PER_POLL && batch->count == BATCH_SIZE);
}

void lane_socket_open(LaneSocket *lanes, uv_loop_t *loop, int socket, PeerSet *peer_set) {
  DatagramBatch *batch = memory_zeroed(1, sizeof *batch);
  for (int i = 0; i < BATCH_SIZE; i++) {
    batch->contents[i] = (struct iovec){batch->datagrams[i], sizeof *batch->datagrams};
    batch->headers[i].msg_hdr = (struct msghdr){.msg_name = &batch->sources[i],
                                                .msg_namelen = sizeof(SocketAddress),
                                                .msg_iov = &batch->contents[i],
                                                .msg_iovlen = 1};
  }
  *lanes = (LaneSocket){.socket = socket, .peer_set = peer_set, .batch = batch};
  setsockopt(socket, SOL_SOCKET, SO_RCVBUF, &buffer_bytes, sizeof buffer_bytes);
  setsockopt(socket, SOL_SOCKET, SO_SNDBUF, &buffer_bytes, sizeof buffer_bytes);
  uv_poll_init_socket(loop, &lanes->poll, socket);
  lanes->poll.data = lanes;
  uv_poll_start(&lanes->poll, UV_READABLE, on_readable);
}

void lane_socket_close(LaneSocket *lanes) {
  if (lanes->peer_set != NULL) {
    free(lanes->batch);
    uv_close((uv_handle_t *)&lanes->poll, NULL);
    close(lanes->socket);
    hash_map_free(&lanes->indices);
    bytes_free(&lanes->all);
  }
}
