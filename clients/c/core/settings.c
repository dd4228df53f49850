#include "clients/c/core/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

enum { MIN_ASSET_BITS = 32000, MAX_PATH_BYTES = 103 };

static char *copy_of(const char *text, size_t length) {
  return memcpy(memory_zeroed(length + 1, 1), text, length);
}

static bool skip(const char **text, const char *prefix) {
  bool starts = strncmp(*text, prefix, strlen(prefix)) == 0;
  *text += starts ? strlen(prefix) : 0;
  return starts;
}

void text_replace(char **text, const char *other) {
  char *copy = other != NULL ? copy_of(other, strlen(other)) : NULL;
  free(*text);
  *text = copy;
}

void text_replace_trimmed(char **text, const char *other) {
  static const char spaces[] = " \t\r\n";
  const char *start = other != NULL ? other : "";
  skip(&start, "\xef\xbb\xbf");
  start += strspn(start, spaces);
  size_t length = strlen(start);
  while (length > 0 && strchr(spaces, start[length - 1]) != NULL) {
    length--;
  }
  char *copy = length > 0 ? copy_of(start, length) : NULL;
  free(*text);
  *text = copy;
}

static bool read_host_and_port(const char *text, ClientSettings *settings) {
  bool is_bracketed = skip(&text, "[");
  size_t length = strcspn(text, is_bracketed ? "]" : ":/");
  const char *port = text + length;
  settings->host = copy_of(text, length);
  if (length == 0 || !skip(&port, is_bracketed ? "]:" : ":")) {
    return false;
  }
  size_t digits = strspn(port, "0123456789");
  unsigned long number = strtoul(port, NULL, 10);
  snprintf(settings->port, sizeof settings->port, "%u", (uint16_t)number);
  return digits > 0 && number > 0 && number <= UINT16_MAX &&
         (port[digits] == '\0' || strcmp(port + digits, "/") == 0);
}

static bool read_address(ClientSettings *settings, Status *status) {
  const char *text = settings->address;
  if (skip(&text, "unix:")) {
    settings->transport = CLIENT_TRANSPORT_UNIX;
    text_replace(&settings->host, text);
    return (text[0] != '\0' && strlen(text) <= MAX_PATH_BYTES) ||
           status_fail(status, STATUS_INVALID, "address", "a socket's path has 1 to %d bytes",
                       MAX_PATH_BYTES);
  }
  settings->transport =
      !skip(&text, "tcp://") && skip(&text, "tls://") ? CLIENT_TRANSPORT_TLS : CLIENT_TRANSPORT_TCP;
  return read_host_and_port(text, settings) ||
         status_fail(status, STATUS_INVALID, "address",
                     "\"%s\" is not HOST:PORT, tls://HOST:PORT or unix:PATH", settings->address);
}

static bool read_seconds(const char *field, double given, double fallback, double limit,
                         double *seconds, Status *status) {
  *seconds = given > 0 ? given : fallback;
  return status_check_range(status, field, given, 0, limit);
}

bool settings_read(const JounceOptions *options, ClientSettings *settings, Status *status) {
  const uint32_t known =
      JOUNCE_NO_UDP | JOUNCE_NO_RECONNECT | JOUNCE_NO_PREDICTION | JOUNCE_NO_ASSETS;
  const double year = 365 * 86400;
  *settings = (ClientSettings){.asset_bits_per_second = options->asset_bits_per_second,
                               .flags = options->flags};
  text_replace_trimmed(&settings->address, options->address);
  if (settings->address == NULL) {
    text_replace(&settings->address, "127.0.0.1:7400");
  }
  text_replace_trimmed(&settings->ca_file, options->ca_file);
  settings->are_valid =
      read_address(settings, status) &&
      (settings->ca_file == NULL || settings->transport == CLIENT_TRANSPORT_TLS ||
       status_fail(status, STATUS_INVALID, "ca_file", "\"%s\" has no TLS; start it with tls://",
                   settings->address)) &&
      read_seconds("delay", options->delay, 0.1, 2, &settings->delay, status) &&
      read_seconds("timeout", options->timeout, 10, year, &settings->timeout, status) &&
      read_seconds("reconnect_seconds", options->reconnect_seconds, 60, year,
                   &settings->reconnect_seconds, status) &&
      read_seconds("smoothing", options->smoothing, 0.1, 10, &settings->smoothing, status) &&
      read_seconds("input_margin", options->input_margin, 0, 0.15, &settings->input_margin,
                   status) &&
      (options->asset_bits_per_second == 0 ||
       status_check_range(status, "asset_bits_per_second", options->asset_bits_per_second,
                          MIN_ASSET_BITS, UINT32_MAX)) &&
      (options->flags <= known ||
       status_fail(status, STATUS_UNSUPPORTED, "flags", "%u has bits that this release lacks",
                   options->flags));
  return settings->are_valid;
}

void settings_free(ClientSettings *settings) {
  free(settings->address);
  free(settings->host);
  free(settings->ca_file);
}
