// Records what a real server sends to a stand-in for a game, then plays that again many times with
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

#include "stand_in.h"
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

// Byte by byte, so that the stand-in runs after each frame as it will in a play.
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
  JounceClient *client = stand_in_begin(world);
  Bytes stream = {0};
  for (int frames = 0; frames < PREDICTED_FRAMES; frames += has_everything(client)) {
    Bytes *output = client_output(client);
    require(write(descriptor, output->data, output->size) == (ssize_t)output->size, "cannot send");
    output->size = 0;
    read_frame(server, client, &stream);
    stand_in_run_frame(client);
    require(client->state != JOUNCE_CLOSED, client->ending.message);
  }
  client_destroy(client);
  fclose(server);
  return stream;
}

static size_t below(Random *random, size_t limit) { return (size_t)nrand48(random->state) % limit; }

static void spoil(Random *random, uint8_t *data, size_t size) {
  static const uint8_t extremes[] = {0, 1, 0x7f, 0x80, 0xff};
  for (size_t count = 1 + below(random, 3); count > 0 && size > 0; count--) {
    // Half of the faults are in the headers.
    uint8_t *byte = data + below(random, below(random, 2) == 0 && size > 48 ? 48 : size);
    *byte = below(random, 2) == 0 ? *byte ^ 1U << below(random, 8)
                                  : extremes[below(random, COUNT_OF(extremes))];
  }
}

// The frame's length stays true unless it is the fault, so that most reach the decoders.
static void send_spoiled(Random *random, JounceClient *client, const uint8_t *frame, size_t size) {
  size_t start = 1;
  while (frame[start - 1] >= 0x80) {
    start++;
  }
  size_t fault = below(random, 8);
  size_t kept = fault == 0 ? below(random, size - start) : size - start;
  Bytes copy = {0};
  bytes_append_varint(&copy, kept);
  size_t spared = fault == 1 ? 0 : copy.size;
  bytes_append(&copy, frame + start, kept);
  spoil(random, copy.data + spared, fault == 0 ? 0 : copy.size - spared);
  client_receive(client, copy.data, copy.size);
  bytes_free(&copy);
}

// As a server would that named a spoiled asset by its true hash.
static void spoil_last_asset(Random *random, JounceClient *client) {
  for (StoredAsset *asset = client->context.assets.first; asset != NULL; asset = asset->next) {
    if (asset->stage == ASSET_COMPLETE && asset->digest != NULL) {
      EVP_MD_CTX_free(asset->digest);
      asset->digest = NULL;
      if (below(random, 3) == 0) {
        asset->size = asset->content.size -= below(random, 4) == 0 ? below(random, asset->size) : 0;
        asset->content.data = memory_resize(asset->content.data, asset->size, 1);
        spoil(random, asset->content.data, asset->size);
      }
    }
  }
}

static int32_t play_spoiled(Random *random, const Bytes *stream, size_t frames) {
  JounceClient *client = stand_in_begin(NULL);
  size_t victim = below(random, frames + frames / 4); // past the last, the assets are spoiled
  size_t at = 0;
  for (size_t frame = 0; frame < frames && client->state != JOUNCE_CLOSED; frame++) {
    size_t size = stand_in_frame_size(stream->data + at, stream->size - at);
    if (frame == victim) {
      send_spoiled(random, client, stream->data + at, size);
    } else {
      client_receive(client, stream->data + at, size);
    }
    if (victim >= frames) {
      spoil_last_asset(random, client);
    }
    stand_in_run_frame(client);
    at += size;
  }
  int32_t code = client->state == JOUNCE_CLOSED ? (int32_t)client->ending.code : -1;
  require(code != JOUNCE_OK, "it has closed with no error");
  client_destroy(client);
  return code;
}

// A minute on, the edited tile's own asset has gone, and all that is drawn is still there.
static void check_sweep(const Bytes *stream) {
  JounceClient *client = stand_in_begin(NULL);
  for (size_t at = 0, size = 0; at < stream->size; at += size) {
    size = stand_in_frame_size(stream->data + at, stream->size - at);
    client_receive(client, stream->data + at, size);
    stand_in_run_frame(client);
  }
  uint32_t before = client->context.assets.counts[ASSET_COMPLETE];
  for (int second = 0; second < 60; second++) {
    client->context.now += 1;
    client->silence = 0;
    stand_in_run_frame(client);
  }
  require(has_everything(client) && client->context.assets.counts[ASSET_COMPLETE] == before - 1,
          "the sweep is wrong");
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
  require(stand_in_play(stream.data, stream.size) == JOUNCE_OK, "the recording does not play");
  if (strtoul(argv[3], NULL, 10) > 0) {
    check_sweep(&stream);
  }
  size_t frames = 0;
  for (size_t at = 0; at < stream.size; frames++) {
    at += stand_in_frame_size(stream.data + at, stream.size - at);
  }
  require(frames > 0, "the recording is empty");
  Random random = random_seeded(7);
  unsigned long plays = strtoul(argv[3], NULL, 10);
  unsigned long malformed = 0;
  unsigned long unnoticed = 0;
  for (unsigned long play = 0; play < plays; play++) {
    int32_t code = play_spoiled(&random, &stream, frames);
    malformed += code == JOUNCE_MALFORMED;
    unnoticed += code < 0;
  }
  printf("{\"frames\": %zu, \"malformed\": %lu, \"unnoticed\": %lu}\n", frames, malformed,
         unnoticed);
  bytes_free(&stream);
  return EXIT_SUCCESS;
}
