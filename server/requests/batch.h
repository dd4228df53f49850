// The Batch request. All of its commands are validated before any is applied.
#ifndef JOUNCE_SERVER_REQUESTS_BATCH_H
#define JOUNCE_SERVER_REQUESTS_BATCH_H

#include "server/requests/commands/command_type.h"

// Returns the type of a kind of Command. Each kind has the field number that it has in Request.
typedef const CommandType *CommandFinder(uint32_t kind);

Progress batch_serve(ServerState *server, Call *call, CommandFinder *find);

#endif
