// The whole state of a client. Everything but clients/c/native/sockets.c works on bytes and on a
// time that the caller supplies, so that tests and fuzzers can play the server.
#ifndef JOUNCE_CLIENTS_C_CORE_CLIENT_H
#define JOUNCE_CLIENTS_C_CORE_CLIENT_H

#include "clients/c/core/event_queue.h"
#include "clients/c/core/lane_endpoint.h"
#include "clients/c/core/match.h"
#include "clients/c/core/relays.h"
#include "clients/c/core/requests.h"
#include "clients/c/core/scene/asset_store.h"
#include "clients/c/core/settings.h"

// Who the client is to the server.
typedef struct Identity {
  char *token; // NULL once it has been used
  char *ticket;
  char *player;
  char *world_name; // of the token's world
  uint32_t world;
  uint32_t role;
  Bytes owned;
  uint64_t relayed; // the number of the last relayed message received
} Identity;

// The world, view and vehicle that the game has asked for. Each is requested from the server when
// it is marked as due, such as after a reconnection.
typedef struct DesiredState {
  bool has_joined; // whether the game has ever joined a world
  bool has_world;
  char *world; // NULL for the token's
  JounceView view;
  uint64_t vehicle;
  bool world_is_due, view_is_due, vehicle_is_due;
} DesiredState;

struct JounceClient {
  ClientSettings settings;
  struct Sockets *sockets;
  uint32_t state;
  bool is_leaving;
  Status last_error;
  EventQueue events;
  double now; // seconds

  // The state of the current connection.
  bool is_open;
  bool is_ending;
  Status ending; // why it is ending; JOUNCE_OK if the player has left
  double silence, advanced_at;
  double ping_due;
  Bytes input, output; // frames
  RequestQueue requests;
  LaneEndpoint lane;

  double attempt_due, attempt_pause, attempts_until;
  uint64_t bytes_received, bytes_sent;

  uint32_t tick_rate, substeps, max_bodies;
  Identity identity;
  RelayQueue relays;
  DesiredState desired;
  ServerClock clock;
  InputStamper stamper;
  AssetStore assets;
  Match match;
};

// With bad options the client is closed from the start.
JounceClient *client_create(const JounceOptions *given, uint32_t size, double now);
void client_destroy(JounceClient *client);

// Begins a connection if one is due, by putting its hello in the output.
bool client_open(JounceClient *client);

// These take what the server sends: any run of the stream's bytes, one datagram, or one encoded
// ServerMessage. Bad data end the connection at the next client_advance.
void client_receive(JounceClient *client, const uint8_t *data, size_t size);
void client_receive_datagram(JounceClient *client, const uint8_t *data, size_t size);
void client_receive_message(JounceClient *client, const uint8_t *data, size_t size);

// Does what is due at `client->now`, and fills the output and the lane's datagrams.
void client_advance(JounceClient *client);

// Marks the connection to be ended. The first reason counts.
void client_end(JounceClient *client, const Status *reason);
// Drops any connection at once, and schedules a new one. The token may be NULL.
void client_restart(JounceClient *client, const char *token);

// Fails, in `last_error`, once the client has closed.
bool client_check_open(JounceClient *client);

// Queues an event with a status's code and texts.
void client_report(JounceClient *client, JounceEvent event, const Status *status);

// Puts the field's name in front of the message, as the server does.
static inline void status_prefix_field(Status *status) {
  if (status->field[0] != '\0') {
    status_fail(status, status->code, status->field, "%s: %s", status->field, status->message);
  }
}

// For a public function's result: JOUNCE_OK, or else the code of `last_error`.
static inline int32_t client_result(JounceClient *client, bool succeeded) {
  if (succeeded) {
    return JOUNCE_OK;
  }
  status_prefix_field(&client->last_error);
  return (int32_t)client->last_error.code;
}

#endif
