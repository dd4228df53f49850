#include <criterion/criterion.h>
#include <jansson.h>
#include <openssl/crypto.h>

#include "clients/c/core/client.h"
#include "common/wire/block_reader.h"

static json_t *vectors;
static Bytes decoded[2];

static void set_up(void) { cr_assert_not_null(vectors = json_load_file(JOUNCE_VECTORS, 0, NULL)); }

static void tear_down(void) {
  json_decref(vectors);
  bytes_free(&decoded[0]);
  bytes_free(&decoded[1]);
}

TestSuite(vectors, .init = set_up, .fini = tear_down);

static json_int_t number_at(const json_t *object, const char *key) {
  return json_integer_value(json_object_get(object, key));
}

static json_int_t item_at(const json_t *array, size_t index) {
  return json_integer_value(json_array_get(array, index));
}

// Decodes a hexadecimal string. The result is valid until the second call after this one.
static Bytes bytes_at(const json_t *object, const char *key) {
  static int turn;
  Bytes *bytes = &decoded[turn ^= 1];
  const char *text = json_string_value(json_object_get(object, key));
  size_t size = strlen(text) / 2;
  bytes->size = 0;
  cr_assert(OPENSSL_hexstr2buf_ex(bytes_extend(bytes, size), size, NULL, text, '\0'));
  return *bytes;
}

static void expect_bytes(const uint8_t *data, size_t size, Bytes expected) {
  cr_assert_eq(size, expected.size);
  cr_assert_arr_eq(data, expected.data, size);
}

static void expect_frame(JounceClient *client, size_t index) {
  expect_bytes(client_output(client)->data, client_output(client)->size,
               bytes_at(json_array_get(json_object_get(vectors, "frames"), index), "bytes"));
  client_output(client)->size = 0;
}

Test(vectors, the_client_makes_the_frames) {
  JounceClient *client =
      client_create(&(JounceOptions){.flags = JOUNCE_NO_UDP}, sizeof(JounceOptions), 1);
  cr_assert(client_open(client));
  expect_frame(client, 0);

  client->state = JOUNCE_CONNECTED;
  client->context.ping_due = INFINITY;
  client->match.world.id = 1;
  client->match.is_live = client->match.scene.has_scene = true;
  jounce_set_view(client, &(JounceView){.follow = 16777216, .range = 150}, sizeof(JounceView));
  cr_assert(match_send_requests(&client->match, &client->last_error));
  expect_frame(client, 1);

  client->match.stamper = (InputStamper){.body = 1, .stamp_clock.tick = 299.5};
  client->match.subscription = client->match.unacknowledged = 1;
  client->match.mirror = (WorldMirror){.sequence = 40, .missing = 5};
  jounce_input(client, &(JounceControls){.throttle = 1, .buttons = JOUNCE_JUMP},
               sizeof(JounceControls));
  expect_frame(client, 2);

  char name[129] = {0};
  jounce_join(client, memset(name, 'n', sizeof name - 1));
  client->match.is_live = false;
  cr_assert(match_send_requests(&client->match, &client->last_error));
  expect_frame(client, 3);
  client_destroy(client);
}

Test(vectors, blocks_unpack) {
  const json_t *blocks = json_object_get(vectors, "blocks");
  cr_assert_gt(json_array_size(blocks), 0);
  for (size_t i = 0; i < json_array_size(blocks); i++) {
    const json_t *table = json_object_get(json_array_get(blocks, i), "values");
    Bytes packed = bytes_at(json_array_get(blocks, i), "bytes");
    Block shape = {.rows = (uint32_t)json_array_size(table),
                   .columns = (uint32_t)json_array_size(json_array_get(table, 0))};
    BlockReader reader = {0};
    block_reader_open(&reader, packed.data, packed.size);
    uint32_t values[64];
    cr_assert(block_read(&reader, shape, values));
    cr_assert_eq(reader.at, packed.size);
    for (uint32_t at = 0; at < shape.rows * shape.columns; at++) {
      cr_assert_eq(values[at],
                   item_at(json_array_get(table, at / shape.columns), at % shape.columns));
    }
    block_reader_free(&reader);
  }
}

Test(vectors, the_datagram_decrypts_once_and_its_replay_is_refused) {
  const json_t *vector = json_object_get(vectors, "datagram");
  Bytes key = bytes_at(vector, "key");
  Pb(Lane) keys = PB(LANE__INIT);
  keys.id = (uint32_t)number_at(vector, "lane");
  keys.client_key = keys.server_key = (ProtobufCBinaryData){key.size, key.data};
  LaneEndpoint lane = {0};
  cr_assert(lane_endpoint_init(&lane, &keys));
  Bytes datagram = bytes_at(vector, "bytes");
  uint8_t message[LANE_MESSAGE_BYTES];
  cr_assert_eq(packet_cipher_decrypt(&lane.in, datagram.data, datagram.size, message),
               DECRYPT_NEWEST);
  expect_bytes(message, datagram.size - PACKET_OVERHEAD, bytes_at(vector, "message"));
  cr_assert_eq(packet_cipher_decrypt(&lane.in, datagram.data, datagram.size, message),
               DECRYPT_REFUSED);
  lane_endpoint_probe(&lane);
  cr_assert_eq(lane.datagrams.items[0].size, 1200);
  lane_endpoint_deinit(&lane);
}

Test(vectors, the_chunk_unpacks) {
  const json_t *vector = json_object_get(vectors, "chunk");
  Bytes data = bytes_at(vector, "data");
  Bytes content = bytes_at(vector, "content");
  uint8_t plain[CHUNK_BYTES];
  cr_assert(chunk_unpack((ProtobufCBinaryData){data.size, data.data}, content.size, plain));
  expect_bytes(plain, content.size, content);
  cr_assert_not(chunk_unpack((ProtobufCBinaryData){data.size - 1, data.data}, content.size, plain));
}

static void expect_body(const WorldMirror *mirror, const json_t *expected) {
  const MirrorBody *body = mirror_find(mirror, (uint64_t)number_at(expected, "id"));
  cr_assert_not_null(body);
  const MirrorState *state = mirror_state(mirror, body, 0);
  for (uint32_t i = 0; i < STATE_COLUMNS; i++) {
    cr_assert_eq(i < STATE_POSITION      ? state->rates[i]
                 : i < STATE_ORIENTATION ? state->position[i - STATE_POSITION]
                                         : state->orientation[i - STATE_ORIENTATION],
                 item_at(json_object_get(expected, "state"), i));
  }
  const json_t *wheels = json_object_get(expected, "wheels");
  cr_assert_eq(state->wheel_count, json_array_size(wheels));
  for (uint32_t i = 0; i < state->wheel_count; i++) {
    cr_assert_eq(state->compressions >> 4 * i & 15, item_at(json_array_get(wheels, i), 0));
    cr_assert_eq(state->slips[i], item_at(json_array_get(wheels, i), 1));
  }
}

Test(vectors, snapshots_give_the_recorded_states) {
  const json_t *vector = json_object_get(vectors, "snapshots");
  const json_t *steps = json_object_get(vector, "steps");
  WorldMirror mirror;
  mirror_init(&mirror,
              (SnapshotScale){(uint32_t)number_at(vector, "position_steps"),
                              (uint32_t)number_at(vector, "tick_rate")},
              (uint32_t)number_at(vector, "history"), 100);
  cr_assert_gt(json_array_size(steps), 0);
  for (size_t i = 0; i < json_array_size(steps); i++) {
    Bytes packed = bytes_at(json_array_get(steps, i), "message");
    Pb(ServerMessage) *message = jounce__v1__server_message__unpack(NULL, packed.size, packed.data);
    Status status;
    cr_assert(mirror_apply(&mirror, message->snapshot, &status), "%s", status.message);
    jounce__v1__server_message__free_unpacked(message, NULL);
    const json_t *bodies = json_object_get(json_array_get(steps, i), "bodies");
    cr_assert_eq(mirror_count(&mirror), json_array_size(bodies));
    for (size_t body = 0; body < json_array_size(bodies); body++) {
      expect_body(&mirror, json_array_get(bodies, body));
    }
  }
  mirror_deinit(&mirror);
}
