#include "server/requests/commands/command_list.h"

#include <string.h>

struct DecodedCommand {
  DecodedCommand *next;
  const CommandType *type;
  const void *message;
  uint64_t decoded[]; // aligned as the arena aligns, which is enough for the simulation's types
};

void command_list_init(CommandList *list, ServerState *server, Call *call, World *world,
                       bool is_batch) {
  *list = (CommandList){.scope = {server, server->sim, world, call, &list->arena},
                        .shadow = {.call = call, .world = world, .is_batch = is_batch},
                        .arena.limit = SIZE_MAX,
                        .end = &list->first};
}

void command_list_deinit(CommandList *list) {
  shadow_deinit(&list->shadow);
  bytes_free(&list->results.bodies);
  bytes_free(&list->results.joints);
  bytes_free(&list->results.triggers);
  arena_deinit(&list->arena);
}

Progress command_list_add(CommandList *list, const CommandType *type, const void *message) {
  DecodedCommand *command = arena_allocate(&list->arena, sizeof *command + type->decoded_size);
  *command = (DecodedCommand){NULL, type, message};
  memset(command->decoded, 0, type->decoded_size);
  *list->end = command;
  list->end = &command->next;
  return type->validate(&list->scope, &list->shadow, message, command->decoded);
}

bool command_list_apply(CommandList *list) {
  for (const DecodedCommand *command = list->first; command != NULL; command = command->next) {
    command->type->apply(&list->scope, command->message, command->decoded, &list->results);
    if (list->results.has_lost_device) {
      return false;
    }
    list->applied_count++;
  }
  return true;
}

Progress command_serve(ServerState *server, Call *call, const CommandType *type) {
  World *world = world_by_id(server->sim, *request_world(call->request), &call->status);
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  CommandList list;
  command_list_init(&list, server, call, world, false);
  Progress progress = command_list_add(&list, type, request_content(call->request));
  if (progress == PROGRESS_DONE && !command_list_apply(&list)) {
    progress = PROGRESS_FAILED;
  }
  if (progress == PROGRESS_DONE && type->reply != NULL) {
    type->reply(&list.scope, &list.results);
  } else if (progress == PROGRESS_DONE) {
    call_reply_done(call);
  }
  command_list_deinit(&list);
  return progress;
}
