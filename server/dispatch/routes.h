// For each kind of request: what runs it, who may make it, and how it is logged.
#ifndef JOUNCE_SERVER_DISPATCH_ROUTES_H
#define JOUNCE_SERVER_DISPATCH_ROUTES_H

#include "server/requests/commands/command_type.h"
#include "server/requests/handlers.h"

// How a kind of request is written to the change log.
typedef enum LogMode {
  // The request only reads, or changes only state that ends with its connection.
  LOG_MODE_NONE = 1,
  // The request itself is the record, and recovery and replays run its handler again for the same
  // seat. So the handler must depend on nothing but the request, the seat and the worlds.
  LOG_MODE_REQUEST,
  // Running the handler again would not repeat the change, so the handler logs the outcome.
  LOG_MODE_OUTCOME,
} LogMode;

typedef struct Route {
  AccessRole access; // the least privileged role that may make the request
  LogMode log_mode;
  // A route has one of these two.
  Handler *handler;
  const CommandType *command;
} Route;

// The request must have a kind. Any thread may call this.
const Route *request_route(const Pb(Request) * request);

#endif
