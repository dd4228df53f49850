// Makes seeds for `snapshots`. A client joins while a script runs, and each message to it is
// printed, as is each of its frames. Given the same messages again, the client makes the same
// requests, so the recorded replies still fit.
#include "common/wire/framing.h"
#include "tests/fuzz/embedded_server.h"
#include "tests/fuzz/fuzz_client.h"

enum { FRAME_MS = 17 };

static JounceClient *game;

static void on_message(const uint8_t *message, size_t size) {
  printf("message ");
  for (size_t i = 0; i < size; i++) {
    printf("%02x", message[i]);
  }
  printf("\n");
  fuzz_client_receive(game, message, size);
}

static void play_frame(EmbeddedServer *embedded, EmbeddedClient *client) {
  printf("frame %d\n", FRAME_MS);
  const Bytes *sent = fuzz_client_play_frame(game, FRAME_MS / 1000.0);
  FrameSpan span = {0};
  Status never;
  for (size_t at = 0; at < sent->size && client->peer != NULL; at += span.start + span.size) {
    framing_scan(sent->data + at, sent->size - at, SIZE_MAX, &span, &never);
    Pb(Request) *request =
        jounce__v1__request__unpack(NULL, span.size, sent->data + at + span.start);
    embedded_server_send(client, request);
    jounce__v1__request__free_unpacked(request, NULL);
    embedded_server_run_until_idle(embedded);
  }
}

void fuzz_client_sessions(const ProtobufCMessage *message) {
  const Fuzz__Script *script = (const Fuzz__Script *)message;
  EmbeddedServer *embedded = embedded_server_create_with_world();
  EmbeddedClient *client = &embedded->clients[EMBEDDED_CLIENTS - 1];
  Bytes token = embedded_server_sign(embedded, &(Fuzz__Action)FUZZ__ACTION__INIT);
  static uint32_t flags = FUZZ_CLIENT_HOVERS;
  printf("session\nflags %u\n", flags ^= FUZZ_CLIENT_HOVERS);
  game = fuzz_client_create((const char *)token.data, flags);
  embedded_server_connect(embedded, client);
  client->on_message = on_message;
  for (size_t i = 0; i < script->n_actions; i++) {
    embedded_server_play(embedded, &(Fuzz__Script){.n_actions = 1, .actions = script->actions + i});
    if (embedded->sim_loop.server.sim->world_count > 1) {
      play_frame(embedded, client);
    }
  }
  embedded_server_destroy(embedded);
  fuzz_client_destroy(game);
  bytes_free(&token);
}
