#include "tests/netcode/simulated_network.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#include "clients/c/core/client.h"
#include "clients/c/native/sockets.h"
#include "common/wire/framing.h"
#include "platform/clock.h"
#include "server/sim/lifecycle.h"
#include "server/transport/lane.h"
#include "server/worldfile/world_file.h"
#include "tests/embedded/manual_loop.h"
#include "tests/embedded/tokens.h"
#include "tests/support/random.h"

// Declares `fake_name`, which the linker's --wrap puts in the place of `name`, and `real_name`.
#define REPLACE(name)                                                                              \
  __typeof__(name) fake_##name __asm__("__wrap_" #name), real_##name __asm__("__real_" #name)

REPLACE(clock_gettime);
REPLACE(recvmmsg);
REPLACE(sendmsg);

enum { MAX_CLIENTS = 8 };

// One datagram, or some whole frames of the stream.
typedef struct DelayedPacket {
  QueueLink link;
  uint64_t due_ns;
  bool is_datagram;
  Bytes data;
} DelayedPacket;

// Both ends of one client's connection. Its port is its index in `network.links`.
struct Sockets {
  JounceClient *client; // NULL once it has been destroyed
  Peer *peer;
  Lane *lane;
  Queue to_server;
  Queue to_client;
};

// The replaced system calls have no other way to find it.
static struct {
  atomic_uint_fast64_t now_ns;
  uint64_t tick_due_ns;
  NetworkConditions conditions;
  Random random;
  SimLoop sim_loop;
  PeerSet peer_set;
  uv_loop_t io_loop; // it never runs
  LaneSocket lane_socket;
  Sockets links[MAX_CLIENTS];
  uint16_t link_count;
  const DelayedPacket *arriving; // what recvmmsg gives next, and the port that it comes from
  uint16_t arriving_port;
} network = {.now_ns = NS_PER_SECOND};

int fake_clock_gettime(clockid_t clock, struct timespec *now) {
  if (clock != CLOCK_MONOTONIC) {
    return real_clock_gettime(clock, now);
  }
  uint64_t ns = network.now_ns;
  *now = (struct timespec){(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
  return 0;
}

static void transmit(Queue *direction, bool is_datagram, const uint8_t *data, size_t size) {
  if (size == 0 ||
      (is_datagram && random_between(&network.random, 0, 1) < network.conditions.loss)) {
    return;
  }
  DelayedPacket *packet = memory_zeroed(1, sizeof *packet);
  packet->due_ns = network.now_ns + network.conditions.delay_ms * NS_PER_MS;
  packet->is_datagram = is_datagram;
  bytes_append(&packet->data, data, size);
  queue_push(direction, &packet->link);
}

// Returns NULL if no packet is due by `time_ns`.
static DelayedPacket *take_packet(Queue *direction, uint64_t time_ns) {
  const DelayedPacket *first = (DelayedPacket *)direction->first;
  return first != NULL && first->due_ns <= time_ns ? queue_pop(direction) : NULL;
}

static void destroy_packet(DelayedPacket *packet) {
  bytes_free(&packet->data);
  free(packet);
}

// ---- The client's end, in place of clients/c/native/sockets.c

double sockets_now(void) { return (double)network.now_ns / NS_PER_SECOND; }

Sockets *sockets_create(JounceClient *client) {
  cr_assert_lt(network.link_count, MAX_CLIENTS);
  Sockets *link = &network.links[network.link_count++];
  link->client = client;
  return link;
}

void sockets_open(Sockets *sockets) {
  sockets_close(sockets);
  sockets->peer = peer_create(&network.peer_set, sockets);
}

void sockets_close(Sockets *sockets) {
  if (sockets->peer != NULL) {
    lane_destroy(sockets->lane);
    peer_close(sockets->peer);
  }
  Queue *directions[] = {&sockets->to_server, &sockets->to_client};
  for (size_t i = 0; i < COUNT_OF(directions); i++) {
    for (DelayedPacket *packet = NULL; (packet = queue_pop(directions[i])) != NULL;) {
      destroy_packet(packet);
    }
  }
  *sockets = (Sockets){.client = sockets->client};
}

void sockets_destroy(Sockets *sockets) {
  if (sockets != NULL) {
    sockets_close(sockets);
    sockets->client = NULL;
  }
}

bool sockets_receive(Sockets *sockets, double seconds) {
  cr_assert(seconds == 0, "no time passes within a poll");
  bool has_received = false;
  DelayedPacket *packet = NULL;
  while ((packet = take_packet(&sockets->to_client, network.now_ns)) != NULL) {
    (packet->is_datagram ? client_receive_datagram
                         : client_receive)(sockets->client, packet->data.data, packet->data.size);
    destroy_packet(packet);
    has_received = true;
  }
  return has_received;
}

void sockets_send(Sockets *sockets) {
  LaneEndpoint *lane = &sockets->client->context.lane;
  Bytes *stream = client_output(sockets->client);
  for (size_t i = 0; i < lane->datagrams.count; i++) {
    const LaneDatagram *datagram = &lane->datagrams.items[i];
    transmit(&sockets->to_server, true, datagram->data, datagram->size);
  }
  transmit(&sockets->to_server, false, stream->data, stream->size);
  lane->datagrams.count = stream->size = 0;
}

// ---- The server's end

int fake_recvmmsg(int socket, struct mmsghdr *headers, unsigned most, int flags,
                  struct timespec *timeout) {
  (void)socket, (void)most, (void)flags, (void)timeout;
  const Bytes *datagram = &network.arriving->data;
  const struct sockaddr_in source = {.sin_family = AF_INET, .sin_port = network.arriving_port};
  headers->msg_len = (unsigned)datagram->size;
  memcpy(headers->msg_hdr.msg_iov->iov_base, datagram->data, datagram->size);
  memcpy(headers->msg_hdr.msg_name, &source, sizeof source);
  return 1;
}

ssize_t fake_sendmsg(int socket, const struct msghdr *header, int flags) {
  (void)socket, (void)flags;
  Sockets *link = &network.links[((const struct sockaddr_in *)header->msg_name)->sin_port];
  transmit(&link->to_client, true, header->msg_iov->iov_base, header->msg_iov->iov_len);
  return (ssize_t)header->msg_iov->iov_len;
}

static void send_output(void *connection) {
  Sockets *link = connection;
  transmit(&link->to_client, false, link->peer->output.data, link->peer->output.size);
  link->peer->output.size = 0;
  link->peer->unsent = (ReliableBytes){0};
}

static bool flush_output(void *connection) {
  send_output(connection);
  return true;
}

static void open_lane(void *connection, LaneKeys *keys) {
  Sockets *link = connection;
  struct sockaddr_in local = {.sin_family = AF_INET};
  link->lane = lane_create(&network.lane_socket, link->peer, (struct sockaddr *)&local, keys);
}

static void send_datagram(void *connection, const uint8_t *message, size_t size) {
  lane_send(((Sockets *)connection)->lane, message, size);
}

static void receive_frames(Peer *peer, const Bytes *stream) {
  FrameSpan span = {0};
  Status status;
  for (size_t at = 0; at < stream->size; at += span.start + span.size) {
    FrameScan scan = framing_scan(stream->data + at, stream->size - at, SIZE_MAX, &span, &status);
    cr_assert(scan == FRAME_WHOLE && peer_wants_input(peer));
    peer_receive(peer, stream->data + at + span.start, span.size);
  }
}

static void receive_on_server(uint16_t port) {
  Sockets *link = &network.links[port];
  DelayedPacket *packet = NULL;
  while ((packet = take_packet(&link->to_server, network.now_ns)) != NULL) {
    if (packet->is_datagram) {
      network.arriving = packet;
      network.arriving_port = port;
      network.lane_socket.poll.poll_cb(&network.lane_socket.poll, 0, UV_READABLE);
    } else {
      receive_frames(link->peer, &packet->data);
    }
    destroy_packet(packet);
  }
}

void network_advance(double seconds) {
  uint64_t end_ns = network.now_ns + (uint64_t)(seconds * NS_PER_SECOND);
  while (network.now_ns < end_ns) {
    uint64_t next_ns = network.now_ns + NS_PER_MS;
    next_ns = next_ns < network.tick_due_ns ? next_ns : network.tick_due_ns;
    network.now_ns = next_ns < end_ns ? next_ns : end_ns;
    for (uint16_t port = 0; port < network.link_count; port++) {
      receive_on_server(port);
    }
    if (network.now_ns == network.tick_due_ns) {
      network.tick_due_ns = manual_loop_tick(&network.sim_loop, network.tick_due_ns);
    }
    manual_loop_serve(&network.peer_set);
  }
}

static void ignore_wake(void *user) { (void)user; }

void network_start(const char *world_file, NetworkConditions conditions) {
  static const Transport transport = {send_output, flush_output, open_lane, flush_output,
                                      send_datagram};
  network.conditions = conditions;
  network.random = random_seeded(1);
  network.peer_set = (PeerSet){.sim_loop = &network.sim_loop, .transport = &transport};
  // These sizes are the other tests', whose kernels the driver has in its cache.
  SimConfig config = sim_config_defaults();
  config.max_bodies = config.max_joints = 4096;
  config.max_worlds = config.terrain_mib = 64;
  config.max_driven_bodies = MAX_CLIENTS;
  Status status = {0};
  Sim *sim = sim_create(&config, &status);
  Keyring *keys = keyring_create((KeySources){.text = TEST_TOKEN_KEY});
  cr_assert(sim != NULL && keyring_load(keys, &status) &&
                sim_loop_init(&network.sim_loop, sim, MAX_CLIENTS, &status) &&
                peer_set_start_threads(&network.peer_set, 1, &status),
            "%s", status.message);
  ServerState *server = &network.sim_loop.server;
  server->wake = ignore_wake;
  server->seats.config = (SeatsConfig){.keys = keys};
  cr_assert(world_file_load(server, world_file, &status), "%s", status.message);
  uv_loop_init(&network.io_loop);
  lane_socket_open(&network.lane_socket, &network.io_loop, socket(AF_UNIX, SOCK_DGRAM, 0),
                   &network.peer_set);
  network.tick_due_ns = network.now_ns + NS_PER_MS;
}

void network_stop(void) {
  while (network.peer_set.peers != NULL) {
    manual_loop_serve(&network.peer_set);
  }
  Sim *sim = network.sim_loop.server.sim;
  Keyring *keys = network.sim_loop.server.seats.config.keys;
  lane_socket_close(&network.lane_socket);
  uv_run(&network.io_loop, UV_RUN_DEFAULT);
  uv_loop_close(&network.io_loop);
  sim_loop_deinit(&network.sim_loop);
  keyring_destroy(keys);
  peer_set_deinit(&network.peer_set);
  sim_destroy(sim);
}

JounceClient *network_connect(const char *world, const char *player) {
  char header[] = "{\"alg\":\"HS256\"}";
  Bytes claims = {0};
  bytes_print(&claims,
              "{\"role\":\"player\",\"world\":\"%s\",\"sub\":\"%s\",\"jti\":\"%u\",\"exp\":%lld,"
              "\"quota\":{\"vehicles\":1,\"spawn_range\":1e6,\"spawn_overlap\":1e3}}",
              world, player, network.link_count, (long long)time(NULL) + 600);
  Bytes token = test_token_sign((ProtobufCBinaryData){strlen(header), (uint8_t *)header},
                                (ProtobufCBinaryData){claims.size, claims.data});
  const JounceOptions options = {.address = "127.0.0.1:1", .token = (char *)token.data};
  JounceClient *client = jounce_connect(&options, sizeof options);
  bytes_free(&token);
  bytes_free(&claims);
  return client;
}
