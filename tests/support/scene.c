#include "tests/support/scene.h"

#include <criterion/hooks.h>
#include <criterion/internal/ordered-set.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static SceneTest *first_test;
static SceneTest **tests_end = &first_test;

static jmp_buf test_end;
static const char *skip_reason;

void scene_register(SceneTest *test) {
  *tests_end = test;
  tests_end = &test->next;
}

bool scene_is_full_run(void) {
  const char *value = getenv("JOUNCE_TEST_FULL");
  return value != NULL && strcmp(value, "1") == 0;
}

void scene_skip(const char *reason) {
  skip_reason = reason;
  longjmp(test_end, 1);
}

const char *scene_data_path(const char *name) {
  const char *folder = getenv("JOUNCE_TEST_DATA");
  const char *path = scene_format("%s/%s", folder != NULL ? folder : "../shared/data", name);
  if (access(path, R_OK) != 0) {
    scene_skip(scene_format("%s is absent", path));
  }
  return path;
}

static bool may_share_server(const SceneTest *one, const SceneTest *other) {
  const SceneOptions *a = &one->options;
  const SceneOptions *b = &other->options;
  return strcmp(one->suite, other->suite) == 0 && !a->fresh_server && !b->fresh_server &&
         a->raster == b->raster && a->tick_rate == b->tick_rate &&
         a->max_step_seconds == b->max_step_seconds && a->max_bodies == b->max_bodies &&
         a->max_worlds == b->max_worlds && a->terrain_mib == b->terrain_mib &&
         a->shape_mib == b->shape_mib && a->contacts_per_body == b->contacts_per_body;
}

static struct criterion_test *find_in_criterion(struct criterion_test_set *set,
                                                const SceneTest *test) {
  FOREACH_SET(struct criterion_suite_set * suite, set->suites) {
    if (suite->tests != NULL && strcmp(suite->suite.name, test->suite) == 0) {
      FOREACH_SET(struct criterion_test * found, suite->tests) {
        if (strcmp(found->name, test->name) == 0) {
          return found;
        }
      }
    }
  }
  return NULL;
}

static bool is_selected(struct criterion_test_set *set, const SceneTest *test) {
  const struct criterion_test *found = find_in_criterion(set, test);
  return found != NULL && !found->data->disabled;
}

// If all the tests that may share a server with `leader` are selected and follow it, disables them
// and renames `leader`. The new name is what tells the leader's process to run them.
static void merge_into(struct criterion_test_set *set, const SceneTest *leader) {
  int followers = 0;
  for (const SceneTest *test = first_test; test != NULL; test = test->next) {
    if (may_share_server(leader, test) && !is_selected(set, test)) {
      return;
    }
  }
  for (const SceneTest *test = leader->next; test != NULL; test = test->next) {
    if (may_share_server(leader, test)) {
      find_in_criterion(set, test)->data->disabled = true;
      followers++;
    }
  }
  if (followers > 0) {
    find_in_criterion(set, leader)->name = scene_format("%s_and_%d_more", leader->name, followers);
  }
}

// Criterion calls this in its own process, after applying --filter and before starting any test.
ReportHook(PRE_ALL)(struct criterion_test_set *set) {
  for (const SceneTest *test = first_test; test != NULL && !scene_is_full_run();
       test = test->next) {
    merge_into(set, test);
  }
}

static void run_at(const SceneTest *test, Vec origin) {
  scene_worlds_begin(origin);
  if (setjmp(test_end) == 0) {
    test->body();
    ASSERT(strstr(scene_log(), "cut a kernel's loop short") == NULL);
  }
  if (skip_reason != NULL) {
    cr_log_warn("%s is skipped: %s", test->name, skip_reason);
    skip_reason = NULL;
  }
  if (setjmp(test_end) == 0) {
    scene_worlds_end();
  }
  scene_server_forget();
  scene_free_all();
}

static void start_server(const SceneTest *test) {
  scene_close();
  if (setjmp(test_end) != 0) {
    cr_assert_fail("the server did not start");
  }
  scene_server_start(test->options);
}

static void run_one(const SceneTest *test, bool needs_server) {
  const Vec origins[] = {[SCENE_AT_ORIGIN] = {0, 0, 0}, [SCENE_FAR_OUT] = {8000.37, 0, -8000.61}};
  clock_t start = clock();
  scene_begin_assertions(test->name, &test_end);
  if (needs_server) {
    start_server(test);
  }
  run_at(test, origins[test->placement]);
  if (test->placement == SCENE_FAR_OUT && scene_is_full_run()) {
    if (test->options.fresh_server) {
      start_server(test);
    }
    run_at(test, origins[SCENE_AT_ORIGIN]);
  }
  cr_log_info("%s took %.2f s of CPU", test->name, (double)(clock() - start) / CLOCKS_PER_SEC);
}

void scene_run(const SceneTest *test) {
  run_one(test, true);
  if (strcmp(criterion_current_test->name, test->name) != 0) {
    for (const SceneTest *follower = test->next; follower != NULL; follower = follower->next) {
      if (may_share_server(test, follower)) {
        run_one(follower, false);
      }
    }
  }
}

void scene_close(void) {
  scene_server_stop();
  scene_free_all();
}
