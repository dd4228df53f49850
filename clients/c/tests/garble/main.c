// Records what a real server sends to a scripted game, then plays that again many times with
// seeded faults, and counts how the plays ended. The sanitizers judge the rest.
//
//     jounce-garble PORT WORLD PLAYS [FILE]
//
// The server is on 127.0.0.1, and has no key. For any plays the world must have one edited tile.
// FILE gets the recording, as a seed for a fuzzer.
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "clients/c/tests/garble/scripted_game.h"
#include "tests/support/random.h"

enum { PREDICTED_FRAMES = 20 };

static void require(bool condition, const char *what) {
  if (!condition) {
    fprintf(stderr, "jounce-garble: %s\n", what);
    exit(EXIT_FAILURE);
  }
}

static bool has_everything(JounceClient *client) {
  JounceStatus status;
  JounceBody body = {0};
  jounce_get_status(client, &status, sizeof status);
  jounce_get_body(client, JOUNCE_DRAWN, status.driven, &body, sizeof body);
  return status.pending_assets == 0 && (body.flags & JOUNCE_PREDICTED) != 0;
}

// Byte by byte, so that the game runs after each frame as it will in a play.
static void read_frame(FILE *server, JounceClient *client, Bytes *stream) {
  do {
    int byte = getc(server);
    require(byte != EOF, "the server has hung up");
    *bytes_extend(stream, 1) = (uint8_t)byte;
    client_receive(client, stream->data + stream->size - 1, 1);
  } while (client->input.size > 0);
}

static Bytes record(uint16_t port, const char *world) {
  struct sockaddr_in address = {AF_INET, htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  int descriptor = socket(AF_INET, SOCK_STREAM, 0);
  require(connect(descriptor, (struct sockaddr *)&address, sizeof address) == 0, "cannot connect");
  FILE *server = fdopen(descriptor, "r");
  JounceClient *client = scripted_game_begin(world);
  Bytes stream = {0};
  for (int frames = 0; frames < PREDICTED_FRAMES; frames += has_everything(client)) {
    Bytes *output = client_output(client);
    require(write(descriptor, output->data, output->size) == (ssize_t)output->size, "cannot send");
    output->size = 0;
    read_frame(server, client, &stream);
    scripted_game_run_frame(client);
    require(client->state != JOUNCE_CLOSED, client->ending.message);
  }
  client_destroy(client);
  fclose(server);
  return stream;
}

static void corrupt(Random *random, uint8_t *data, size_t size) {
  static const uint8_t extremes[] = {0, 1, 0x7f, 0x80, 0xff};
  for (size_t count = 1 + random_below(random, 3); count > 0 && size > 0; count--) {
    // Half of the faults are in the headers.
    uint8_t *byte =
        data + random_below(random, random_below(random, 2) == 0 && size > 48 ? 48 : size);
    *byte = random_below(random, 2) == 0 ? *byte ^ 1U << random_below(random, 8)
                                         : extremes[random_below(random, COUNT_OF(extremes))];
  }
}

// The frame's length stays true unless it is the fault, so that most faults reach the decoders.
static void send_corrupted(Random *random, JounceClient *client, const uint8_t *frame,
                           size_t size) {
  size_t start = 1;
  while (frame[start - 1] >= 0x80) {
    start++;
  }
  size_t fault = random_below(random, 8);
  size_t kept = fault == 0 ? random_below(random, size - start) : size - start;
  Bytes copy = {0};
  bytes_append_varint(&copy, kept);
  size_t spared = fault == 1 ? 0 : copy.size;
  bytes_append(&copy, frame + start, kept);
  corrupt(random, copy.data + spared, fault == 0 ? 0 : copy.size - spared);
  client_receive(client, copy.data, copy.size);
  bytes_free(&copy);
}

// Corrupts an asset after its hash check, as if a server had named a corrupt asset by its true
// hash.
static void corrupt_last_asset(Random *random, JounceClient *client) {
  for (StoredAsset *asset = client->context.assets.first; asset != NULL; asset = asset->next) {
    if (asset->stage == ASSET_COMPLETE && asset->digest != NULL) {
      EVP_MD_CTX_free(asset->digest);
      asset->digest = NULL;
      if (random_below(random, 3) == 0) {
        asset->size = asset->content.size -=
            random_below(random, 4) == 0 ? random_below(random, asset->size) : 0;
        asset->content.data = memory_resize(asset->content.data, asset->size, 1);
        corrupt(random, asset->content.data, asset->size);
      }
    }
  }
}

static int32_t play_corrupted(Random *random, const Bytes *stream, size_t frames) {
  JounceClient *client = scripted_game_begin(NULL);
  size_t victim =
      random_below(random, frames + frames / 4); // past the last, the assets are corrupted
  size_t at = 0;
  for (size_t frame = 0; frame < frames && client->state != JOUNCE_CLOSED; frame++) {
    size_t size = scripted_game_frame_size(stream->data + at, stream->size - at);
    if (frame == victim) {
      send_corrupted(random, client, stream->data + at, size);
    } else {
      client_receive(client, stream->data + at, size);
    }
    if (victim >= frames) {
      corrupt_last_asset(random, client);
    }
    scripted_game_run_frame(client);
    at += size;
  }
  int32_t code = client->state == JOUNCE_CLOSED ? (int32_t)client->ending.code : -1;
  require(code != JOUNCE_OK, "it has closed with no error");
  client_destroy(client);
  return code;
}

// After a minute the edited tile's own asset has been evicted, and everything that is drawn
// remains.
static void check_eviction(const Bytes *stream) {
  JounceClient *client = scripted_game_begin(NULL);
  for (size_t at = 0, size = 0; at < stream->size; at += size) {
    size = scripted_game_frame_size(stream->data + at, stream->size - at);
    client_receive(client, stream->data + at, size);
    scripted_game_run_frame(client);
  }
  uint32_t before = client->context.assets.counts[ASSET_COMPLETE];
  for (int second = 0; second < 60; second++) {
    client->context.now += 1;
    client->silence = 0;
    scripted_game_run_frame(client);
  }
  require(has_everything(client) && client->context.assets.counts[ASSET_COMPLETE] == before - 1,
          "the wrong assets were evicted");
  client_destroy(client);
}

int main(int argc, char **argv) {
  require(argc >= 4, "usage: jounce-garble PORT WORLD PLAYS [FILE]");
  Bytes stream = record((uint16_t)strtoul(argv[1], NULL, 10), argv[2]);
  if (argc > 4) {
    FILE *file = fopen(argv[4], "wb");
    require(file != NULL && fwrite(stream.data, stream.size, 1, file) == 1 && fclose(file) == 0,
            "cannot write the recording");
  }
  require(scripted_game_play(stream.data, stream.size) == JOUNCE_OK, "the recording does not play");
  if (strtoul(argv[3], NULL, 10) > 0) {
    check_eviction(&stream);
  }
  size_t frames = 0;
  for (size_t at = 0; at < stream.size; frames++) {
    at += scripted_game_frame_size(stream.data + at, stream.size - at);
  }
  require(frames > 0, "the recording is empty");
  Random random = random_seeded(7);
  unsigned long plays = strtoul(argv[3], NULL, 10);
  unsigned long malformed = 0;
  unsigned long unnoticed = 0;
  for (unsigned long play = 0; play < plays; play++) {
    int32_t code = play_corrupted(&random, &stream, frames);
    malformed += code == JOUNCE_MALFORMED;
    unnoticed += code < 0;
  }
  printf("{\"frames\": %zu, \"malformed\": %lu, \"unnoticed\": %lu}\n", frames, malformed,
         unnoticed);
  bytes_free(&stream);
  return EXIT_SUCCESS;
}
