// The requests that cook meshes into shapes, and the jobs that those requests start.
#include <stdlib.h>

#include "server/changes/outbox.h"
#include "server/changes/presence.h"
#include "server/protocol/checks.h"
#include "server/requests/handlers.h"
#include "server/session/permissions.h"
#include "server/sim/assets/shape_content.h"
#include "server/state/shape_values.h"

enum { MAX_JOBS = 256, SESSION_MAX_JOBS = 16 };
// A compound counts against a player's `triangles` by the size of its content.
enum { CONTENT_BYTES_PER_TRIANGLE = 4 };

struct ShapeJob {
  CookJob cook;
  ShapeJob *next;
  Session *session; // NULL once the job is cancelled or its session has ended
  uint32_t number;
  uint32_t reported_percent;
  Bytes vertices;
  Bytes triangles;
  Bytes content;
};

// Returns the entry of the session's list that holds the mesh with this id. A NULL id finds a free
// entry.
static CookedMesh **find_session_mesh(Session *session, const char *id) {
  for (size_t i = 0; i < SESSION_MAX_SHAPES; i++) {
    const CookedMesh *mesh = session->shapes[i];
    if (id == NULL ? mesh == NULL : mesh != NULL && strcmp(mesh->asset->id, id) == 0) {
      return &session->shapes[i];
    }
  }
  return NULL;
}

static bool check_room(const ServerState *server, const Session *session, Status *status) {
  uint32_t all = 0;
  uint32_t own = 0;
  for (const ShapeJob *job = server->jobs; job != NULL; job = job->next) {
    all++;
    own += job->session == session;
  }
  return (all < MAX_JOBS && own < SESSION_MAX_JOBS) ||
         status_fail(status, STATUS_FULL, "",
                     "the limit is %d jobs at a time for a connection, and %d in all",
                     SESSION_MAX_JOBS, MAX_JOBS);
}

// A vertex and a triangle each take 12 bytes.
static Bytes *read_triples(Call *call, const Pb(Blob) * blob, const char *field, uint32_t max_count,
                           Bytes *spare) {
  const size_t item_size = 3 * sizeof(uint32_t);
  Bytes *bytes = call_read_blob(call, blob, field, spare);
  if (bytes == NULL) {
    return NULL;
  }
  if (bytes->size == 0 || bytes->size % item_size != 0) {
    status_fail(&call->status, STATUS_INVALID, field, "%zu bytes are not one or more of %zu each",
                bytes->size, item_size);
    return NULL;
  }
  if (bytes->size / item_size > max_count) {
    status_fail(&call->status, STATUS_TOO_LARGE, field, "%zu are over the limit of %u",
                bytes->size / item_size, max_count);
    return NULL;
  }
  return bytes;
}

// What a job is made from. The spares take the data that is inline in the request.
typedef struct JobInput {
  CookDesc desc;
  Bytes *vertices;
  Bytes *triangles;
  Bytes spare_vertices;
  Bytes spare_triangles;
  Bytes content;
  // What counts against a player's `triangles`, if not the mesh's own.
  uint32_t weight;
} JobInput;

static bool read_offset(const Pb(Vec3) * offset, JobInput *input, Status *status) {
  return read_point(offset, "offset", -MESH_MAX_COORDINATE, MESH_MAX_COORDINATE,
                    &input->desc.offset, status);
}

static bool read_mesh(Call *call, const Pb(Blob) * vertices, const Pb(Blob) * triangles,
                      const Pb(Vec3) * offset, JobInput *input) {
  if (!read_offset(offset, input, &call->status)) {
    return false;
  }
  input->vertices =
      read_triples(call, vertices, "vertices", MESH_MAX_VERTICES, &input->spare_vertices);
  input->triangles =
      input->vertices != NULL
          ? read_triples(call, triangles, "triangles", MESH_MAX_TRIANGLES, &input->spare_triangles)
          : NULL;
  return input->triangles != NULL && (input->triangles != input->vertices ||
                                      status_fail(&call->status, STATUS_INVALID, "triangles",
                                                  "they name the vertices' upload"));
}

static Progress submit_job(ServerState *server, Call *call, JobInput *input) {
  Bytes *vertices = input->vertices != NULL ? input->vertices : &input->spare_vertices;
  Bytes *triangles = input->triangles != NULL ? input->triangles : &input->spare_triangles;
  CookDesc desc = input->desc;
  desc.mesh = mesh_of_bytes(vertices, triangles);
  desc.content = input->content.data;
  desc.content_size = input->content.size;
  Mesh counted = desc.mesh;
  counted.triangle_count += input->weight;
  if (!check_room(server, call->session, &call->status) || !permission_check_mesh(call, &counted)) {
    return PROGRESS_FAILED;
  }
  if (call->session->grant.access == ACCESS_PLAYER) {
    presence_log_seat(server, call->session->seat); // its count of meshes has changed
  }

  // The job takes the bytes, which count as uploads until it ends.
  ShapeJob *job = memory_zeroed(1, sizeof *job);
  *job = (ShapeJob){.cook.desc = desc,
                    .next = server->jobs,
                    .session = call->session,
                    .number = ++call->session->last_job,
                    .vertices = *vertices,
                    .triangles = *triangles,
                    .content = input->content};
  server->upload_bytes +=
      input->spare_vertices.size + input->spare_triangles.size + input->content.size;
  *vertices = *triangles = input->content = (Bytes){0};
  server->jobs = job;
  shape_cooker_submit(&server->cooker, &job->cook);

  Pb(JobStarted) started = PB(JOB_STARTED__INIT);
  started.job = job->number;
  SERVER_MESSAGE(message, JOB_STARTED, job_started, &started);
  return call_reply(call, &message);
}

// Frees the input, whether or not it is valid.
static Progress start_job(ServerState *server, Call *call, JobInput *input, bool is_valid) {
  Progress progress = is_valid ? submit_job(server, call, input) : PROGRESS_FAILED;
  bytes_free(&input->spare_vertices);
  bytes_free(&input->spare_triangles);
  bytes_free(&input->content);
  return progress;
}

Progress handle_voxelize(ServerState *server, Call *call) {
  const Pb(Voxelize) *request = call->request->voxelize;
  JobInput input = {
      .desc = {.resolution = request->resolution, .particle_budget = request->particles}};
  return start_job(
      server, call, &input,
      cook_desc_check(&input.desc, &call->status) &&
          read_mesh(call, request->vertices, request->triangles, request->offset, &input));
}

// It uses up the upload, since the content has a copy.
static bool read_materials(ServerState *server, Call *call, JobInput *input) {
  const Pb(CreateLevel) *request = call->request->create_level;
  if (request->triangle_materials == NULL && request->n_materials == 0) {
    return true;
  }
  Bytes spare = {0};
  Bytes *bytes = call_read_blob(call, request->triangle_materials, "triangle_materials", &spare);
  if (bytes == NULL) {
    return false;
  }
  if (bytes == input->vertices || bytes == input->triangles) {
    return status_fail(&call->status, STATUS_INVALID, "triangle_materials",
                       "they name the mesh's upload");
  }
  level_content_pack(bytes, request->materials, request->n_materials, &input->content);
  server->upload_bytes -= bytes != &spare ? bytes->size : 0;
  bytes_free(bytes);
  return true;
}

Progress handle_create_level(ServerState *server, Call *call) {
  const Pb(CreateLevel) *request = call->request->create_level;
  JobInput input = {0};
  return start_job(
      server, call, &input,
      read_mesh(call, request->vertices, request->triangles, request->offset, &input) &&
          read_materials(server, call, &input));
}

Progress handle_create_convex_hull(ServerState *server, Call *call) {
  const Pb(CreateConvexHull) *request = call->request->create_convex_hull;
  JobInput input = {0};
  hull_content_pack(request->max_vertices, &input.content);
  if (read_offset(request->offset, &input, &call->status)) {
    input.vertices = read_triples(call, request->points, "points", CONVEX_HULL_MAX_POINTS,
                                  &input.spare_vertices);
  }
  return start_job(server, call, &input, input.vertices != NULL);
}

Progress handle_create_compound(ServerState *server, Call *call) {
  const Pb(CreateCompound) *request = call->request->create_compound;
  JobInput input = {0};
  bool is_valid = compound_content_pack(&server->cooker, request->children, request->n_children,
                                        &input.content, &call->status);
  input.weight = (uint32_t)(input.content.size / CONTENT_BYTES_PER_TRIANGLE);
  return start_job(server, call, &input, is_valid);
}

static void post_update(ServerState *server, const ShapeJob *job, Pb(JobUpdate) * update) {
  update->job = job->number;
  update->percent = job->reported_percent;
  ThreadMessage *push = memory_zeroed(1, sizeof *push);
  push->kind = THREAD_MESSAGE_PUSH;
  push->session = job->session;
  SERVER_MESSAGE(message, JOB_UPDATE, job_update, update);
  server_message_pack(&message, &push->packed);
  server_post_message(server, push);
}

static void post_failure(ServerState *server, const ShapeJob *job, const Status *failure) {
  Bytes text = {0};
  Pb(Error) error = write_error(failure, &text);
  Pb(JobUpdate) update = PB(JOB_UPDATE__INIT);
  update.outcome_case = PB(JOB_UPDATE__OUTCOME_ERROR);
  update.error = &error;
  post_update(server, job, &update);
  bytes_free(&text);
}

static void post_shape(ServerState *server, const ShapeJob *job, const CookedMesh *mesh) {
  ShapeReport *report = write_shape_info(shape_def_of_mesh(mesh));
  Pb(JobUpdate) update = PB(JOB_UPDATE__INIT);
  update.outcome_case = PB(JOB_UPDATE__OUTCOME_SHAPE);
  update.shape = &report->info;
  post_update(server, job, &update);
  free(report);
}

// Hands a finished job's mesh to its session. Returns whether the session keeps the job's
// reference.
static bool deliver_mesh(ServerState *server, ShapeJob *job) {
  CookedMesh *mesh = job->cook.mesh;
  if (mesh == NULL) {
    post_failure(server, job, &job->cook.status);
    return false;
  }
  bool held = find_session_mesh(job->session, mesh->asset->id) != NULL;
  CookedMesh **vacant = find_session_mesh(job->session, NULL);
  if (!held && vacant == NULL) {
    status_fail(&job->cook.status, STATUS_FULL, "",
                "a connection holds at most %d shapes; release some", SESSION_MAX_SHAPES);
    post_failure(server, job, &job->cook.status);
    return false;
  }
  if (!held) {
    *vacant = mesh;
  }
  job->reported_percent = 100;
  post_shape(server, job, mesh);
  return !held;
}

static void finish_job(ServerState *server, ShapeJob *job) {
  bool kept = job->session != NULL && deliver_mesh(server, job);
  if (!kept && job->cook.mesh != NULL) {
    shape_cooker_release(job->cook.mesh);
  }
  server->upload_bytes -= job->vertices.size + job->triangles.size + job->content.size;
  bytes_free(&job->vertices);
  bytes_free(&job->triangles);
  bytes_free(&job->content);
  free(job);
}

void server_poll_jobs(ServerState *server) {
  for (ShapeJob **link = &server->jobs; *link != NULL;) {
    ShapeJob *job = *link;
    uint32_t percent = atomic_load(&job->cook.progress.percent);
    if (atomic_load(&job->cook.done)) {
      *link = job->next;
      finish_job(server, job);
      continue;
    }
    if (job->session != NULL && percent > job->reported_percent) {
      job->reported_percent = percent;
      post_update(server, job, &(Pb(JobUpdate))PB(JOB_UPDATE__INIT));
    }
    link = &job->next;
  }
}

static void abandon_job(ShapeJob *job) {
  job->session = NULL;
  atomic_store(&job->cook.progress.cancelled, true);
}

Progress handle_cancel_job(ServerState *server, Call *call) {
  uint32_t number = call->request->cancel_job->job;
  for (ShapeJob *job = server->jobs; job != NULL; job = job->next) {
    if (job->session == call->session && job->number == number) {
      Status cancelled;
      status_fail(&cancelled, STATUS_CANCELLED, "", "the job was cancelled");
      post_failure(server, job, &cancelled);
      abandon_job(job);
      return call_reply_done(call);
    }
  }
  status_fail(&call->status, STATUS_NOT_FOUND, "job", "job %u is not running", number);
  return PROGRESS_FAILED;
}

Progress handle_describe_shape(ServerState *server, Call *call) {
  ShapeDef shape_def;
  if (!call_read_shape(server, call, call->request->describe_shape->shape, &shape_def)) {
    return PROGRESS_FAILED;
  }
  ShapeReport *report = write_shape_info(shape_def);
  SERVER_MESSAGE(message, SHAPE, shape, &report->info);
  call_reply(call, &message);
  free(report);
  return PROGRESS_DONE;
}

Progress handle_release_shape(ServerState *server, Call *call) {
  (void)server;
  CookedMesh **entry = find_session_mesh(call->session, call->request->release_shape->shape);
  if (entry == NULL) {
    status_fail(&call->status, STATUS_NOT_FOUND, "shape", "this connection holds no such shape");
    return PROGRESS_FAILED;
  }
  shape_cooker_release(*entry);
  *entry = NULL;
  return call_reply_done(call);
}

void session_drop_shapes(ServerState *server, Session *session) {
  for (ShapeJob *job = server->jobs; job != NULL; job = job->next) {
    if (job->session == session) {
      abandon_job(job);
    }
  }
  for (size_t i = 0; i < SESSION_MAX_SHAPES; i++) {
    if (session->shapes[i] != NULL) {
      shape_cooker_release(session->shapes[i]);
      session->shapes[i] = NULL;
    }
  }
}
