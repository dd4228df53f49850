#include "clients/c/core/predict/world/known_fields.h"

#include <stdlib.h>

#include "common/defs/field_values.h"
#include "common/defs/space_values.h"
#include "common/wire/arena.h"

// Limits in bytes: of one decoded track, and of all baked tracks together.
static const size_t max_decoded = 64U << 20U;
static const size_t max_baked = 1U << 30U;

void known_fields_deinit(KnownFields *fields) {
  free(fields->all);
  free(fields->tracks);
  bytes_free(&fields->shapes);
  array_free(&fields->defs);
  array_free(&fields->table);
  array_free(&fields->index);
}

// Returns `track_count` if no track has the same asset and range.
static uint32_t find_track(const KnownFields *fields, const KnownTrack *like) {
  uint32_t index = 0;
  while (index < fields->track_count &&
         (fields->tracks[index].range != like->range ||
          !needed_asset_has_id(&fields->tracks[index].asset, like->asset.id))) {
    index++;
  }
  return index;
}

// A scene gives every field a pose, which may have drifted past what a request could give.
static bool read_definition(Pb(Field) message, FieldDef *def, Status *status) {
  Motion motion;
  bool ok = read_motion(NULL, message.orientation, message.velocity, message.angular_velocity,
                        &motion, status) &&
            read_point(message.position, "position", -MAX_EXTRAPOLATED_COORDINATE,
                       MAX_EXTRAPOLATED_COORDINATE, &motion.position, status);
  message.position = message.velocity = message.angular_velocity = NULL;
  message.orientation = NULL;
  ok = ok && field_read(&message, def, status);
  def->motion = motion;
  return ok;
}

static bool read_field(KnownFields *fields, const Pb(SceneField) * message, Status *status) {
  if (message->definition == NULL) {
    return status_fail(status, STATUS_MALFORMED, "definition", "it is missing");
  }
  Pb(Field) definition = *message->definition;
  KnownField field = {.track = FIELD_NONE};
  if (message->asset[0] != '\0') {
    KnownTrack track = {.range = definition.range};
    if (!needed_asset_init(&track.asset, message->asset, "asset", status)) {
      return false;
    }
    field.track = find_track(fields, &track);
    fields->tracks[field.track] = track;
    fields->track_count += field.track == fields->track_count;
    // The asset gives the real kind. Any kind of track serves for reading the rest of the
    // definition.
    definition.kind_case = PB(FIELD__KIND_TUBE);
  } else if (definition.kind_case == PB(FIELD__KIND_FUNCTION) ||
             definition.kind_case == PB(FIELD__KIND__NOT_SET) || field_is_track(&definition)) {
    return true;
  }
  bool ok = read_definition(definition, &field.def, status);
  fields->all[fields->count++] = field;
  return ok;
}

static void store_words(KnownFields *fields, KnownTrack *track, const uint8_t *words) {
  track->first_word = (uint32_t)(fields->shapes.size / sizeof(uint32_t));
  bytes_append(&fields->shapes, words, track->word_count * sizeof(uint32_t));
}

// Scenes come as often as fields are moved, so the words are copied only if a track has gone.
static void keep_tracks(KnownFields *old, KnownFields *next) {
  size_t kept = 0;
  for (uint32_t i = 0; i < old->track_count; i++) {
    uint32_t index = find_track(next, &old->tracks[i]);
    if (index < next->track_count) {
      next->tracks[index] = old->tracks[i];
      kept += old->tracks[i].word_count * sizeof(uint32_t);
    }
  }
  if (kept == old->shapes.size) {
    next->shapes = old->shapes;
    old->shapes = (Bytes){0};
    return;
  }
  for (uint32_t i = 0; i < next->track_count; i++) {
    KnownTrack *track = &next->tracks[i];
    store_words(next, track, old->shapes.data + track->first_word * sizeof(uint32_t));
  }
}

bool known_fields_take_scene(KnownFields *fields, const Pb(Scene) * scene, Status *status) {
  if (!status_check_range(status, "fields", (double)scene->n_fields, 0, WORLD_MAX_FIELDS)) {
    return false;
  }
  KnownFields next = {.tick = scene->tick,
                      .all = memory_zeroed(scene->n_fields, sizeof *next.all),
                      .tracks = memory_zeroed(scene->n_fields, sizeof *next.tracks)};
  for (size_t i = 0; i < scene->n_fields; i++) {
    if (!read_field(&next, scene->fields[i], status)) {
      known_fields_deinit(&next);
      return status_nest(status, "fields[%zu]", i);
    }
  }
  keep_tracks(fields, &next);
  known_fields_deinit(fields);
  *fields = next;
  return true;
}

static bool bake_track(KnownFields *fields, KnownTrack *track, const Pb(Field) * message,
                       Status *status) {
  if (message == NULL || !field_is_track(message)) {
    return status_fail(status, STATUS_MALFORMED, "", "it is no tube, ribbon or track");
  }
  Spline branches[TRACK_MAX_BRANCHES] = {0};
  uint32_t count = 0;
  const atomic_bool never = false;
  Bytes *words = &track->baked.words;
  bool ok = field_read_track(message, branches, &count, status) &&
            track_bake(branches, count, track->range, &never, &track->baked, status) &&
            (fields->shapes.size + words->size <= max_baked ||
             status_fail(status, STATUS_TOO_LARGE, "", "the world's tracks take over 1 GiB"));
  if (ok) {
    track->kind = branches[0].is_tube ? FIELD_TUBES : FIELD_RIBBONS;
    track->word_count = (uint32_t)(words->size / sizeof(uint32_t));
    store_words(fields, track, words->data);
  }
  bytes_free(words);
  for (uint32_t i = 0; i < count; i++) {
    free(branches[i].points);
    free(branches[i].banks);
  }
  return ok;
}

bool known_fields_take_asset(KnownFields *fields, const char *id, ContentReader content,
                             Status *status) {
  bool ok = true;
  for (uint32_t i = 0; i < fields->track_count; i++) {
    KnownTrack *track = &fields->tracks[i];
    if (needed_asset_is_pending(&track->asset, id)) {
      Arena arena = {.limit = max_decoded};
      ProtobufCAllocator allocator = arena_allocator(&arena);
      const Pb(Field) *message = jounce__v1__field__unpack(&allocator, content.size, content.data);
      ok = needed_asset_finish(&track->asset, ok && bake_track(fields, track, message, status));
      arena_deinit(&arena);
    }
  }
  return ok || status_nest(status, "track");
}

// Returns false if the field's track has not arrived.
static bool complete_def(const KnownFields *fields, const KnownField *field, FieldDef *def) {
  *def = field->def;
  if (field->track == FIELD_NONE) {
    return true;
  }
  const KnownTrack *track = &fields->tracks[field->track];
  def->field.kind = track->kind;
  field_def_bind_track(def, &track->baked, track->first_word);
  return track->asset.state == NEEDED_ASSET_LOADED;
}

// Returns the field's index in the table.
static uint32_t add_to_table(KnownFields *fields, const FieldDef *def, Field field) {
  array_push(&fields->defs, *def);
  array_push(&fields->table, field);
  return (uint32_t)fields->table.count - 1;
}

// The few nearby fields are all listed as wide ones, which are sampled everywhere, so no grid is
// needed.
void known_fields_gather(KnownFields *fields, Point position, double radius, bool has_terrain) {
  fields->defs.count = fields->table.count = fields->index.count = 0;
  FieldSet set = {.terrain = add_to_table(fields, &(FieldDef){0}, field_default_for_terrain())};
  for (uint32_t i = 0; i < fields->count; i++) {
    FieldDef def;
    if (!complete_def(fields, &fields->all[i], &def)) {
      continue;
    }
    Field field = field_def_evaluate(&def, 0);
    double reach = def.radius + fmaxf(field.range, FIELD_MIN_REACH) + radius;
    if (field.kind == FIELD_TERRAIN) {
      set.terrain = add_to_table(fields, &def, field);
    } else if (motion_is_moving(&def.motion) ||
               point_length(point_sub(point_of_position(field.position), position)) < reach) {
      uint32_t run = add_to_table(fields, &def, field) << RUN_BITS | 1;
      array_push(&fields->index, run);
      set.wide_count++;
      set.has_solid |= field.solid;
    }
  }
  set.terrain = has_terrain ? set.terrain : FIELD_NONE;
  fields->set = set;
}

Fields known_fields_at(KnownFields *fields, uint64_t tick, double tick_seconds) {
  const FieldDef *defs = fields->defs.items;
  Field *table = fields->table.items;
  for (size_t i = 0; i < fields->table.count; i++) {
    if (motion_is_moving(&defs[i].motion)) {
      table[i] = field_def_evaluate(&defs[i], ((double)tick - (double)fields->tick) * tick_seconds);
    }
  }
  return (Fields){.table = table,
                  .index = fields->index.items,
                  .shapes = (const uint32_t *)fields->shapes.data,
                  .set = fields->set};
}
