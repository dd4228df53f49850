// YAML, the files that it names, and the requests that it turns into.
#include "server/worldfile/world_file.h"
#include "tests/fuzz/embedded_server.h"

void fuzz_world_files(const uint8_t *data, size_t size) {
  EmbeddedServer *embedded = embedded_server_create();
  const char *path = environment_file(data, size);
  Status status;
  if (world_file_load(&embedded->sim_loop.server, path, &status)) {
    embedded_server_tick(embedded, 2);
  } else {
    require(status.code != STATUS_OK && strncmp(status.message, path, strlen(path)) == 0);
  }
  embedded_server_destroy(embedded);
}
