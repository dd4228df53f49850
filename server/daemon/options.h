// The daemon's settings. Each is a flag and an environment variable, and the flag wins.
#ifndef JOUNCE_SERVER_DAEMON_OPTIONS_H
#define JOUNCE_SERVER_DAEMON_OPTIONS_H

#include "server/daemon/io_loop.h"

typedef struct DaemonOptions {
  const char *world_file;
  SimConfig sim;
  IoLoopConfig io_loop;
  SeatsConfig seats; // the caller destroys `seats.keys`
  KeySources key_sources;
  char listen_list[MAX_LISTENERS * 256]; // a copy of JOUNCE_LISTEN, split at its commas
  const char *record_folder;
  const char *replay_file;
  const char *state_folder;
  uint32_t checkpoint_seconds; // 0 for only requested checkpoints and the final one
  uint32_t max_connections;
  uint32_t journal_kib;
  bool logs_json;
  bool agones;
  bool check;
  bool probe;
  bool list_devices;
  bool version;
  bool help;
} DaemonOptions;

// The options point into themselves, the arguments and the environment.
bool options_parse(DaemonOptions *options, int argc, char **argv, Status *status);
void options_print_help(FILE *out);

#endif
