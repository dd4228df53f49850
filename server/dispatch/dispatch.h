// Serves requests: checks the role and the log, runs the handler, and logs the change. Simulation
// thread only.
#ifndef JOUNCE_SERVER_DISPATCH_DISPATCH_H
#define JOUNCE_SERVER_DISPATCH_DISPATCH_H

#include "server/state/server_state.h"

// Gives a call one turn. PROGRESS_AGAIN means that the call needs another turn, after a tick if
// `steps_due` is set. Otherwise the reply is packed, and call->status tells whether the request was
// refused.
Progress server_serve_call(ServerState *server, Call *call);

// Runs all turns of a request at once and discards the reply. Use it only where no tick is waiting.
bool server_serve_request_now(ServerState *server, Session *session, Pb(Request) * request,
                              Status *status);

// Releases everything that a session holds.
void server_end_session(ServerState *server, Session *session);

#endif
