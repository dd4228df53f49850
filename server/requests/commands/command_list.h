// Validates commands one by one, and then applies them all. A list lasts for one turn of its call,
// and its memory is proportional to the size of the request.
#ifndef JOUNCE_SERVER_REQUESTS_COMMANDS_COMMAND_LIST_H
#define JOUNCE_SERVER_REQUESTS_COMMANDS_COMMAND_LIST_H

#include "server/requests/commands/command_type.h"

typedef struct DecodedCommand DecodedCommand;

// It must not be moved once it is initialized.
typedef struct CommandList {
  CommandScope scope;
  Shadow shadow;
  CommandResults results;
  Arena arena;
  DecodedCommand *first;
  DecodedCommand **end;
  size_t applied_count;
} CommandList;

void command_list_init(CommandList *list, ServerState *server, Call *call, World *world,
                       bool is_batch);
void command_list_deinit(CommandList *list);

// Validates a command and appends it. After any result but PROGRESS_DONE, the list may only be
// freed.
Progress command_list_add(CommandList *list, const CommandType *type, const void *message);
// Fails only if the device is lost, in the command whose index is then `applied_count`.
bool command_list_apply(CommandList *list);

// Gives one turn to a call whose request is a single command of this type.
Progress command_serve(ServerState *server, Call *call, const CommandType *type);

#endif
