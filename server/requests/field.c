// Requests about repulsion fields and viewers.
#include <assert.h>
#include <stdlib.h>

#include "common/defs/field_values.h"
#include "server/protocol/checks.h"
#include "server/protocol/field_functions.h"
#include "server/requests/handlers.h"
#include "server/sim/assets/track_job.h"
#include "server/sim/field.h"

static_assert(sizeof(FieldAnswer) == 44, "the protocol fixes this record");

static Progress refuse_field(Call *call) {
  status_nest(&call->status, "field");
  return PROGRESS_FAILED;
}

static void pack_field(const Pb(Field) * message, Bytes *to) {
  jounce__v1__field__pack(message, bytes_extend(to, jounce__v1__field__get_packed_size(message)));
}

// Keeps the packed definition for clients. A track's geometry becomes an asset, since it may be
// large.
static void store_definition(const Pb(Field) * message, FieldDef *def) {
  Pb(Field) rest = *message;
  if (field_is_track(message)) {
    Pb(Field) kind = PB(FIELD__INIT);
    kind.kind_case = message->kind_case;
    kind.track = message->track; // all members of the oneof share one pointer
    def->asset = asset_create();
    pack_field(&kind, &def->asset->parts[0]);
    asset_compute_id(def->asset);
    rest.kind_case = PB(FIELD__KIND__NOT_SET);
  }
  pack_field(&rest, &def->record);
}

static bool read_field(const ServerState *server, const World *world, const Pb(Field) * message,
                       FieldDef *def, Status *status) {
  if (message->kind_case == PB(FIELD__KIND_TERRAIN) && world->terrain == NULL) {
    return status_fail(status, STATUS_INVALID, "terrain", "world \"%s\" has none", world->name);
  }
  return field_read(message, def, status) &&
         (message->kind_case != PB(FIELD__KIND_FUNCTION) ||
          field_functions_find(&server->functions, message->function, &def->field.function,
                               status));
}

static void release_track_job(Sim *sim, void *job) { track_job_destroy(sim, *(TrackJob **)job); }

Progress handle_add_field(ServerState *server, Call *call) {
  const Pb(AddField) *request = call->request->add_field;
  const Pb(Field) absent = PB(FIELD__INIT);
  const Pb(Field) *message = request->field != NULL ? request->field : &absent;
  World *world = world_by_id(server->sim, request->world, &call->status);
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  TrackJob **job = call_state(call, sizeof(TrackJob *), release_track_job);
  if (*job != NULL) {
    Progress progress = track_job_advance(server->sim, *job, &call->status);
    if (progress == PROGRESS_FAILED) {
      field_rename_error_path(message, (*job)->track.faulty_branch, &call->status);
      return refuse_field(call);
    }
    if (progress == PROGRESS_AGAIN) {
      return progress;
    }
  }
  FieldDef def;
  if (!read_field(server, world, message, &def, &call->status)) {
    return refuse_field(call);
  }
  if (*job != NULL) {
    field_def_set_track(&def, *job);
  } else if (field_is_track(message)) {
    *job = track_job_create();
    (*job)->range = message->range;
    return field_read_track(message, (*job)->branches, &(*job)->branch_count, &call->status)
               ? PROGRESS_AGAIN
               : refuse_field(call);
  }
  Pb(FieldAdded) added = PB(FIELD_ADDED__INIT);
  if (!field_add(server->sim, world, &def, &added.field, &call->status)) {
    return PROGRESS_FAILED;
  }
  *job = NULL; // the field has it now
  store_definition(message, &field_by_id(world, added.field, &call->status)->def);
  added.has_field = added.has_tick = true;
  added.tick = world->tick;
  SERVER_MESSAGE(reply, FIELD_ADDED, field_added, &added);
  return call_reply(call, &reply);
}

Progress handle_remove_field(ServerState *server, Call *call) {
  const Pb(RemoveField) *request = call->request->remove_field;
  World *world = world_by_id(server->sim, request->world, &call->status);
  FieldEntry *entry = world != NULL ? field_by_id(world, request->field, &call->status) : NULL;
  if (entry == NULL) {
    return PROGRESS_FAILED;
  }
  field_remove(server->sim, world, entry);
  return call_reply_done(call);
}

static bool unpack_points(ProtobufCBinaryData bytes, Point *points, Status *status) {
  if (bytes.len % sizeof *points != 0) {
    return status_fail(status, STATUS_INVALID, "points", "%zu bytes are not a multiple of %zu",
                       bytes.len, sizeof *points);
  }
  for (size_t i = 0; i < bytes.len / sizeof *points; i++) {
    memcpy(&points[i], bytes.data + i * sizeof *points, sizeof *points);
    Pb(Vec3) point = write_point(points[i]);
    if (!read_point(&point, "", -MAX_COORDINATE, MAX_COORDINATE, &points[i], status)) {
      return status_nest(status, "points[%zu]", i);
    }
  }
  return true;
}

Progress handle_query_fields(ServerState *server, Call *call) {
  const Pb(QueryFields) *request = call->request->query_fields;
  Status *status = &call->status;
  const World *world = world_by_id(server->sim, request->world, status);
  uint32_t count = (uint32_t)(request->points.len / sizeof(Point));
  if (world == NULL ||
      (count > MAX_QUERY_POINTS &&
       !status_fail(status, STATUS_TOO_LARGE, "points", "%u are over the limit of %d a request",
                    count, MAX_QUERY_POINTS))) {
    return PROGRESS_FAILED;
  }
  Point *points = memory_zeroed(count, sizeof *points);
  GpuResult result;
  const FieldAnswer *answers = unpack_points(request->points, points, status)
                                   ? field_query(server->sim, world, points, count, &result, status)
                                   : NULL;
  free(points);
  if (answers == NULL) {
    return PROGRESS_FAILED;
  }
  Pb(FieldSamples) samples = PB(FIELD_SAMPLES__INIT);
  samples.has_tick = samples.has_samples = true;
  samples.tick = world->tick;
  samples.samples = (ProtobufCBinaryData){count * sizeof *answers, (uint8_t *)answers};
  SERVER_MESSAGE(reply, FIELD_SAMPLES, field_samples, &samples);
  return call_reply(call, &reply);
}

Progress handle_set_viewers(ServerState *server, Call *call) {
  const Pb(SetViewers) *request = call->request->set_viewers;
  Status *status = &call->status;
  World *world = world_by_id(server->sim, request->world, status);
  Point *points = NULL;
  bool ok = world != NULL &&
            (request->n_points <= WORLD_MAX_VIEWERS ||
             status_fail(status, STATUS_TOO_LARGE, "points", "%zu are over the limit of %d",
                         request->n_points, WORLD_MAX_VIEWERS)) &&
            read_points(request->points, request->n_points, &points, status) &&
            field_set_viewers(server->sim, world, points, (uint32_t)request->n_points, status);
  free(points);
  return reply_world(server, call, ok ? world : NULL);
}
