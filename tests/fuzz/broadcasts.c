// Makes seeds for `snapshots`. A game joins while a script is played, and each message to it is
// printed, as is each of its frames. Told the same again it asks the same, so the replies fit.
#include "common/wire/framing.h"
#include "tests/fuzz/game.h"
#include "tests/fuzz/theatre.h"

enum { FRAME_MS = 17 };

static JounceClient *game;

static void overhear(const uint8_t *message, size_t size) {
  printf("message ");
  for (size_t i = 0; i < size; i++) {
    printf("%02x", message[i]);
  }
  printf("\n");
  game_hear(game, message, size);
}

static void play_frame(Theatre *theatre, Client *client) {
  printf("frame %d\n", FRAME_MS);
  const Bytes *sent = game_play_frame(game, FRAME_MS / 1000.0);
  FrameSpan span = {0};
  Status never;
  for (size_t at = 0; at < sent->size && client->peer != NULL; at += span.start + span.size) {
    framing_scan(sent->data + at, sent->size - at, SIZE_MAX, &span, &never);
    Pb(Request) *request =
        jounce__v1__request__unpack(NULL, span.size, sent->data + at + span.start);
    theatre_send(client, request);
    jounce__v1__request__free_unpacked(request, NULL);
    theatre_settle(theatre);
  }
}

void fuzz_broadcasts(const ProtobufCMessage *message) {
  const Fuzz__Script *script = (const Fuzz__Script *)message;
  Theatre *theatre = theatre_create_with_world();
  Client *client = &theatre->clients[THEATRE_CLIENTS - 1];
  Bytes token = theatre_sign(theatre, &(Fuzz__Move)FUZZ__MOVE__INIT);
  static uint32_t flags = GAME_HOVERS;
  printf("broadcast\nflags %u\n", flags ^= GAME_HOVERS);
  game = game_begin((const char *)token.data, flags);
  theatre_connect(theatre, client);
  client->overhear = overhear;
  for (size_t i = 0; i < script->n_moves; i++) {
    theatre_play(theatre, &(Fuzz__Script){.n_moves = 1, .moves = script->moves + i});
    if (theatre->sim_loop.server.sim->world_count > 1) {
      play_frame(theatre, client);
    }
  }
  theatre_destroy(theatre);
  game_end(game);
  bytes_free(&token);
}
