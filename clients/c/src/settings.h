// A client's options, checked and with their defaults.
#ifndef JOUNCE_SETTINGS_H
#define JOUNCE_SETTINGS_H

#include "base/status.h"
#include "jounce.h"

typedef enum Carrier { CARRIER_TCP, CARRIER_TLS, CARRIER_UNIX } Carrier;

typedef struct Settings {
  bool are_sound;
  Carrier carrier;
  char *address; // as it was given
  char *host;    // or the path of a Unix socket
  char port[8];
  char *ca_file; // may be NULL
  double delay, timeout, reconnect_seconds, smoothing, input_margin;
  uint32_t asset_bits_per_second;
  uint32_t flags;
} Settings;

// The caller frees the settings after a failure too.
bool settings_read(const JounceOptions *options, Settings *settings, Status *status);
void settings_free(Settings *settings);

// Frees `*text`, and replaces it with a copy of `other`, which may be NULL.
void text_replace(char **text, const char *other);
// As text_replace, but drops surrounding white space and a byte order mark, which text from a file
// may have. Empty text becomes NULL.
void text_replace_trimmed(char **text, const char *other);

#endif
