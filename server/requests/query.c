// Requests that cast rays and spheres, and look for ground and overlaps.
#include <stdlib.h>

#include "server/protocol/checks.h"
#include "server/requests/handlers.h"
#include "server/sim/body.h"
#include "server/sim/queries/query.h"
#include "server/state/shape_values.h"

// A protobuf-c output buffer that copies the parts of a reply with query_copy.
typedef struct QueryReplyBuffer {
  ProtobufCBuffer base;
  Sim *sim;
  Bytes *to;
} QueryReplyBuffer;

static void pack_part(ProtobufCBuffer *buffer, size_t size, const uint8_t *data) {
  const QueryReplyBuffer *packer = (const QueryReplyBuffer *)buffer;
  query_copy(packer->sim, bytes_extend(packer->to, size), data, size);
}

// The reply reuses the memory of the request's rows. That consumes an upload, and saves this thread
// from both freeing megabytes and faulting in new pages.
static Progress reply_reusing_rows(ServerState *server, Call *call, Bytes *rows, const Bytes *spare,
                                   Pb(ServerMessage) * reply) {
  server->upload_bytes -= rows != spare ? rows->size : 0;
  call->thread_message.packed = (Bytes){.data = rows->data, .capacity = rows->capacity};
  *rows = (Bytes){0};
  reply->request_id = call->request->id;
  QueryReplyBuffer packer = {{pack_part}, server->sim, &call->thread_message.packed};
  jounce__v1__server_message__pack_to_buffer(reply, &packer.base);
  return PROGRESS_DONE;
}

static bool check_count(size_t count, uint32_t max_count, const char *field, Status *status) {
  return count <= max_count ||
         status_fail(status, STATUS_TOO_LARGE, field, "%zu are over the limit of %u a request",
                     count, max_count);
}

static Bytes *read_rows(Call *call, const Pb(Blob) * blob, const char *field, size_t row_size,
                        Bytes *spare, uint32_t *count) {
  Bytes *rows = call_read_blob(call, blob, field, spare);
  if (rows == NULL) {
    return NULL;
  }
  if (rows->size % row_size != 0) {
    status_fail(&call->status, STATUS_INVALID, field, "%zu bytes are not whole rows of %zu",
                rows->size, row_size);
    return NULL;
  }
  *count = (uint32_t)(rows->size / row_size);
  return check_count(*count, QUERY_MAX_RAYS, field, &call->status) ? rows : NULL;
}

static const World *find_query_world(ServerState *server, uint32_t world, uint32_t layers,
                                     Status *status) {
  return status_check_range(status, "layers", layers, 0, UINT16_MAX)
             ? world_by_id(server->sim, world, status)
             : NULL;
}

static bool check_radius(const World *world, const CastDef *def, Status *status) {
  double cell_size =
      def->hits_terrain && world->terrain != NULL ? world->terrain->map.cell_size : INFINITY;
  if (def->swept != NULL) {
    double limit = fmin(QUERY_MAX_RADIUS, QUERY_MAX_RADIUS_CELLS * cell_size);
    return def->radius <= (float)limit ||
           status_fail(status, STATUS_INVALID, "shape",
                       "it reaches %g m from its middle, over the limit of %g here",
                       (double)def->radius, limit);
  }
  return status_check_float(status, "radius", def->radius, 0, QUERY_MAX_RADIUS) &&
         (def->radius <= (float)(QUERY_MAX_RADIUS_CELLS * cell_size) ||
          status_fail(status, STATUS_INVALID, "radius",
                      "%g is over the limit of %d of the terrain's cells, which are %g m wide",
                      (double)def->radius, QUERY_MAX_RADIUS_CELLS, cell_size));
}

// A sphere is left to the kernels for spheres.
static bool read_swept_shape(ServerState *server, Call *call, CastDef *def, QueryVolume *swept) {
  const Pb(Cast) *request = call->request->cast;
  if (request->shape == NULL) {
    return request->orientation == NULL ||
           status_fail(&call->status, STATUS_INVALID, "orientation", "it needs `shape`");
  }
  ShapeDef shape_def;
  Motion pose;
  if (request->radius != 0) {
    return status_fail(&call->status, STATUS_INVALID, "radius",
                       "it cannot go together with `shape`");
  }
  if (!call_read_volume_shape(server, call, request->shape, "a swept shape", &shape_def) ||
      !read_motion(NULL, request->orientation, NULL, NULL, &pose, &call->status) ||
      !call_load_and_keep_mesh(server, call, shape_def)) {
    return false;
  }
  *swept = shape_def_to_volume(shape_def, &pose);
  def->radius = v3_length(v3_sub(swept->extent, v3_all(swept->radius))) + swept->radius;
  def->swept = shape_has(shape_def.shape_type, TRAIT_ISOTROPIC) ? NULL : swept;
  return true;
}

// Fills `parts` with a BodyPart for each hit of the last cast, unless none has met one.
static void list_parts(Sim *sim, const World *world, const uint32_t *hits, uint32_t count,
                       Bytes *parts) {
  const uint32_t *words = query_cast_parts(sim);
  uint32_t first = 0;
  while (words != NULL && first < count && words[first] == 0) {
    first++;
  }
  for (size_t i = 0; words != NULL && first < count && i < count; i++) {
    BodyPart part = body_part_of(world, id_index(hits[(i + 1) * HIT_WORDS - 2]), words[i]);
    bytes_append(parts, &part, sizeof part);
  }
}

Progress handle_cast(ServerState *server, Call *call) {
  const Pb(Cast) *request = call->request->cast;
  Status *status = &call->status;
  const World *world = find_query_world(server, request->world, request->layers, status);
  CastDef def = {request->radius, request->layers, .hits_terrain = request->terrain};
  QueryVolume swept;
  uint32_t count = 0;
  Bytes spare = {0};
  Bytes *rays =
      world != NULL && read_swept_shape(server, call, &def, &swept) &&
              check_radius(world, &def, status)
          ? read_rows(call, request->rays, "rays", sizeof(uint32_t[RAY_WORDS]), &spare, &count)
          : NULL;
  const void *found =
      rays != NULL ? query_cast(server->sim, world, &def, rays->data, count, status) : NULL;
  if (found == NULL) {
    bytes_free(&spare);
    return PROGRESS_FAILED;
  }
  Pb(Hits) hits = PB(HITS__INIT);
  hits.has_tick = hits.has_hits = true;
  hits.tick = world->tick;
  hits.hits = (ProtobufCBinaryData){count * sizeof(uint32_t[HIT_WORDS]), (uint8_t *)found};
  Bytes parts = {0};
  list_parts(server->sim, world, found, count, &parts);
  hits.has_parts = parts.size > 0;
  hits.parts = (ProtobufCBinaryData){parts.size, parts.data};
  SERVER_MESSAGE(reply, HITS, hits, &hits);
  Progress progress = reply_reusing_rows(server, call, rays, &spare, &reply);
  bytes_free(&parts);
  return progress;
}

Progress handle_find_ground(ServerState *server, Call *call) {
  const Pb(FindGround) *request = call->request->find_ground;
  Status *status = &call->status;
  const World *world = find_query_world(server, request->world, request->layers, status);
  uint32_t count = 0;
  Bytes spare = {0};
  Bytes *points = world != NULL
                      ? read_rows(call, request->points, "points", sizeof(Point), &spare, &count)
                      : NULL;
  const void *found = points != NULL ? query_ground(server->sim, world, request->layers,
                                                    points->data, count, status)
                                     : NULL;
  if (found == NULL) {
    bytes_free(&spare);
    return PROGRESS_FAILED;
  }
  Pb(Ground) ground = PB(GROUND__INIT);
  ground.has_tick = ground.has_samples = true;
  ground.tick = world->tick;
  ground.samples = (ProtobufCBinaryData){count * sizeof(uint32_t[SAMPLE_WORDS]), (uint8_t *)found};
  SERVER_MESSAGE(reply, GROUND, ground, &ground);
  return reply_reusing_rows(server, call, points, &spare, &reply);
}

// Every shape is on the device before any address is taken, since an upload may move the others.
static bool read_volumes(ServerState *server, Call *call, QueryVolume *volumes, uint32_t count) {
  ShapeDef *shapes = memory_resize(NULL, count, sizeof *shapes);
  Motion *poses = memory_resize(NULL, count, sizeof *poses);
  bool ok = true;
  for (uint32_t i = 0; ok && i < count; i++) {
    const Pb(Volume) *message = call->request->overlap->volumes[i];
    ok = (call_read_volume_shape(server, call, message->shape, "a volume", &shapes[i]) &&
          read_motion(message->position, message->orientation, NULL, NULL, &poses[i],
                      &call->status) &&
          call_load_and_keep_mesh(server, call, shapes[i])) ||
         status_nest(&call->status, "volumes[%u]", i);
  }
  for (uint32_t i = 0; ok && i < count; i++) {
    volumes[i] = shape_def_to_volume(shapes[i], &poses[i]);
  }
  free(shapes);
  free(poses);
  return ok;
}

static Progress reply_overlaps(Call *call, const World *world, const OverlapHit *hits,
                               uint32_t count) {
  Pb(Overlaps) overlaps = PB(OVERLAPS__INIT);
  overlaps.has_tick = true;
  overlaps.tick = world->tick;
  overlaps.n_counts = call->request->overlap->n_volumes;
  overlaps.counts = memory_zeroed(overlaps.n_counts, sizeof *overlaps.counts);
  overlaps.n_bodies = count;
  overlaps.bodies = memory_resize(NULL, count, sizeof *overlaps.bodies);
  for (uint32_t i = 0; i < count; i++) {
    overlaps.counts[hits[i].volume]++;
    overlaps.bodies[i] = (uint64_t)hits[i].generation << ID_INDEX_BITS | hits[i].index;
  }
  SERVER_MESSAGE(reply, OVERLAPS, overlaps, &overlaps);
  call_reply(call, &reply);
  free(overlaps.counts);
  free(overlaps.bodies);
  return PROGRESS_DONE;
}

Progress handle_overlap(ServerState *server, Call *call) {
  const Pb(Overlap) *request = call->request->overlap;
  Status *status = &call->status;
  const World *world = find_query_world(server, request->world, request->layers, status);
  if (world == NULL || !check_count(request->n_volumes, QUERY_MAX_VOLUMES, "volumes", status)) {
    return PROGRESS_FAILED;
  }
  uint32_t count = (uint32_t)request->n_volumes;
  QueryVolume *volumes = memory_resize(NULL, count, sizeof *volumes);
  bool ok = read_volumes(server, call, volumes, count);
  uint32_t hit_count = 0;
  const OverlapHit *hits =
      ok ? query_overlap(server->sim, world, request->layers, volumes, count, &hit_count, status)
         : NULL;
  free(volumes);
  return hits != NULL ? reply_overlaps(call, world, hits, hit_count) : PROGRESS_FAILED;
}
