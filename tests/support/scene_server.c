#include "tests/support/scene_server.h"

#include <sched.h>
#include <stdlib.h>

#include "platform/log.h"
#include "server/changes/change_log.h"
#include "server/changes/outbox.h"
#include "server/dispatch/dispatch.h"
#include "server/dispatch/due_batches.h"
#include "server/import/mesh_file.h"
#include "server/loop/sim_loop.h"
#include "server/requests/handlers.h"
#include "server/sim/lifecycle.h"
#include "server/sim/tick/tick.h"
#include "server/worldfile/yaml_message.h"
#include "tests/support/scene_assert.h"
#include "tests/support/scene_memory.h"

typedef struct SceneEventLink {
  struct SceneEventLink *next;
  const Pb(Event) * event;
} SceneEventLink;

typedef struct SceneServer {
  SimLoop sim_loop; // its thread is never started
  Session session;
  Arena messages; // holds every message that the test is given
  const Pb(JobUpdate) * job_outcome;
  SceneEventLink *events; // oldest first
  SceneEventLink **events_end;
} SceneServer;

static SceneServer *running;
static Bytes logged;

static void require_ok(bool ok, const Status *status) {
  if (!ok) {
    scene_fail(SCENE_ASSERTION("the server"), "failed: %s: %s", status->field, status->message);
  }
}

static bool is_validating(void) { return getenv("JOUNCE_VULKAN_VALIDATION") != NULL; }

// Some tests cause errors on purpose, so they are printed only where one may end the process.
static void keep_log_entry(Bytes *line, const char *time, const char *level, const char *message) {
  bytes_print(&logged, "%s\n", message);
  if (strcmp(level, "error") == 0 && is_validating()) {
    bytes_print(line, "%s %s: %s\n", time, level, message);
  }
}

const char *scene_log(void) {
  return scene_format("%.*s", (int)logged.size, logged.size > 0 ? (char *)logged.data : "");
}

static void ignore_wake(void *user) { (void)user; }

static uint32_t given_or(uint32_t value, uint32_t fallback) {
  return value != 0 ? value : fallback;
}

// The default sizes are those of the end-to-end tests, so that both find the same kernels in the
// driver's cache.
static SimConfig config_of(SceneOptions options) {
  SimConfig config = sim_config_defaults();
  config.validate = is_validating();
  config.gatherer = options.raster ? GATHERER_RASTER : GATHERER_COMPUTE;
  config.tick_rate = given_or(options.tick_rate, config.tick_rate);
  if (options.max_step_seconds != 0) {
    config.max_step_seconds = options.max_step_seconds;
  }
  config.max_bodies = given_or(options.max_bodies, 4096);
  config.max_joints = config.max_bodies;
  config.max_worlds = given_or(options.max_worlds, 64);
  config.terrain_mib = given_or(options.terrain_mib, 64);
  config.shape_mib = given_or(options.shape_mib, config.shape_mib);
  config.contacts_per_body = given_or(options.contacts_per_body, config.contacts_per_body);
  return config;
}

void scene_server_start(SceneOptions options) {
  // Creating every pipeline would take longer than most tests do.
  setenv("JOUNCE_TEST_LAZY_PIPELINES", "1", 0);
  log_set_writer(keep_log_entry);
  Status status;
  SimConfig config = config_of(options);
  Sim *sim = sim_create(&config, &status);
  require_ok(sim != NULL, &status);
  SceneServer *started = memory_zeroed(1, sizeof *started);
  require_ok(sim_loop_init(&started->sim_loop, sim, 1, &status), &status);
  started->sim_loop.server.wake = ignore_wake;
  input_buffer_init(&started->session.input_buffer);
  running = started;
  scene_server_forget();
}

void scene_server_forget(void) {
  arena_deinit(&running->messages);
  running->messages = (Arena){.limit = SIZE_MAX};
  running->events = NULL;
  running->events_end = &running->events;
  bytes_free(&logged);
}

static void *unpack(const ProtobufCMessageDescriptor *descriptor, const uint8_t *data,
                    size_t size) {
  ProtobufCAllocator allocator = arena_allocator(&running->messages);
  ProtobufCMessage *message = protobuf_c_message_unpack(descriptor, &allocator, size, data);
  ASSERT(message != NULL);
  return message;
}

static Pb(ServerMessage) * unpack_server_message(const Bytes *packed) {
  return unpack(&jounce__v1__server_message__descriptor, packed->data, packed->size);
}

static void keep_events(const JournalSlice *slice) {
  const Pb(Events) *events = unpack(&jounce__v1__events__descriptor, slice->data, slice->size);
  for (size_t i = 0; i < events->n_events; i++) {
    SceneEventLink *link = SCENE_NEW(SceneEventLink, 1);
    link->event = events->events[i];
    *running->events_end = link;
    running->events_end = &link->next;
  }
}

// Takes what the I/O thread would send to the client unasked.
static void drain_outbox(void) {
  ServerState *server = &running->sim_loop.server;
  server_flush_messages(server);
  Queue posted = mailbox_take(&server->outbox, 0);
  for (ThreadMessage *item = NULL; (item = queue_pop(&posted)) != NULL;) {
    if (item->kind == THREAD_MESSAGE_EVENTS) {
      keep_events(&item->events);
    } else if (item->kind == THREAD_MESSAGE_PUSH) {
      const Pb(ServerMessage) *message = unpack_server_message(&item->packed);
      if (message->kind_case == PB(SERVER_MESSAGE__KIND_JOB_UPDATE) &&
          message->job_update->outcome_case != PB(JOB_UPDATE__OUTCOME__NOT_SET)) {
        running->job_outcome = message->job_update;
      }
    }
    thread_message_destroy(item);
  }
}

void scene_server_stop(void) {
  if (running == NULL) {
    return;
  }
  ServerState *server = &running->sim_loop.server;
  Sim *sim = server->sim;
  server_end_session(server, &running->session);
  drain_outbox();
  sim_loop_deinit(&running->sim_loop);
  sim_destroy(sim);
  input_buffer_deinit(&running->session.input_buffer);
  scene_server_forget();
  free(running);
  running = NULL;
}

// The simulation loop's tick, less what serves players, subscribers and disks.
static void tick_due_worlds(ServerState *server) {
  Frame *frame = NULL;
  Status status;
  server->steps_due = false;
  change_log_begin_tick(server);
  require_ok(sim_tick(server->sim, &frame, &status), &status);
  ASSERT(frame == NULL);
  change_log_end_tick(server);
  due_batches_run(server);
}

// Packing and decoding gives the request the validation that a client's gets.
static Call *call_of(Pb(Request) request) {
  request.id = 1;
  Bytes packed = {0};
  size_t size = jounce__v1__request__get_packed_size(&request);
  jounce__v1__request__pack(&request, bytes_extend(&packed, size));
  Status status;
  Call *call = call_decode(&running->session, packed.data, size, true, &status);
  bytes_free(&packed);
  require_ok(call != NULL, &status);
  return call;
}

Pb(ServerMessage) * *scene_server_serve(const Pb(Request) * requests, int count) {
  ServerState *server = &running->sim_loop.server;
  Pb(ServerMessage) **replies = SCENE_NEW(Pb(ServerMessage) *, count);
  Call **calls = SCENE_NEW(Call *, count);
  for (int i = 0; i < count; i++) {
    calls[i] = call_of(requests[i]);
  }
  for (int unanswered = count; unanswered > 0;) {
    for (int i = 0; i < count; i++) {
      if (calls[i] != NULL && server_serve_call(server, calls[i]) != PROGRESS_AGAIN) {
        replies[i] = unpack_server_message(&calls[i]->thread_message.packed);
        call_destroy(calls[i]);
        calls[i] = NULL;
        unanswered--;
      }
    }
    if (server->steps_due) {
      tick_due_worlds(server);
    } else if (unanswered > 0) {
      sched_yield(); // the server may be baking a track on a thread
    }
  }
  drain_outbox();
  return replies;
}

const Pb(JobUpdate) * scene_server_finish_job(void) {
  while (running->job_outcome == NULL) {
    // The shape cooker's thread ends this wait when it finishes a job.
    mailbox_take(&running->sim_loop.inbox, UINT64_MAX);
    server_poll_jobs(&running->sim_loop.server);
    drain_outbox();
  }
  const Pb(JobUpdate) *outcome = running->job_outcome;
  running->job_outcome = NULL;
  return outcome;
}

const Pb(Event) * scene_server_take_event(uint32_t world_id) {
  for (SceneEventLink **link = &running->events; *link != NULL; link = &(*link)->next) {
    const Pb(Event) *event = (*link)->event;
    if (event->world == world_id) {
      *link = (*link)->next;
      running->events_end = *link == NULL ? link : running->events_end;
      return event;
    }
  }
  return NULL;
}

ProtobufCMessage *scene_server_parse(const ProtobufCMessageDescriptor *descriptor,
                                     const char *yaml) {
  Bytes text = {0};
  bytes_print(&text, "{%s}", yaml);
  YamlFile file;
  Status status;
  const ProtobufCMessage *message = yaml_file_read(&file, &text, descriptor, &status);
  ProtobufCMessage *copy = NULL;
  if (message != NULL) {
    uint8_t *packed = SCENE_NEW(uint8_t, protobuf_c_message_get_packed_size(message));
    copy = unpack(descriptor, packed, protobuf_c_message_pack(message, packed));
  }
  yaml_file_deinit(&file);
  bytes_free(&text);
  if (copy == NULL) {
    scene_fail(SCENE_ASSERTION(yaml), "cannot be read: %s: %s", status.field, status.message);
  }
  return copy;
}

static ProtobufCBinaryData keep_bytes(Bytes *bytes) {
  ProtobufCBinaryData kept = {bytes->size, SCENE_NEW(uint8_t, bytes->size)};
  if (bytes->size > 0) {
    memcpy(kept.data, bytes->data, bytes->size);
  }
  bytes_free(bytes);
  return kept;
}

void scene_server_read_mesh(const char *path, ProtobufCBinaryData *vertices,
                            ProtobufCBinaryData *triangles) {
  Bytes read_vertices = {0};
  Bytes read_triangles = {0};
  Status status;
  bool ok = mesh_file_read(path, 1, &read_vertices, &read_triangles, NULL, &status);
  *vertices = keep_bytes(&read_vertices);
  *triangles = keep_bytes(&read_triangles);
  require_ok(ok, &status);
}
