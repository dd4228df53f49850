#include "server/state/server_state.h"

bool server_compute_build_id(ServerState *server, Status *status) {
  return server->build_id[0] != '\0' || record_hash_build(server->build_id, status);
}

ResultSettings server_result_settings(const ServerState *server) {
  return (ResultSettings){server->sim, server->build_id, &server->functions};
}
