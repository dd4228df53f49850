#include "tests/support/scene.h"

#include <stdlib.h>
#include <unistd.h>

bool scene_is_full_run(void) {
  const char *value = getenv("JOUNCE_TEST_FULL");
  return value != NULL && strcmp(value, "1") == 0;
}

const char *scene_data_path(const char *name) {
  const char *folder = getenv("JOUNCE_TEST_DATA");
  const char *path = scene_format("%s/%s", folder != NULL ? folder : "../shared/data", name);
  if (access(path, R_OK) != 0) {
    cr_skip_test("%s is absent", path);
  }
  return path;
}

static void run_at(void (*body)(void), Vec origin, SceneOptions options) {
  scene_server_start(options);
  scene_worlds_reset(origin);
  body();
  ASSERT(strstr(scene_log(), "cut a kernel's loop short") == NULL);
  scene_close();
}

void scene_run(void (*body)(void), ScenePlacement placement, SceneOptions options) {
  if (placement == SCENE_FAR_OUT) {
    run_at(body, vec(8000.37, 0, -8000.61), options);
  }
  if (placement == SCENE_AT_ORIGIN || scene_is_full_run()) {
    run_at(body, VEC_ZERO, options);
  }
}

void scene_close(void) {
  scene_server_stop();
  scene_free_all();
}
