// WebSocket as a filter between its wire bytes and length-prefixed messages. It touches no socket.
#ifndef JOUNCE_SERVER_TRANSPORT_WEBSOCKET_H
#define JOUNCE_SERVER_TRANSPORT_WEBSOCKET_H

#include "server/transport/peer.h"
#include "server/transport/upgrade.h"

typedef struct WebSocket WebSocket;

// websocket_receive and websocket_send both append their wire output to `out`.
WebSocket *websocket_create(const OriginPolicy *origins, Peer *peer, Bytes *out);
// Accepts NULL.
void websocket_destroy(WebSocket *socket);

// Appends the received messages to `frames`. Returns false once no more input can come.
bool websocket_receive(WebSocket *socket, const uint8_t *data, size_t size, Bytes *frames);

// Consumes `frames` once the handshake is over, and returns whether it is over.
bool websocket_send(WebSocket *socket, Bytes *frames, bool is_last);

// Whether the HTTP request was for a viewer file and not an upgrade. `socket` may be NULL.
bool websocket_sends_viewer_file(const WebSocket *socket);

#endif
