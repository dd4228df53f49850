#include "server/daemon/options.h"

#include <ctype.h>
#include <getopt.h>
#include <stddef.h>
#include <stdlib.h>

#include "platform/thread_pool.h"

enum { MAX_SUBSTEPS = 64, FIRST_OPTION_CODE = 256, MAX_DRIVERS = 65536 };

typedef enum OptionKind {
  KIND_ACTION, // a switch with no environment variable
  KIND_SWITCH,
  KIND_TEXT,
  KIND_COUNT,
  KIND_REAL,
  KIND_LISTEN,
  KIND_GATHERER,
  KIND_LOG_FORMAT,
} OptionKind;

typedef struct OptionDef {
  const char *name;
  const char *value;
  OptionKind kind;
  size_t offset;
  double low;
  double high;
  const char *help;
} OptionDef;

#define IN(member) offsetof(DaemonOptions, member)

static const OptionDef option_defs[] = {
    {"world", "FILE", KIND_TEXT, IN(world_file), 0, 0, "the world file, as with WORLD.yaml (none)"},
    {"listen", "ADDRESS", KIND_LISTEN, IN(io_loop), 0, 0,
     "[tls://]HOST:PORT or unix:PATH for games; may be repeated (127.0.0.1:7400)"},
    {"web", "ADDRESS", KIND_TEXT, IN(io_loop.web), 0, 0,
     "[wss://]HOST:PORT for WebSocket and the viewer (off)"},
    {"http", "ADDRESS", KIND_TEXT, IN(io_loop.http), 0, 0,
     "for /healthz, /readyz and /metrics (127.0.0.1:7401)"},
    {"allow-unauthenticated", NULL, KIND_SWITCH, IN(io_loop.allow_unauthenticated), 0, 0,
     "listen beyond loopback with no key, though every client has full control"},
    {"key-file", "PATH", KIND_TEXT, IN(key_sources.file), 0, 0,
     "the key that tokens are signed with (none)"},
    {"key", "TEXT", KIND_TEXT, IN(key_sources.text), 0, 0, "the same, given in place"},
    {"previous-key-file", "PATH", KIND_TEXT, IN(key_sources.previous_file), 0, 0,
     "another key that is accepted, while one replaces the other (none)"},
    {"audience", "NAME", KIND_TEXT, IN(seats.audience), 0, 0,
     "what a token's aud must name (none)"},
    {"grace", "SECONDS", KIND_COUNT, IN(seats.grace_seconds), 0, 86400,
     "for which a dropped player keeps its seat (30)"},
    {"tls-cert", "PATH", KIND_TEXT, IN(io_loop.tls_certificate), 0, 0,
     "a certificate and its chain, as PEM"},
    {"tls-key", "PATH", KIND_TEXT, IN(io_loop.tls_key), 0, 0, "its private key, as PEM"},
    {"allow-origin", "LIST", KIND_TEXT, IN(io_loop.allowed_origins), 0, 0,
     "other origins whose pages may connect, with commas, or * (none)"},
    {"no-udp", NULL, KIND_SWITCH, IN(io_loop.no_udp), 0, 0, "offer no UDP lane"},
    {"device", "NAME", KIND_TEXT, IN(sim.device), 0, 0,
     "a number from --list-devices, or part of a name (the best GPU)"},
    {"require-gpu", NULL, KIND_SWITCH, IN(sim.require_gpu), 0, 0,
     "fail instead of falling back to the CPU"},
    {"tick-rate", "HZ", KIND_COUNT, IN(sim.tick_rate), 10, 1000, "ticks a second (60)"},
    {"max-step", "SECONDS", KIND_REAL, IN(sim.max_step_seconds), 0.0001, 0.02,
     "the longest substep (0.005, which gives four a tick)"},
    {"gatherer", "KIND", KIND_GATHERER, IN(sim.gatherer), 0, 0,
     "how hulls find terrain: compute or raster (compute)"},
    {"max-bodies", "N", KIND_COUNT, IN(sim.max_bodies), 1, 8e6, "in all worlds together (131072)"},
    {"max-worlds", "N", KIND_COUNT, IN(sim.max_worlds), 1, 65536, "at one time (1024)"},
    {"max-joints", "N", KIND_COUNT, IN(sim.max_joints), 1, 8e6, "in all worlds together (131072)"},
    {"max-connections", "N", KIND_COUNT, IN(max_connections), 1, 1e6, "at one time (4096)"},
    {"max-handshakes", "N", KIND_COUNT, IN(io_loop.max_handshakes), 1, 1e6,
     "connections from one address that have yet to be admitted (256)"},
    {"stream-threads", "N", KIND_COUNT, IN(io_loop.stream_threads), 1, THREAD_POOL_MAX_THREADS,
     "that make snapshots (half the processors, up to 8)"},
    {"terrain-mib", "N", KIND_COUNT, IN(sim.terrain_mib), 1, 4095,
     "device memory for all terrains (512)"},
    {"shape-mib", "N", KIND_COUNT, IN(sim.shape_mib), 1, 4095,
     "device memory for tracks and for meshes in use (256)"},
    {"contacts-per-body", "N", KIND_COUNT, IN(sim.contacts_per_body), 4, SIM_MAX_CONTACTS_PER_BODY,
     "the most that the memory for contacts grows to, for each of --max-bodies (128)"},
    {"journal-kib", "N", KIND_COUNT, IN(journal_kib), 64, 262144,
     "of its latest events that a world keeps, for logic to resume from (4096)"},
    {"record-dir", "DIR", KIND_TEXT, IN(record_folder), 0, 0,
     "where the worlds that ask for it are recorded (none)"},
    {"state-dir", "DIR", KIND_TEXT, IN(state_folder), 0, 0,
     "where the write-ahead log and checkpoints are kept, and recovered from (none)"},
    {"checkpoint-interval", "SECONDS", KIND_COUNT, IN(checkpoint_seconds), 0, 86400,
     "between checkpoints, which keep the log short; 0 for no timer (30)"},
    {"drain", "SECONDS", KIND_COUNT, IN(io_loop.drain_seconds), 0, 604800,
     "for which SIGTERM waits while players remain (0)"},
    {"max-stall", "SECONDS", KIND_COUNT, IN(io_loop.max_stall_seconds), 0, 86400,
     "with no tick, after which it exits 1; 0 for never (90)"},
    {"agones", NULL, KIND_SWITCH, IN(agones), 0, 0,
     "report to the Agones sidecar at AGONES_SDK_HTTP_PORT"},
    {"log-format", "FORMAT", KIND_LOG_FORMAT, IN(logs_json), 0, 0, "text or json (text)"},
    {"vulkan-validation", NULL, KIND_SWITCH, IN(sim.validate), 0, 0,
     "run under Vulkan's validation layers, and abort on any report"},
    {"check", NULL, KIND_ACTION, IN(check), 0, 0,
     "check the device, the world file, keys and certificate, and exit"},
    {"probe", NULL, KIND_ACTION, IN(probe), 0, 0, "exit 0 if the daemon at --http is healthy"},
    {"replay", "FILE", KIND_TEXT, IN(replay_file), 0, 0,
     "run a recording, check its hashes and exit"},
    {"list-devices", NULL, KIND_ACTION, IN(list_devices), 0, 0, "list Vulkan devices and exit"},
    {"version", NULL, KIND_ACTION, IN(version), 0, 0, "print the version and exit"},
    {"help", NULL, KIND_ACTION, IN(help), 0, 0, "print this and exit"},
};

static bool set_number(const OptionDef *option, const char *text, void *member, Status *status) {
  char *end = NULL;
  double value = strtod(text, &end);
  bool whole = option->kind == KIND_COUNT;
  if (end == text || *end != '\0' || (whole && value != floor(value))) {
    return status_fail(status, STATUS_INVALID, "", "\"%s\" is not a %snumber", text,
                       whole ? "whole " : "");
  }
  if (!status_check_range(status, "", value, option->low, option->high)) {
    return false;
  }
  if (whole) {
    *(uint32_t *)member = (uint32_t)value;
  } else {
    *(double *)member = value;
  }
  return true;
}

static bool set_option(DaemonOptions *options, const OptionDef *option, const char *text,
                       Status *status) {
  void *member = (char *)options + option->offset;
  switch (option->kind) {
  case KIND_ACTION:
  case KIND_SWITCH:
    *(bool *)member = strcmp(text, "1") == 0 || strcasecmp(text, "true") == 0;
    return *(bool *)member || strcmp(text, "0") == 0 || strcasecmp(text, "false") == 0 ||
           status_fail(status, STATUS_INVALID, "", "\"%s\" is not 1, true, 0 or false", text);
  case KIND_TEXT:
    *(const char **)member = text;
    return true;
  case KIND_LISTEN:
    if (options->io_loop.listen_count == MAX_LISTENERS) {
      return status_fail(status, STATUS_INVALID, "", "the limit is %d addresses", MAX_LISTENERS);
    }
    options->io_loop.listen[options->io_loop.listen_count++] = text;
    return true;
  case KIND_GATHERER:
    options->sim.gatherer = strcmp(text, "raster") == 0 ? GATHERER_RASTER : GATHERER_COMPUTE;
    return options->sim.gatherer == GATHERER_RASTER || strcmp(text, "compute") == 0 ||
           status_fail(status, STATUS_INVALID, "", "\"%s\" is not compute or raster", text);
  case KIND_LOG_FORMAT:
    options->logs_json = strcmp(text, "json") == 0;
    return options->logs_json || strcmp(text, "text") == 0 ||
           status_fail(status, STATUS_INVALID, "", "\"%s\" is not text or json", text);
  default:
    return set_number(option, text, member, status);
  }
}

static bool read_flags(DaemonOptions *options, int argc, char **argv, bool *given, Status *status) {
  struct option flags[COUNT_OF(option_defs) + 1] = {0};
  for (size_t i = 0; i < COUNT_OF(option_defs); i++) {
    flags[i] =
        (struct option){option_defs[i].name, option_defs[i].value ? required_argument : no_argument,
                        NULL, FIRST_OPTION_CODE + (int)i};
  }
  for (int code = 0; (code = getopt_long(argc, argv, ":h", flags, NULL)) != -1;) {
    if (code == 'h') {
      options->help = true;
      continue;
    }
    if (code < FIRST_OPTION_CODE) {
      return status_fail(status, STATUS_INVALID, argv[optind - 1], "%s",
                         code == ':' ? "it needs a value" : "unknown option");
    }
    const OptionDef *option = &option_defs[code - FIRST_OPTION_CODE];
    given[option - option_defs] = true;
    if (!set_option(options, option, optarg ? optarg : "1", status)) {
      return status_nest(status, "--%s", option->name);
    }
  }
  for (int i = optind; i < argc; i++) {
    if (options->world_file != NULL) {
      return status_fail(status, STATUS_INVALID, argv[i], "only one world file can be given");
    }
    options->world_file = argv[i];
  }
  return options->replay_file == NULL || options->world_file == NULL ||
         status_fail(status, STATUS_INVALID, options->world_file,
                     "--replay takes no world file, since a recording has all that it needs");
}

// An environment variable cannot be repeated, so its addresses are separated by commas.
static bool set_listeners(DaemonOptions *options, const OptionDef *option, const char *text,
                          Status *status) {
  char *rest = options->listen_list;
  bool ok = (size_t)snprintf(rest, sizeof options->listen_list, "%s", text) <
                sizeof options->listen_list ||
            status_fail(status, STATUS_INVALID, "", "it is too long");
  for (char *item = NULL; ok && (item = strsep(&rest, ",")) != NULL;) {
    ok = set_option(options, option, item + strspn(item, " "), status);
  }
  return ok;
}

static bool read_variable(DaemonOptions *options, const OptionDef *option, Status *status) {
  char name[64];
  snprintf(name, sizeof name, "JOUNCE_%s", option->name);
  for (char *at = name; *at != '\0'; at++) {
    *at = (char)(*at == '-' ? '_' : toupper(*at));
  }
  const char *text = getenv(name);
  return text == NULL || text[0] == '\0' ||
         (option->kind == KIND_LISTEN ? set_listeners : set_option)(options, option, text,
                                                                    status) ||
         status_nest(status, "%s", name);
}

static bool find_sidecar(DaemonOptions *options, Status *status) {
  static const OptionDef port = {"AGONES_SDK_HTTP_PORT", .kind = KIND_COUNT, .low = 1,
                                 .high = 65535};
  const char *text = getenv(port.name);
  if (options->agones && text == NULL) {
    return status_fail(status, STATUS_INVALID, "--agones", "it needs %s, which Agones sets",
                       port.name);
  }
  return !options->agones || set_number(&port, text, &options->io_loop.agones_port, status) ||
         status_nest(status, "%s", port.name);
}

// A probe needs no keys, and must not fail because a key file is being replaced.
static bool read_keys(DaemonOptions *options, Status *status) {
  options->seats.keys = options->probe ? NULL : keyring_create(options->key_sources);
  return options->seats.keys == NULL || keyring_load(options->seats.keys, status);
}

bool options_parse(DaemonOptions *options, int argc, char **argv, Status *status) {
  *options = (DaemonOptions){.sim = sim_config_defaults(),
                             .io_loop.http = "127.0.0.1:7401",
                             .io_loop.max_handshakes = 256,
                             .io_loop.max_stall_seconds = 90,
                             .seats.grace_seconds = 30,
                             .max_connections = 4096,
                             .checkpoint_seconds = 30,
                             .journal_kib = DEFAULT_JOURNAL_KIB};
  bool given[COUNT_OF(option_defs)] = {false};
  if (!read_flags(options, argc, argv, given, status)) {
    return false;
  }
  given[0] = options->world_file != NULL;
  for (size_t i = 0; i < COUNT_OF(option_defs); i++) {
    if (!given[i] && option_defs[i].kind != KIND_ACTION &&
        !read_variable(options, &option_defs[i], status)) {
      return false;
    }
  }
  if (options->io_loop.listen_count == 0) {
    options->io_loop.listen[options->io_loop.listen_count++] = "127.0.0.1:7400";
  }
  options->sim.max_driven_bodies =
      options->max_connections < MAX_DRIVERS ? options->max_connections : MAX_DRIVERS;
  uint32_t substeps = sim_substeps(&options->sim);
  return (substeps <= MAX_SUBSTEPS ||
          status_fail(status, STATUS_INVALID, "--max-step",
                      "it cuts a tick into %u substeps, over the limit of %d", substeps,
                      MAX_SUBSTEPS)) &&
         find_sidecar(options, status) && read_keys(options, status);
}

void options_print_help(FILE *out) {
  fputs("usage: jounced [WORLD.yaml] [options]\n\n"
        "A headless physics server. With no world file it serves one empty world, \"default\".\n\n",
        out);
  for (size_t i = 0; i < COUNT_OF(option_defs); i++) {
    char flag[64];
    snprintf(flag, sizeof flag, "--%s %s", option_defs[i].name,
             option_defs[i].value ? option_defs[i].value : "");
    fprintf(out, "  %-31s%s\n", flag, option_defs[i].help);
  }
  fputs("\nEach setting is also an environment variable: --max-bodies is JOUNCE_MAX_BODIES.\n",
        out);
}
