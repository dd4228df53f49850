#include "clients/c/core/scene/field_cache.h"

#include <stdio.h>
#include <stdlib.h>

#include "clients/c/core/protocol_error.h"
#include "clients/c/core/replication/interpolation.h"
#include "clients/c/core/unpack.h"
#include "common/defs/field_values.h"
#include "common/defs/space_values.h"

void field_cache_free(FieldCache *fields) {
  for (uint32_t i = 0; i < fields->count; i++) {
    array_free(&fields->all[i].sections);
  }
  free(fields->all);
}

static uint32_t read_kind(const Pb(Field) * message, CachedField *cached) {
  JounceVec3 *size = &cached->field.size;
  switch (message->kind_case) {
  case PB(FIELD__KIND_FLOOR):
    cached->height = message->floor->height;
    return JOUNCE_FIELD_FLOOR;
  case PB(FIELD__KIND_PANEL):
    *size = (JounceVec3){message->panel->width, 0, message->panel->length};
    return JOUNCE_FIELD_PANEL;
  case PB(FIELD__KIND_SPHERE):
    *size = public_point(point_scaled((Point){2, 2, 2}, message->sphere->radius));
    return JOUNCE_FIELD_SPHERE;
  case PB(FIELD__KIND_BOX):
    *size = public_vector(message->box);
    return JOUNCE_FIELD_BOX;
  case PB(FIELD__KIND_CYLINDER):
    *size = (JounceVec3){2 * message->cylinder->radius, message->cylinder->height,
                         2 * message->cylinder->radius};
    return JOUNCE_FIELD_CYLINDER;
  case PB(FIELD__KIND_TERRAIN):
    return JOUNCE_FIELD_TERRAIN;
  case PB(FIELD__KIND_FUNCTION):
    return JOUNCE_FIELD_FUNCTION;
  default:
    return cached->asset[0] != '\0' ? JOUNCE_FIELD_TRACK : 0;
  }
}

static bool read_field(const Pb(SceneField) * entry, CachedField *cached, Status *status) {
  const Pb(Field) *message = entry->definition;
  if (message == NULL) {
    return protocol_error(status, "a field has no definition");
  }
  snprintf(cached->asset, sizeof cached->asset, "%s", entry->asset);
  cached->field = (JounceField){.range = message->range,
                                .id = entry->field,
                                .flags = (message->solid ? JOUNCE_SOLID : 0) |
                                         (message->hollow ? JOUNCE_HOLLOW : 0)};
  cached->field.kind = read_kind(message, cached);
  if (message->repeat != NULL) {
    cached->field.spacing = public_vector(message->repeat->spacing);
    cached->field.count = public_vector(message->repeat->count);
  }
  // A field may have drifted, and been rounded, past what a request could give it.
  Motion *motion = &cached->motion;
  *motion = (Motion){.orientation.w = 1};
  return (read_point(message->position, "position", -MAX_EXTRAPOLATED_COORDINATE,
                     MAX_EXTRAPOLATED_COORDINATE, &motion->position, status) &&
          read_rotation(message->orientation, "orientation", &motion->orientation, status) &&
          read_velocity(message->velocity, "velocity", MAX_COORDINATE, &motion->velocity, status) &&
          read_velocity(message->angular_velocity, "angular_velocity", MAX_COORDINATE,
                        &motion->angular_velocity, status)) ||
         protocol_error(status, "a field has an impossible pose");
}

// A field's track never changes, so its sections pass to the next scene.
static void inherit_sections(FieldCache *old, CachedField *cached) {
  for (uint32_t i = 0; cached->field.kind == JOUNCE_FIELD_TRACK && i < old->count; i++) {
    if (old->all[i].field.id == cached->field.id) {
      cached->sections = old->all[i].sections;
      old->all[i].sections = (SectionArray){0};
      return;
    }
  }
}

bool field_cache_take_scene(FieldCache *fields, ClientContext *context, const Pb(Scene) * scene,
                            Status *status) {
  FieldCache old = *fields;
  *fields = (FieldCache){memory_zeroed(scene->n_fields, sizeof(CachedField)), 0, scene->tick};
  bool is_valid =
      scene->n_fields <= WORLD_MAX_FIELDS || protocol_error(status, "there are too many fields");
  while (
      is_valid && fields->count < scene->n_fields &&
      (is_valid = read_field(scene->fields[fields->count], &fields->all[fields->count], status))) {
    inherit_sections(&old, &fields->all[fields->count++]);
  }
  if (old.count > 0 || fields->count > 0) {
    event_queue_push(&context->events, (JounceEvent){.kind = JOUNCE_EVENT_FIELDS});
  }
  field_cache_free(&old);
  return is_valid;
}

static JounceVec3 direction_of(Vec3 vector) {
  return public_point(point_unit(point_of_vector(vector)));
}

static void list_sections(const BakedTrack *track, bool is_tube, SectionArray *sections) {
  const TrackPiece *pieces = (const TrackPiece *)track->words.data;
  for (const TrackPiece *piece = pieces; piece < pieces + track->piece_count; piece++) {
    Point start = point_add_scaled(track->center, point_of_vector(piece->start), 1);
    JounceSection section = {public_point(start),
                             direction_of(v3_add(piece->chord, piece->lean)),
                             direction_of(piece->first_up),
                             piece->size,
                             piece->branch,
                             is_tube};
    array_push(sections, section);
    if (piece + 1 == pieces + track->piece_count || piece[1].branch != piece->branch) {
      section.center = public_point(point_add_scaled(start, point_of_vector(piece->chord), 1));
      section.forward = direction_of(v3_sub(v3_sub(piece->chord, piece->lean), piece->skew));
      section.up = direction_of(piece->last_up);
      array_push(sections, section);
    }
  }
}

static bool build_sections(const Bytes *content, CachedField *cached, Status *status) {
  Arena arena;
  const Pb(Field) *message =
      unpack_message(&jounce__v1__field__descriptor, content->data, content->size, &arena);
  Spline branches[TRACK_MAX_BRANCHES];
  uint32_t count = 0;
  BakedTrack track = {0};
  bool is_valid = message != NULL && field_is_track(message) &&
                  status_check_range(status, "range", cached->field.range, 0, MAX_COORDINATE) &&
                  field_read_track(message, branches, &count, status) &&
                  track_subdivide(branches, count, cached->field.range, &track, status);
  if (is_valid) {
    list_sections(&track, branches[0].is_tube, &cached->sections);
  }
  for (uint32_t i = 0; i < count; i++) {
    free(branches[i].points);
    free(branches[i].banks);
  }
  bytes_free(&track.words);
  arena_deinit(&arena);
  return is_valid || protocol_error(status, "a track is impossible");
}

bool field_cache_refresh(FieldCache *fields, ClientContext *context, Status *status) {
  bool has_changed = false;
  for (uint32_t i = 0; i < fields->count; i++) {
    CachedField *cached = &fields->all[i];
    StoredAsset *asset = NULL;
    if (cached->field.kind == JOUNCE_FIELD_TRACK &&
        !context_want_asset(context, cached->asset, &asset, status)) {
      return false;
    }
    if (asset != NULL && cached->sections.count == 0 &&
        !(has_changed = build_sections(&asset->content, cached, status))) {
      return false;
    }
  }
  if (has_changed) {
    event_queue_push(&context->events, (JounceEvent){.kind = JOUNCE_EVENT_FIELDS});
  }
  return true;
}

JounceField cached_field_extrapolate(const CachedField *cached, double seconds) {
  JounceField field = cached->field;
  Motion motion = motion_extrapolate(cached->motion, seconds);
  Quat q = motion.orientation;
  field.position = public_point(
      point_add_scaled(motion.position, point_rotate(q, (Point){0, cached->height, 0}), 1));
  field.orientation = (JounceQuat){q.v.x, q.v.y, q.v.z, q.w};
  field.section_count = (uint32_t)cached->sections.count;
  return field;
}
