// The Batch request.
#ifndef JOUNCE_SERVER_REQUESTS_BATCH_H
#define JOUNCE_SERVER_REQUESTS_BATCH_H

#include "server/requests/handlers.h"

// `run` runs the handler of one command.
Progress batch_serve(ServerState *server, Call *call, Handler *run);

#endif
