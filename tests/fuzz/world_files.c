// YAML, the files that it names, and the requests that it turns into.
#include "server/worldfile/world_file.h"
#include "tests/fuzz/theatre.h"

void fuzz_world_files(const uint8_t *data, size_t size) {
  Theatre *theatre = theatre_create();
  const char *path = surroundings_file(data, size);
  Status status;
  if (world_file_load(&theatre->sim_loop.server, path, &status)) {
    theatre_tick(theatre, 2);
  } else {
    require(status.code != STATUS_OK && strncmp(status.message, path, strlen(path)) == 0);
  }
  theatre_destroy(theatre);
}
