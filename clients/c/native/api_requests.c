// The public functions that ask something of the server.
#include "clients/c/core/client.h"
#include "clients/c/core/inputs.h"
#include "clients/c/core/replication/interpolation.h"
#include "clients/c/core/sized_struct.h"
#include "clients/c/core/unpack.h"
#include "clients/c/native/sockets.h"
#include "common/defs/space_values.h"

// A request leaves room in its frame for the id. A larger backlog means that the game sends faster
// than its network can.
enum { MAX_GAME_REQUEST_BYTES = MAX_FRAME_BYTES - 6, MAX_OUTPUT_BACKLOG_BYTES = 64 << 20 };

int32_t jounce_join(JounceClient *client, const char *world) {
  DesiredState *desired = &client->match.desired;
  // A body's id has no meaning in another world.
  if (desired->has_joined) {
    desired->vehicle = desired->view.follow = 0;
  }
  text_replace(&desired->world, world);
  desired->has_world = desired->has_joined = desired->world_is_due = true;
  return JOUNCE_OK;
}

int32_t jounce_set_view(JounceClient *client, const JounceView *view, uint32_t size) {
  JounceView known;
  if (!sized_read(&known, sizeof known, view, size, &client->last_error) ||
      !status_check_range(&client->last_error, "range", known.range, 0, 4 * MAX_COORDINATE)) {
    return client_result(client, false);
  }
  client->match.desired.view = known;
  client->match.desired.view_is_due = true;
  return JOUNCE_OK;
}

int32_t jounce_drive(JounceClient *client, uint64_t body) {
  client->match.desired.vehicle = body;
  client->match.desired.vehicle_is_due = true;
  return JOUNCE_OK;
}

uint32_t jounce_get_owned(JounceClient *client, uint64_t *bodies, uint32_t capacity) {
  const Identity *identity = &client->context.identity;
  uint32_t count = (uint32_t)identity->owned.count;
  for (uint32_t i = 0; i < count && i < capacity; i++) {
    sized_write(bodies, i, sizeof *bodies, &identity->owned.items[i], sizeof *bodies);
  }
  return count;
}

int32_t jounce_input(JounceClient *client, const JounceControls *controls, uint32_t size) {
  JounceControls known;
  if (!sized_read(&known, sizeof known, controls, size, &client->last_error) ||
      !input_stamper_check_controls(&known, &client->last_error)) {
    return client_result(client, false);
  }
  inputs_submit(&client->match, &known);
  sockets_send(client->sockets);
  return JOUNCE_OK;
}

static bool check_connected(JounceClient *client) {
  Status *status = &client->last_error;
  return client_check_open(client) &&
         (client->state == JOUNCE_CONNECTED ||
          status_fail(status, STATUS_WRONG_STATE, "", "wait for JOUNCE_EVENT_CONNECTED")) &&
         (client_output(client)->size < MAX_OUTPUT_BACKLOG_BYTES ||
          status_fail(status, STATUS_FULL, "", "%d MiB of requests wait to be sent; poll first",
                      MAX_OUTPUT_BACKLOG_BYTES >> 20));
}

static bool check_joined(JounceClient *client) {
  return check_connected(client) &&
         ((client->match.is_live && !client->match.desired.world_is_due) ||
          status_fail(&client->last_error, STATUS_WRONG_STATE, "",
                      "call jounce_join, and wait for JOUNCE_EVENT_JOINED"));
}

static bool check_size(JounceClient *client, const uint8_t *data, uint32_t size,
                       uint32_t max_size) {
  Status *status = &client->last_error;
  return (data != NULL || size == 0 || status_fail(status, STATUS_INVALID, "data", "it is NULL")) &&
         (size <= max_size || status_fail(status, STATUS_TOO_LARGE, "data",
                                          "%u bytes are over the limit of %u", size, max_size));
}

// An id of 0 is a failure, whose status is in `last_error`.
static int32_t finish(JounceClient *client, uint32_t id, uint32_t *request) {
  if (request != NULL) {
    *request = id;
  }
  sockets_send(client->sockets);
  return client_result(client, id != 0);
}

// `detail` is the epoch of the match in which to drive the spawned body. No match has the epoch 0.
static bool take_spawned(void *target, const Reply *reply, Status *status) {
  JounceClient *client = target;
  if (reply->message != NULL && reply->detail == client->context.requests.match_epoch &&
      !client->match.desired.world_is_due) {
    jounce_drive(client, reply->message->spawned->body);
  }
  return requests_forward_reply(&client->context.events, reply, status);
}

int32_t jounce_spawn_vehicle(JounceClient *client, const JounceSpawn *spawn, uint32_t size,
                             uint32_t *number) {
  JounceSpawn known;
  if (!sized_read(&known, sizeof known, spawn, size, &client->last_error) ||
      !check_joined(client)) {
    return finish(client, 0, number);
  }
  Pb(Vec3) position = write_point(point_of_public(known.position));
  Pb(Vec3) velocity = write_point(point_of_public(known.velocity));
  Pb(Vec3) angular_velocity = write_point(point_of_public(known.angular_velocity));
  JounceQuat q = known.orientation;
  Pb(Quat)
      orientation = {PROTOBUF_C_MESSAGE_INIT(&jounce__v1__quat__descriptor), q.x, q.y, q.z, q.w};
  REQUEST(SPAWN_VEHICLE, spawn_vehicle, SpawnVehicle, SPAWN_VEHICLE);
  content.world = client->match.world.id;
  content.model = known.model != NULL && known.model[0] != '\0' ? (char *)known.model : "car";
  content.position = &position;
  content.orientation = q.x != 0 || q.y != 0 || q.z != 0 || q.w != 0 ? &orientation : NULL;
  content.velocity = &velocity;
  content.angular_velocity = &angular_velocity;
  content.on_ground = known.on_ground != 0;
  RequestDesc desc = {REQUEST_OWNER_GAME, PB(SERVER_MESSAGE__KIND_SPAWNED), take_spawned, client,
                      known.drive != 0 ? client->context.requests.match_epoch : 0};
  return finish(client, requests_send(&client->context.requests, &request, desc), number);
}

// For a request whose reply goes to the game as it is.
static RequestDesc for_game(JounceClient *client) {
  return (RequestDesc){REQUEST_OWNER_GAME, .handler = requests_forward_reply,
                       .target = &client->context.events};
}

int32_t jounce_remove_body(JounceClient *client, uint64_t body, uint32_t *number) {
  REQUEST(REMOVE_BODY, remove_body, RemoveBody, REMOVE_BODY);
  content.world = client->match.world.id;
  content.body = body;
  return finish(client,
                check_joined(client)
                    ? requests_send(&client->context.requests, &request, for_game(client))
                    : 0,
                number);
}

int32_t jounce_relay(JounceClient *client, const uint8_t *data, uint32_t size, uint32_t *number) {
  if (!client_check_open(client) ||
      !check_size(client, data, size, RELAY_QUEUE_MAX_MESSAGE_BYTES)) {
    return finish(client, 0, number);
  }
  if (client->context.identity.role == JOUNCE_PLAYER) {
    return finish(client,
                  relays_add(&client->relays, data, size, client->state == JOUNCE_CONNECTED,
                             &client->last_error),
                  number);
  }
  REQUEST(RELAY, relay, Relay, RELAY);
  content.world = client->match.world.id;
  content.data = (ProtobufCBinaryData){size, (uint8_t *)data};
  return finish(client,
                check_joined(client)
                    ? requests_send(&client->context.requests, &request, for_game(client))
                    : 0,
                number);
}

// Names what the game should use instead of sending a kind of request itself. Returns NULL if the
// game may send it.
static const char *function_to_use_instead(const JounceClient *client, uint32_t kind) {
  switch (kind) {
  case PB(REQUEST__KIND_HELLO):
    return "jounce_reconnect";
  case PB(REQUEST__KIND_INPUT):
    return "jounce_input";
  case PB(REQUEST__KIND_DRIVE):
    return "jounce_drive";
  case PB(REQUEST__KIND_LEAVE):
    return "jounce_leave";
  case PB(REQUEST__KIND_SUBSCRIBE):
  case PB(REQUEST__KIND_UNSUBSCRIBE):
    return "jounce_join and jounce_set_view";
  case PB(REQUEST__KIND_RELAY):
    return client->context.identity.role == JOUNCE_PLAYER ? "jounce_relay" : NULL;
  case PB(REQUEST__KIND_FETCH_ASSET):
  case PB(REQUEST__KIND_FETCH_TILES):
    return (client->context.settings.flags & JOUNCE_NO_ASSETS) == 0 ? "JOUNCE_NO_ASSETS first"
                                                                    : NULL;
  default:
    return NULL;
  }
}

// The server would end the connection for bytes that do not decode.
static bool check_request(JounceClient *client, const uint8_t *data, uint32_t size) {
  Arena arena;
  const Pb(Request) *request = unpack_message(&jounce__v1__request__descriptor, data, size, &arena);
  bool decodes = request != NULL;
  const char *other = decodes ? function_to_use_instead(client, request->kind_case) : NULL;
  arena_deinit(&arena);
  Status *status = &client->last_error;
  return (decodes ||
          status_fail(status, STATUS_MALFORMED, "data", "it is not a jounce.v1.Request")) &&
         (other == NULL || status_fail(status, STATUS_INVALID, "data",
                                       "the library makes this request itself; use %s", other));
}

int32_t jounce_request(JounceClient *client, const uint8_t *data, uint32_t size, uint32_t *number) {
  bool is_valid = check_connected(client) &&
                  check_size(client, data, size, MAX_GAME_REQUEST_BYTES) &&
                  check_request(client, data, size);
  return finish(
      client,
      is_valid ? requests_send_packed(&client->context.requests, data, size, for_game(client)) : 0,
      number);
}
