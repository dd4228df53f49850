// A command is a request that may also be part of a batch. It has two steps, so that a batch can
// validate all of its commands before it applies any.
#ifndef JOUNCE_SERVER_REQUESTS_COMMANDS_COMMAND_TYPE_H
#define JOUNCE_SERVER_REQUESTS_COMMANDS_COMMAND_TYPE_H

#include "server/requests/commands/shadow.h"
#include "server/state/server_state.h"

// What a command runs in. A refusal goes in the call's status.
typedef struct CommandScope {
  ServerState *server;
  Sim *sim;
  World *world;
  Call *call;
  Arena *arena; // for what a decoded command points to; it lasts until all are applied
} CommandScope;

// What the commands that have been applied so far have created.
typedef struct CommandResults {
  Bytes bodies; // a uint64 each
  Bytes joints; // a uint32 each, as for `triggers`
  Bytes triggers;
  bool has_lost_device; // the call's status says how, and no further command is applied
} CommandResults;

// Turns the number of a body that the batch has spawned into its id. Any other value is returned as
// it is.
static inline uint64_t command_body_id(const CommandResults *results, uint64_t id) {
  return is_spawn_number(id) ? ((const uint64_t *)results->bodies.data)[id - 1] : id;
}

typedef struct CommandType {
  size_t decoded_size;
  // Checks the message against the world and the shadow, adds its effects to the shadow, and fills
  // in `decoded`, which starts zeroed. It does not change the world. PROGRESS_AGAIN means that a
  // mesh is still on its way to the device.
  Progress (*validate)(const CommandScope *scope, Shadow *shadow, const void *message,
                       void *decoded);
  // Carries out a validated command, and cannot refuse it. Earlier commands may have been applied
  // since the validation, so `decoded` must hold nothing that they could change.
  void (*apply)(const CommandScope *scope, const void *message, const void *decoded,
                CommandResults *results);
  // Packs the reply to a command that is a request of its own. If NULL, the reply is `done`.
  void (*reply)(const CommandScope *scope, const CommandResults *results);
} CommandType;

// Turns the outcome of a command's checks into the result of `validate`.
static inline Progress command_validated(bool is_valid) {
  return is_valid ? PROGRESS_DONE : PROGRESS_FAILED;
}

#endif
