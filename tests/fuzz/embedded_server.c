#include "tests/fuzz/embedded_server.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/wire/framing.h"
#include "platform/clock.h"
#include "platform/file.h"
#include "platform/log.h"
#include "server/changes/recorder.h"
#include "server/checkpoint/checkpointer.h"
#include "server/checkpoint/save.h"
#include "server/protocol/validate.h"
#include "server/replay/recovery.h"
#include "server/sim/lifecycle.h"
#include "server/worldfile/world_file.h"
#include "tests/embedded/manual_loop.h"
#include "tests/embedded/tokens.h"

enum {
  MOST_TICKS_AT_ONCE = 40,
  LONG_WAIT_SECONDS = 5,
  GRACE_SECONDS = 2,
  JOURNAL_BYTES = 64 << 10
};

static void take_message(EmbeddedClient *client, const uint8_t *data, size_t size) {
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
  if (client->on_message != NULL) {
    client->on_message(data, size);
  }
}

static void take_output(void *connection) {
  EmbeddedClient *client = connection;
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

static bool flush(void *connection) {
  take_output(connection);
  return true;
}

static void open_lane(void *connection, LaneKeys *keys) {
  EmbeddedClient *client = connection;
  if (client->embedded->lanes != NULL) {
    struct sockaddr_in local = {.sin_family = AF_INET};
    client->lane =
        lane_create(client->embedded->lanes, client->peer, (struct sockaddr *)&local, keys);
    client->keys = *keys;
  }
}

static void send_datagram(void *connection, const uint8_t *message, size_t size) {
  lane_send(((EmbeddedClient *)connection)->lane, message, size);
}

static void ignore_wake(void *user) { (void)user; }

static void start(EmbeddedServer *embedded) {
  static const Transport transport = {take_output, flush, open_lane, flush, send_datagram};
  SimConfig config = environment_config();
  Status status;
  Sim *sim = sim_create(&config, &status);
  embedded->peer_set = (PeerSet){.sim_loop = &embedded->sim_loop, .transport = &transport};
  Keyring *keys = keyring_create((KeySources){.text = TEST_TOKEN_KEY});
  bool is_ready = sim != NULL && keyring_load(keys, &status) &&
                  sim_loop_init(&embedded->sim_loop, sim, EMBEDDED_CLIENTS, &status) &&
                  peer_set_start_threads(&embedded->peer_set, 1, &status);
  require(is_ready);
  ServerState *server = &embedded->sim_loop.server;
  server->wake = ignore_wake;
  server->seats.config = (SeatsConfig){.keys = keys, .grace_seconds = GRACE_SECONDS};
  server->event_bus.journal_bytes = JOURNAL_BYTES;
  server->checkpointer = checkpointer_create(server, NULL, &status);
  recorder_start(server, "", &status);
}

static void disconnect_all(EmbeddedServer *embedded) {
  for (size_t i = 0; i < EMBEDDED_CLIENTS; i++) {
    embedded_server_disconnect(&embedded->clients[i]);
  }
  embedded_server_run_until_idle(embedded);
  require(embedded->peer_set.peers == NULL && embedded->peer_set.asset_chunks == NULL);
}

static void stop(EmbeddedServer *embedded) {
  ServerState *server = &embedded->sim_loop.server;
  Sim *sim = server->sim;
  Keyring *keys = server->seats.config.keys;
  checkpointer_destroy(server->checkpointer);
  sim_loop_deinit(&embedded->sim_loop);
  require(server->upload_bytes == 0 && server->cooker.mesh_bytes == 0);
  require(sim->body_count == 0);
  require(sim->terrain_pool.words_used == 0 && sim->shape_pool.words_used == 0);
  require(sim->field_index.words_used == 0 && sim->free_field_count == GPU_MAX_FIELDS - 1);
  keyring_destroy(keys);
  peer_set_deinit(&embedded->peer_set);
  sim_destroy(sim);
}

EmbeddedServer *embedded_server_create(void) {
  EmbeddedServer *embedded = memory_zeroed(1, sizeof *embedded);
  start(embedded);
  return embedded;
}

EmbeddedServer *embedded_server_create_with_world(void) {
  EmbeddedServer *embedded = embedded_server_create();
  Status status;
  bool has_world = world_file_load(&embedded->sim_loop.server, NULL, &status);
  require(has_world);
  return embedded;
}

void embedded_server_destroy(EmbeddedServer *embedded) {
  disconnect_all(embedded);
  stop(embedded);
  free(embedded);
}

void embedded_server_resume(EmbeddedServer *embedded, Replayer *replayer) {
  recovery_restart(replayer, NULL);
  recorder_resume(&embedded->sim_loop.server, true, true);
}

bool embedded_server_restore(EmbeddedServer *embedded, const Bytes *checkpoint, Status *status) {
  Replayer *replayer = replayer_create(&embedded->sim_loop.server);
  CheckpointPosition place;
  if (!checkpoint_verify(checkpoint->data, checkpoint->size, status) ||
      !checkpoint_restore(replayer, checkpoint->data, checkpoint->size, &place, status)) {
    replayer_destroy(replayer);
    return false;
  }
  embedded_server_resume(embedded, replayer);
  return true;
}

// Returns the file, which is empty if the device is lost.
static Bytes take_checkpoint(ServerState *server) {
  Bytes file = {0};
  Status status;
  Capture capture;
  checkpointer_take_final(server->checkpointer, &status); // so that the vault is free
  capture_init(&capture, server->sim);
  if (sim_open_checkpoint_staging(server->sim, &status) &&
      capture_take(&capture, server, true, &status)) {
    const char *path = environment_file("", 0);
    CheckpointWriter sink = checkpoint_writer_open(open(path, O_WRONLY | O_CLOEXEC));
    checkpoint_save(&sink, &capture, 0);
    bool is_kept = checkpoint_writer_close(&sink) && file_read(path, sink.size, &file, &status);
    require(is_kept);
    close(sink.descriptor);
  }
  capture_deinit(&capture);
  return file;
}

void embedded_server_restart(EmbeddedServer *embedded) {
  ServerState *server = &embedded->sim_loop.server;
  Bytes file = take_checkpoint(server);
  uint32_t worlds = server->sim->world_count;
  uint32_t bodies = server->sim->body_count;
  disconnect_all(embedded);
  stop(embedded);
  start(embedded);
  Status status;
  bool is_restored = file.size == 0 || embedded_server_restore(embedded, &file, &status);
  if (!is_restored) {
    log_error("%s: %s", status.field, status.message);
  }
  require(is_restored);
  require(file.size == 0 ||
          (server->sim->world_count == worlds && server->sim->body_count <= bodies));
  bytes_free(&file);
}

void embedded_server_connect(EmbeddedServer *embedded, EmbeddedClient *client) {
  embedded_server_disconnect(client);
  client->embedded = embedded;
  client->peer = peer_create(&embedded->peer_set, client);
  client->unanswered = 0;
}

void embedded_server_disconnect(EmbeddedClient *client) {
  if (client->peer != NULL) {
    lane_destroy(client->lane);
    peer_close(client->peer);
    client->lane = NULL;
    client->peer = NULL;
  }
}

static void run_one_turn(EmbeddedServer *embedded) {
  const SimLoop *sim_loop = &embedded->sim_loop;
  manual_loop_serve(&embedded->peer_set);
  for (EmbeddedClient *client = embedded->clients; client < embedded->clients + EMBEDDED_CLIENTS;
       client++) {
    if (client->peer != NULL &&
        (client->peer->leaving || sim_loop->server.sim->failure.code != STATUS_OK)) {
      embedded_server_disconnect(client);
    }
  }
}

void embedded_server_run_until_idle(EmbeddedServer *embedded) {
  const SimLoop *sim_loop = &embedded->sim_loop;
  do {
    run_one_turn(embedded);
    if (sim_loop->server.jobs != NULL || sim_loop->parked_sessions.first != NULL) {
      nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    }
  } while (sim_loop->busy_sessions.first != NULL || sim_loop->inbox.items.first != NULL ||
           sim_loop->server.jobs != NULL || sim_loop->parked_sessions.first != NULL);
  for (size_t i = 0; i < EMBEDDED_CLIENTS; i++) {
    require(embedded->clients[i].peer == NULL || embedded->clients[i].unanswered == 0);
  }
}

void embedded_server_tick(EmbeddedServer *embedded, uint32_t count) {
  if (count > MOST_TICKS_AT_ONCE) {
    environment_pass_time(LONG_WAIT_SECONDS * NS_PER_SECOND);
    count = 1;
  }
  for (; count > 0; count--) {
    environment_pass_time(NS_PER_SECOND / embedded->sim_loop.server.sim->config.tick_rate);
    manual_loop_tick(&embedded->sim_loop, clock_now_ns());
    run_one_turn(embedded);
  }
}

// The frame gets an allocation of exactly its size, so that the sanitizer sees a read past its end.
void embedded_server_send(EmbeddedClient *client, const Pb(Request) * request) {
  size_t size = jounce__v1__request__get_packed_size(request);
  uint8_t *frame = memory_resize(NULL, size, 1);
  jounce__v1__request__pack(request, frame);
  client->unanswered += request->id != 0;
  peer_receive(client->peer, frame, size);
  free(frame);
}

Bytes embedded_server_sign(EmbeddedServer *embedded, const Fuzz__Action *action) {
  Bytes logic = {0};
  bytes_print(&logic, "{\"role\":\"logic\",\"jti\":\"%u\",\"exp\":%d}", embedded->tokens++,
              FIXED_TIME + 1);
  Bytes token = test_token_sign(action->token_header,
                                action->has_claims ? action->claims
                                                   : (ProtobufCBinaryData){logic.size, logic.data});
  bytes_free(&logic);
  return token;
}

static void connect_with_token(EmbeddedServer *embedded, EmbeddedClient *client,
                               const Fuzz__Action *action) {
  Bytes token = embedded_server_sign(embedded, action);
  Pb(Hello) hello = PB(HELLO__INIT);
  hello.protocol_version = PROTOCOL_VERSION;
  hello.token = (char *)token.data;
  hello.resume_ticket = action->resumes ? client->ticket : "";
  hello.wants_lane = true;
  Pb(Request) request = PB(REQUEST__INIT);
  request.kind_case = PB(REQUEST__KIND_HELLO);
  request.hello = &hello;
  embedded_server_connect(embedded, client);
  embedded_server_send(client, &request);
  embedded_server_run_until_idle(embedded);
  bytes_free(&token);
}

void embedded_server_play(EmbeddedServer *embedded, const Fuzz__Script *script) {
  for (size_t i = 0; i < script->n_actions; i++) {
    const Fuzz__Action *action = script->actions[i];
    EmbeddedClient *client = &embedded->clients[action->client % EMBEDDED_CLIENTS];
    if (client->peer == NULL || action->has_claims || action->resumes) {
      connect_with_token(embedded, client, action);
    }
    if (action->request != NULL && client->peer != NULL && peer_wants_input(client->peer)) {
      embedded_server_send(client, action->request);
    }
    (action->is_pipelined ? run_one_turn : embedded_server_run_until_idle)(embedded);
    if (action->disconnects) {
      embedded_server_disconnect(client);
    }
    embedded_server_tick(embedded, action->ticks);
    if (action->restarts) {
      embedded_server_restart(embedded);
    }
  }
}
