// A whole client, with no I/O and no clock of its own. Whoever drives it sets `context.now`, passes
// in what has arrived, calls client_advance, and sends what is in client_output and in the lane's
// datagrams. clients/c/native/sockets.c does that for a game, and tests and fuzzers do it to play
// the server.
//
// Each part includes only those below it:
// - client: connections, their handshakes, and the dispatch of messages.
// - inputs, relays: what the player sends.
// - match: the joined world, with its mirror (replication/) and its prediction (predict/).
// - scene/: looks, terrain, fields and their assets.
// - context: the settings, the time, and the queues of events and requests.
#ifndef JOUNCE_CLIENTS_C_CORE_CLIENT_H
#define JOUNCE_CLIENTS_C_CORE_CLIENT_H

#include "clients/c/core/match.h"
#include "clients/c/core/relays.h"

struct JounceClient {
  ClientContext context;
  RelayQueue relays;
  Match match;
  uint32_t state;
  bool is_leaving;
  Status last_error;

  // The state of the current connection.
  bool is_open;
  bool is_ending;
  Status ending; // why it is ending; JOUNCE_OK if the player has left
  double silence, advanced_at;
  Bytes input; // the start of a frame that has not all arrived

  // When and for how long to try to reconnect.
  double attempt_due, attempt_pause, attempts_until;

  // The transport owns these, and the core never reads them.
  struct Sockets *sockets;
  uint64_t bytes_received, bytes_sent;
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

// Does what is due at `context.now`, and fills the output and the lane's datagrams.
void client_advance(JounceClient *client);

// The frames that wait to go on the stream. The caller removes what it sends.
static inline Bytes *client_output(JounceClient *client) {
  return &client->context.requests.output;
}

// Marks the connection to be ended. The first reason counts.
void client_end(JounceClient *client, const Status *reason);
// Drops any connection at once, and schedules a new one. The token may be NULL.
void client_restart(JounceClient *client, const char *token);

// Fails, in `last_error`, once the client has closed.
bool client_check_open(JounceClient *client);

// For a public function's result: JOUNCE_OK, or else the code of `last_error`.
static inline int32_t client_result(JounceClient *client, bool succeeded) {
  if (succeeded) {
    return JOUNCE_OK;
  }
  status_prefix_field(&client->last_error);
  return (int32_t)client->last_error.code;
}

#endif
