// The UDP lane: seals, challenges, inputs and acknowledgements. Nothing reaches a network, since
// this takes the place of the two calls that would.
#include "common/crypto/packet_cipher.h"
#include "platform/file.h"
#include "tests/fuzz/embedded_server.h"

enum { PLAYERS = 2, SOURCES = 4 };

// The far end of one lane.
typedef struct LanePlayer {
  PacketCipher out;
  PacketCipher in;
  uint64_t challenge;
  in_port_t challenged; // the source that it went to
  in_port_t proven;     // the last that has answered one
} LanePlayer;

static LanePlayer players[PLAYERS];
static Bytes arriving;
static struct sockaddr_in6 source;

REPLACE(recvmmsg);
REPLACE(sendmsg);

int fake_recvmmsg(int socket, struct mmsghdr *headers, unsigned most, int flags,
                  struct timespec *timeout) {
  (void)socket, (void)most, (void)flags, (void)timeout;
  const struct iovec *room = headers->msg_hdr.msg_iov;
  headers->msg_len = (unsigned)(arriving.size < room->iov_len ? arriving.size : room->iov_len);
  memcpy(room->iov_base, arriving.data, headers->msg_len);
  memcpy(headers->msg_hdr.msg_name, &source, sizeof source);
  return 1;
}

// An address that has not answered a challenge gets nothing but one, and that for no fewer bytes.
ssize_t fake_sendmsg(int socket, const struct msghdr *header, int flags) {
  (void)socket, (void)flags;
  const uint8_t *datagram = header->msg_iov->iov_base;
  size_t size = header->msg_iov->iov_len;
  in_port_t port = ((const struct sockaddr_in *)header->msg_name)->sin_port;
  LanePlayer *player = &players[memcmp(datagram, &players[0].in.lane, sizeof(uint32_t)) != 0];
  uint8_t content[DATAGRAM_BYTES];
  DecryptResult opening = packet_cipher_decrypt(&player->in, datagram, size, content);
  require(opening == DECRYPT_NEWEST);
  Pb(ServerMessage) *message =
      jounce__v1__server_message__unpack(NULL, size - PACKET_OVERHEAD, content);
  require(message != NULL);
  if (message->kind_case == PB(SERVER_MESSAGE__KIND_CHALLENGE)) {
    require(size <= arriving.size && port == source.sin6_port);
    player->challenge = message->challenge->number;
    player->challenged = port;
  } else {
    require(port == player->proven);
  }
  jounce__v1__server_message__free_unpacked(message, NULL);
  return (ssize_t)size;
}

static Bytes pack_input(const Fuzz__Datagram *datagram, LanePlayer *player) {
  static uint8_t zeros[DATAGRAM_MESSAGE_BYTES];
  Pb(Input) input = *datagram->input;
  Pb(Request) request = PB(REQUEST__INIT);
  request.kind_case = PB(REQUEST__KIND_INPUT);
  request.input = &input;
  if (datagram->answers) {
    input.challenge = player->challenge;
  }
  if (datagram->is_full) {
    input.padding = (ProtobufCBinaryData){sizeof zeros, zeros};
    size_t excess = jounce__v1__request__get_packed_size(&request) - sizeof zeros;
    input.padding.len -= excess < sizeof zeros ? excess : 0;
  }
  Bytes message = {0};
  jounce__v1__request__pack(&request,
                            bytes_extend(&message, jounce__v1__request__get_packed_size(&request)));
  return message;
}

static void write_datagram(const Fuzz__Datagram *datagram, LanePlayer *player) {
  arriving.size = 0;
  if (datagram->content_case == FUZZ__DATAGRAM__CONTENT_UNSEALED) {
    bytes_append(&arriving, &player->out.lane, sizeof player->out.lane);
    bytes_append(&arriving, datagram->unsealed.data, datagram->unsealed.len);
    return;
  }
  Bytes message = {0};
  if (datagram->content_case == FUZZ__DATAGRAM__CONTENT_INPUT) {
    message = pack_input(datagram, player);
  } else if (datagram->content_case == FUZZ__DATAGRAM__CONTENT_MESSAGE) {
    bytes_append(&message, datagram->message.data, datagram->message.len);
  }
  player->out.counter += (uint32_t)datagram->skip;
  packet_cipher_encrypt(&player->out, message.data, message.size,
                        bytes_extend_zeroed(&arriving, message.size + PACKET_OVERHEAD));
  bytes_free(&message);
}

static void deliver(EmbeddedServer *embedded, const Fuzz__Datagram *datagram) {
  LanePlayer *player = &players[datagram->client % PLAYERS];
  const Peer *peer = embedded->clients[1 + datagram->client % PLAYERS].peer;
  source = (struct sockaddr_in6){.sin6_family = datagram->source % 2 == 0 ? AF_INET : AF_INET6,
                                 .sin6_port = (in_port_t)(1 + datagram->source % SOURCES)};
  write_datagram(datagram, player);
  in_port_t proven = player->proven;
  if (datagram->answers && source.sin6_port == player->challenged) {
    player->proven = source.sin6_port;
  }
  const ServerStats *vitals = &embedded->sim_loop.server.stats;
  uint64_t refused = vitals->refused_datagrams;
  embedded->lanes->poll.poll_cb(&embedded->lanes->poll, 0, UV_READABLE);
  bool is_refused = vitals->refused_datagrams > refused;
  require(is_refused ||
          (peer != NULL && datagram->content_case != FUZZ__DATAGRAM__CONTENT_UNSEALED));
  player->proven = is_refused ? proven : player->proven;
}

static const Fuzz__Script *prelude(void) {
  static Fuzz__Script *script;
  Bytes file = {0};
  Status status;
  if (script == NULL && file_read(FUZZ_FILES "/prelude", MAX_FRAME_BYTES, &file, &status)) {
    script = fuzz__script__unpack(NULL, file.size, file.data);
  }
  bytes_free(&file);
  require(script != NULL);
  return script;
}

// Opened once, for the size of its batch. Its socket is never bound.
static LaneSocket *lanes_for(PeerSet *peer_set) {
  static LaneSocket lanes;
  if (lanes.peer_set == NULL) {
    lane_socket_open(&lanes, uv_default_loop(), socket(AF_UNIX, SOCK_DGRAM, 0), peer_set);
  }
  lanes.peer_set = peer_set;
  lanes.last_id = 0;
  return &lanes;
}

void fuzz_datagrams(const ProtobufCMessage *message) {
  const Fuzz__DatagramSequence *sequence = (const Fuzz__DatagramSequence *)message;
  EmbeddedServer *embedded = embedded_server_create_with_world();
  embedded->lanes = lanes_for(&embedded->peer_set);
  embedded_server_play(embedded, prelude());
  for (size_t i = 0; i < PLAYERS; i++) {
    const EmbeddedClient *client = &embedded->clients[1 + i];
    require(client->lane != NULL && client->refusals == 0);
    players[i] = (LanePlayer){0};
    packet_cipher_init(&players[i].out, client->keys.id, client->keys.client, true);
    packet_cipher_init(&players[i].in, client->keys.id, client->keys.server, false);
  }
  for (size_t i = 0; i < sequence->n_datagrams; i++) {
    deliver(embedded, sequence->datagrams[i]);
    embedded_server_tick(embedded, sequence->datagrams[i]->ticks);
  }
  embedded_server_destroy(embedded);
  for (size_t i = 0; i < PLAYERS; i++) {
    packet_cipher_deinit(&players[i].out);
    packet_cipher_deinit(&players[i].in);
  }
}
