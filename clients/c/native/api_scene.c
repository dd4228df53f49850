// The public functions that read a world's looks, meshes, terrain and fields.
#include "clients/c/core/client.h"
#include "clients/c/core/sized_struct.h"

static int32_t refuse(JounceClient *client, uint32_t code, const char *why) {
  return client_result(client, status_fail(&client->last_error, (StatusCode)code, "", "%s", why));
}

static int32_t refuse_without_world(JounceClient *client) {
  return refuse(client, client->match.desired.has_world ? JOUNCE_PENDING : JOUNCE_WRONG_STATE,
                "no world has been joined");
}

static int32_t copy_out(void *to, uint32_t size, const void *known, size_t known_size) {
  sized_write(to, 0, size, known, known_size);
  return JOUNCE_OK;
}

int32_t jounce_get_world(JounceClient *client, JounceWorld *world, uint32_t size) {
  JounceWorld found = client->match.world;
  found.paused = client->context.clock.paused;
  return found.id != 0 ? copy_out(world, size, &found, sizeof found) : refuse_without_world(client);
}

int32_t jounce_get_look(JounceClient *client, uint32_t number, JounceLook *look, uint32_t size) {
  const CachedLook *known = look_cache_find(&client->match.scene.looks, number);
  if (known == NULL || known->stage != LOOK_READY) {
    return known == NULL ? refuse(client, JOUNCE_NOT_FOUND, "no body in view has this look")
                         : refuse(client, JOUNCE_PENDING, "the look has not arrived yet");
  }
  JounceLook found = known->look;
  found.mesh = known->mesh;
  found.model = known->model;
  return copy_out(look, size, &found, sizeof found);
}

int32_t jounce_get_mesh(JounceClient *client, const char *id, JounceMesh *mesh, uint32_t size) {
  StoredAsset *asset = id != NULL ? asset_store_find(&client->context.assets, id) : NULL;
  JounceMesh found;
  if (asset != NULL && asset->stage != ASSET_COMPLETE) {
    return refuse(client, JOUNCE_PENDING, "the mesh has not arrived yet");
  }
  return asset != NULL && mesh_of_asset(asset, &found, &client->last_error)
             ? copy_out(mesh, size, &found, sizeof found)
             : refuse(client, JOUNCE_NOT_FOUND, "no look in view has this mesh");
}

int32_t jounce_get_terrain(JounceClient *client, JounceTerrain *terrain, uint32_t size) {
  const JounceTerrain *found = &client->match.scene.terrain.terrain;
  if (found->heights != NULL) {
    return copy_out(terrain, size, found, sizeof *found);
  }
  if (client->match.world.id == 0) {
    return refuse_without_world(client);
  }
  if (found->columns == 0) {
    return refuse(client, JOUNCE_NOT_FOUND, "the world has no terrain");
  }
  return (client->context.settings.flags & JOUNCE_NO_ASSETS) != 0
             ? refuse(client, JOUNCE_WRONG_STATE, "JOUNCE_NO_ASSETS is set")
             : refuse(client, JOUNCE_PENDING, "the terrain has not arrived yet");
}

uint32_t jounce_get_fields(JounceClient *client, JounceField *fields, uint32_t capacity,
                           uint32_t size) {
  const Match *match = &client->match;
  for (uint32_t i = 0; i < match->scene.fields.count && i < capacity; i++) {
    double ticks = match->render_clock.tick - (double)match->scene.fields.tick;
    JounceField field =
        cached_field_extrapolate(&match->scene.fields.all[i], ticks / match->world.tick_rate);
    sized_write(fields, i, size, &field, sizeof field);
  }
  return match->scene.fields.count;
}

uint32_t jounce_get_sections(JounceClient *client, uint32_t field, JounceSection *sections,
                             uint32_t capacity, uint32_t size) {
  const FieldCache *fields = &client->match.scene.fields;
  uint32_t index = 0;
  while (index < fields->count && fields->all[index].field.id != field) {
    index++;
  }
  SectionArray all = index < fields->count ? fields->all[index].sections : (SectionArray){0};
  uint32_t count = (uint32_t)all.count;
  for (uint32_t i = 0; i < count && i < capacity; i++) {
    sized_write(sections, i, size, &all.items[i], sizeof *sections);
  }
  return count;
}
