#include "tests/fuzz/theatre.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/wire/framing.h"
#include "platform/file.h"
#include "server/changes/recorder.h"
#include "server/checkpoint/checkpointer.h"
#include "server/checkpoint/save.h"
#include "server/loop/sim_loop.c" // NOLINT(bugprone-suspicious-include): for the turns of its loop
#include "server/protocol/validate.h"
#include "server/replay/recovery.h"
#include "server/sim/lifecycle.h"
#include "server/worldfile/world_file.h"

enum {
  MOST_TICKS_AT_ONCE = 40,
  LONG_WAIT_SECONDS = 5,
  GRACE_SECONDS = 2,
  JOURNAL_BYTES = 64 << 10
};
static const char key[] = "0123456789abcdef0123456789abcdef";

static void take_message(Client *client, const uint8_t *data, size_t size) {
  Pb(ServerMessage) *message = jounce__v1__server_message__unpack(NULL, size, data);
  require(message != NULL && message->kind_case != PB(SERVER_MESSAGE__KIND__NOT_SET));
  require(message->request_id == 0 || client->unanswered > 0);
  client->unanswered -= message->request_id != 0;
  if (message->kind_case == PB(SERVER_MESSAGE__KIND_WELCOME)) {
    snprintf(client->ticket, sizeof client->ticket, "%s", message->welcome->resume_ticket);
  } else if (message->kind_case == PB(SERVER_MESSAGE__KIND_ERROR)) {
    // Other decoders than this one refuse a message whose text is not UTF-8.
    char field[sizeof(Status){0}.field];
    snprintf(field, sizeof field, "%s", message->error->field);
    text_repair_utf8(field);
    require(strcmp(field, message->error->field) == 0);
    require(message->error->code != 0 && message->error->message[0] != '\0');
    printf("refused: %s\n", message->error->message);
    client->refusals++;
  }
  jounce__v1__server_message__free_unpacked(message, NULL);
  if (client->overhear != NULL) {
    client->overhear(data, size);
  }
}

static void stir(void *carrier) {
  Client *client = carrier;
  Bytes *output = &client->peer->output;
  FrameSpan span = {0};
  Status status;
  for (size_t at = 0; at < output->size; at += span.start + span.size) {
    FrameScan scan = framing_scan(output->data + at, output->size - at, SIZE_MAX, &span, &status);
    require(scan == FRAME_WHOLE);
    take_message(client, output->data + at + span.start, span.size);
  }
  output->size = 0;
  client->peer->unsent = (ReliableBytes){0};
}

static bool flush(void *carrier) {
  stir(carrier);
  return true;
}

static void open_lane(void *carrier, LaneKeys *keys) {
  Client *client = carrier;
  if (client->theatre->lanes != NULL) {
    struct sockaddr_in local = {.sin_family = AF_INET};
    client->lane =
        lane_create(client->theatre->lanes, client->peer, (struct sockaddr *)&local, keys);
    client->keys = *keys;
  }
}

static void send_datagram(void *carrier, const uint8_t *message, size_t size) {
  lane_send(((Client *)carrier)->lane, message, size);
}

static void stay_awake(void *user) { (void)user; }

static void start(Theatre *theatre) {
  static const Transport transport = {stir, flush, open_lane, flush, send_datagram};
  SimConfig config = surroundings_config();
  Status status;
  Sim *sim = sim_create(&config, &status);
  theatre->peer_set = (PeerSet){.sim_loop = &theatre->sim_loop, .transport = &transport};
  Keyring *keys = keyring_create((KeySources){.text = key});
  bool is_ready = sim != NULL && keyring_load(keys, &status) &&
                  sim_loop_init(&theatre->sim_loop, sim, THEATRE_CLIENTS, &status) &&
                  peer_set_start_threads(&theatre->peer_set, 1, &status);
  require(is_ready);
  ServerState *server = &theatre->sim_loop.server;
  server->wake = stay_awake;
  server->seats.config = (SeatsConfig){.keys = keys, .grace_seconds = GRACE_SECONDS};
  server->event_bus.journal_bytes = JOURNAL_BYTES;
  server->checkpointer = checkpointer_create(server, NULL, &status);
  recorder_start(server, "", &status);
}

static void hang_up_on_all(Theatre *theatre) {
  for (size_t i = 0; i < THEATRE_CLIENTS; i++) {
    theatre_hang_up(&theatre->clients[i]);
  }
  theatre_settle(theatre);
  require(theatre->peer_set.peers == NULL && theatre->peer_set.asset_chunks == NULL);
}

static void stop(Theatre *theatre) {
  ServerState *server = &theatre->sim_loop.server;
  Sim *sim = server->sim;
  Keyring *keys = server->seats.config.keys;
  checkpointer_destroy(server->checkpointer);
  sim_loop_deinit(&theatre->sim_loop);
  require(server->upload_bytes == 0 && server->cooker.mesh_bytes == 0);
  require(sim->body_count == 0);
  require(sim->terrain_pool.words_used == 0 && sim->shape_pool.words_used == 0);
  require(sim->field_index.words_used == 0 && sim->free_field_count == GPU_MAX_FIELDS - 1);
  keyring_destroy(keys);
  peer_set_deinit(&theatre->peer_set);
  sim_destroy(sim);
}

Theatre *theatre_create(void) {
  Theatre *theatre = memory_zeroed(1, sizeof *theatre);
  start(theatre);
  return theatre;
}

Theatre *theatre_create_with_world(void) {
  Theatre *theatre = theatre_create();
  Status status;
  bool has_world = world_file_load(&theatre->sim_loop.server, NULL, &status);
  require(has_world);
  return theatre;
}

void theatre_destroy(Theatre *theatre) {
  hang_up_on_all(theatre);
  stop(theatre);
  free(theatre);
}

void theatre_resume(Theatre *theatre, Replayer *replayer) {
  recovery_restart(replayer, NULL);
  recorder_resume(&theatre->sim_loop.server, true, true);
}

bool theatre_restore(Theatre *theatre, const Bytes *checkpoint, Status *status) {
  Replayer *replayer = replayer_create(&theatre->sim_loop.server);
  CheckpointPosition place;
  if (!checkpoint_verify(checkpoint->data, checkpoint->size, status) ||
      !checkpoint_restore(replayer, checkpoint->data, checkpoint->size, &place, status)) {
    replayer_destroy(replayer);
    return false;
  }
  theatre_resume(theatre, replayer);
  return true;
}

// It is empty if the device is lost.
static Bytes take_checkpoint(ServerState *server) {
  Bytes file = {0};
  Status status;
  Capture capture;
  checkpointer_take_final(server->checkpointer, &status); // so that the vault is free
  capture_init(&capture, server->sim);
  if (sim_open_checkpoint_staging(server->sim, &status) &&
      capture_take(&capture, server, true, &status)) {
    const char *path = surroundings_file("", 0);
    CheckpointWriter sink = checkpoint_writer_open(open(path, O_WRONLY | O_CLOEXEC));
    checkpoint_save(&sink, &capture, 0);
    bool is_kept = checkpoint_writer_close(&sink) && file_read(path, sink.size, &file, &status);
    require(is_kept);
    close(sink.descriptor);
  }
  capture_deinit(&capture);
  return file;
}

void theatre_restart(Theatre *theatre) {
  ServerState *server = &theatre->sim_loop.server;
  Bytes file = take_checkpoint(server);
  uint32_t worlds = server->sim->world_count;
  uint32_t bodies = server->sim->body_count;
  hang_up_on_all(theatre);
  stop(theatre);
  start(theatre);
  Status status;
  bool is_restored = file.size == 0 || theatre_restore(theatre, &file, &status);
  if (!is_restored) {
    log_error("%s: %s", status.field, status.message);
  }
  require(is_restored);
  require(file.size == 0 ||
          (server->sim->world_count == worlds && server->sim->body_count <= bodies));
  bytes_free(&file);
}

void theatre_connect(Theatre *theatre, Client *client) {
  theatre_hang_up(client);
  client->theatre = theatre;
  client->peer = peer_create(&theatre->peer_set, client);
  client->unanswered = 0;
}

void theatre_hang_up(Client *client) {
  if (client->peer != NULL) {
    lane_destroy(client->lane);
    peer_close(client->peer);
    client->lane = NULL;
    client->peer = NULL;
  }
}

static void take_turn(Theatre *theatre) {
  SimLoop *sim_loop = &theatre->sim_loop;
  tend_disks(sim_loop);
  take_calls(sim_loop, 0);
  serve_round(sim_loop, UINT64_MAX);
  peer_set_deliver(&theatre->peer_set);
  peer_set_send_chunks(&theatre->peer_set);
  for (Client *client = theatre->clients; client < theatre->clients + THEATRE_CLIENTS; client++) {
    if (client->peer != NULL &&
        (client->peer->leaving || sim_loop->server.sim->failure.code != STATUS_OK)) {
      theatre_hang_up(client);
    }
  }
}

void theatre_settle(Theatre *theatre) {
  const SimLoop *sim_loop = &theatre->sim_loop;
  do {
    take_turn(theatre);
    if (sim_loop->server.jobs != NULL || sim_loop->parked_sessions.first != NULL) {
      nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    }
  } while (sim_loop->busy_sessions.first != NULL || sim_loop->inbox.items.first != NULL ||
           sim_loop->server.jobs != NULL || sim_loop->parked_sessions.first != NULL);
  for (size_t i = 0; i < THEATRE_CLIENTS; i++) {
    require(theatre->clients[i].peer == NULL || theatre->clients[i].unanswered == 0);
  }
}

void theatre_tick(Theatre *theatre, uint32_t count) {
  if (count > MOST_TICKS_AT_ONCE) {
    surroundings_pass_time(LONG_WAIT_SECONDS * NS_PER_SECOND);
    count = 1;
  }
  for (; count > 0; count--) {
    surroundings_pass_time(NS_PER_SECOND / theatre->sim_loop.server.sim->config.tick_rate);
    tick_in_real_time(&theatre->sim_loop, clock_now_ns());
    take_turn(theatre);
  }
}

// The frame has a block of its own size, so that reading past it is seen.
void theatre_send(Client *client, const Pb(Request) * request) {
  size_t size = jounce__v1__request__get_packed_size(request);
  uint8_t *frame = memory_resize(NULL, size, 1);
  jounce__v1__request__pack(request, frame);
  client->unanswered += request->id != 0;
  peer_receive(client->peer, frame, size);
  free(frame);
}

static void append_base64url(Bytes *text, const uint8_t *data, size_t size) {
  size_t start = text->size;
  EVP_EncodeBlock(bytes_extend(text, size * 4 / 3 + 5), data, (int)size);
  text->size = start + (size * 4 + 2) / 3;
  for (uint8_t *digit = text->data + start; digit < text->data + text->size; digit++) {
    *digit = *digit == '+' ? '-' : *digit == '/' ? '_' : *digit;
  }
}

static Bytes sign(ProtobufCBinaryData header, ProtobufCBinaryData claims) {
  Bytes token = {0};
  uint8_t signature[SHA256_DIGEST_LENGTH];
  append_base64url(&token, header.data, header.len);
  bytes_append(&token, ".", 1);
  append_base64url(&token, claims.data, claims.len);
  HMAC(EVP_sha256(), key, sizeof key - 1, token.data, token.size, signature, NULL);
  bytes_append(&token, ".", 1);
  append_base64url(&token, signature, sizeof signature);
  bytes_append(&token, "", 1);
  return token;
}

Bytes theatre_sign(Theatre *theatre, const Fuzz__Move *move) {
  Bytes logic = {0};
  bytes_print(&logic, "{\"role\":\"logic\",\"jti\":\"%u\",\"exp\":%d}", theatre->tokens++,
              FIXED_TIME + 1);
  Bytes token =
      sign(move->token_header,
           move->has_claims ? move->claims : (ProtobufCBinaryData){logic.size, logic.data});
  bytes_free(&logic);
  return token;
}

static void greet(Theatre *theatre, Client *client, const Fuzz__Move *move) {
  Bytes token = theatre_sign(theatre, move);
  Pb(Hello) hello = PB(HELLO__INIT);
  hello.protocol_version = PROTOCOL_VERSION;
  hello.token = (char *)token.data;
  hello.resume_ticket = move->resumes ? client->ticket : "";
  hello.wants_lane = true;
  Pb(Request) request = PB(REQUEST__INIT);
  request.kind_case = PB(REQUEST__KIND_HELLO);
  request.hello = &hello;
  theatre_connect(theatre, client);
  theatre_send(client, &request);
  theatre_settle(theatre);
  bytes_free(&token);
}

void theatre_play(Theatre *theatre, const Fuzz__Script *script) {
  for (size_t i = 0; i < script->n_moves; i++) {
    const Fuzz__Move *move = script->moves[i];
    Client *client = &theatre->clients[move->client % THEATRE_CLIENTS];
    if (client->peer == NULL || move->has_claims || move->resumes) {
      greet(theatre, client, move);
    }
    if (move->request != NULL && client->peer != NULL && peer_wants_input(client->peer)) {
      theatre_send(client, move->request);
    }
    (move->is_hasty ? take_turn : theatre_settle)(theatre);
    if (move->hangs_up) {
      theatre_hang_up(client);
    }
    theatre_tick(theatre, move->ticks);
    if (move->restarts) {
      theatre_restart(theatre);
    }
  }
}
