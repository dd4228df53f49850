// A client's options, checked and with their defaults.
#ifndef JOUNCE_CLIENTS_C_CORE_SETTINGS_H
#define JOUNCE_CLIENTS_C_CORE_SETTINGS_H

#include "common/base/status.h"
#include "jounce.h"

typedef enum ClientTransport {
  CLIENT_TRANSPORT_TCP,
  CLIENT_TRANSPORT_TLS,
  CLIENT_TRANSPORT_UNIX
} ClientTransport;

typedef struct ClientSettings {
  bool are_valid;
  ClientTransport transport;
  char *address; // as it was given
  char *host;    // or the path of a Unix socket
  char port[8];
  char *ca_file; // may be NULL
  double delay, timeout, reconnect_seconds, smoothing, input_margin;
  uint32_t asset_bits_per_second;
  uint32_t flags;
} ClientSettings;

// The caller frees the settings after a failure too.
bool settings_read(const JounceOptions *options, ClientSettings *settings, Status *status);
void settings_free(ClientSettings *settings);

// Frees `*text`, and replaces it with a copy of `other`, which may be NULL.
void text_replace(char **text, const char *other);
// As text_replace, but drops surrounding white space and a byte order mark, which text from a file
// may have. Empty text becomes NULL.
void text_replace_trimmed(char **text, const char *other);

#endif
