#include "clients/c/core/predict/prediction.h"

#include "clients/c/core/client.h"
#include "clients/c/core/protocol_error.h"
#include "common/geometry/heightmap.h"

bool prediction_begin(JounceClient *client, const Pb(WorldInfo) * world, Status *status) {
  if ((client->settings.flags & (JOUNCE_NO_PREDICTION | JOUNCE_NO_ASSETS)) != 0) {
    return true;
  }
  Predictor *predictor = predictor_create(client->tick_rate, client->substeps, world, status);
  if (predictor == NULL) {
    return protocol_error(status, status->message);
  }
  predictor_set_smoothing(predictor, (float)client->settings.smoothing);
  client->match.prediction.predictor = predictor;
  return true;
}

void prediction_free(Prediction *prediction) {
  predictor_destroy(prediction->predictor);
  bytes_free(&prediction->needs);
}

// The data may come from a newer server, so this is not fatal. The game goes on with what can be
// predicted without them.
static void report_unusable(JounceClient *client, Status *problem) {
  status_prefix_field(problem);
  status_fail(problem, STATUS_UNSUPPORTED, "", "prediction cannot use what the server sent: %s",
              problem->message);
  client_report(client, (JounceEvent){.kind = JOUNCE_EVENT_ERROR}, problem);
}

static bool take_look(JounceClient *client, const Reply *reply, Status *status) {
  Predictor *predictor = client->match.prediction.predictor;
  if (reply->message != NULL && reply->message->looks->n_looks == 1) {
    if (predictor_take_look(predictor, reply->message->looks->looks[0], status)) {
      return true;
    }
    report_unusable(client, status);
  }
  predictor_fail_need(predictor,
                      &(PredictorNeed){.kind = NEED_LOOK, .look = (uint32_t)reply->detail});
  return true;
}

static bool take_scene(JounceClient *client, const Reply *reply, Status *status) {
  Prediction *prediction = &client->match.prediction;
  if (reply->message != NULL) {
    prediction->scene_version = reply->message->scene->version;
    if (predictor_take_scene(prediction->predictor, reply->message->scene, status)) {
      return true;
    }
    report_unusable(client, status);
  }
  predictor_fail_need(prediction->predictor,
                      &(PredictorNeed){.kind = NEED_SCENE, .since = (uint32_t)reply->detail});
  return true;
}

static void request_look(JounceClient *client, uint32_t look) {
  REQUEST(GET_LOOKS, get_looks, GetLooks, GET_LOOKS);
  content.world = client->match.world.id;
  content.looks = &look;
  content.n_looks = 1;
  content.definitions = true;
  requests_send(
      client, &request,
      (RequestDesc){REQUEST_OWNER_MATCH, PB(SERVER_MESSAGE__KIND_LOOKS), take_look, look});
}

static void request_scene(JounceClient *client, uint32_t since) {
  REQUEST(GET_SCENE, get_scene, GetScene, GET_SCENE);
  content.world = client->match.world.id;
  content.since = since;
  content.levels = true;
  requests_send(
      client, &request,
      (RequestDesc){REQUEST_OWNER_MATCH, PB(SERVER_MESSAGE__KIND_SCENE), take_scene, since});
}

static bool serve_asset(JounceClient *client, const PredictorNeed *need) {
  Predictor *predictor = client->match.prediction.predictor;
  const StoredAsset *asset = asset_store_find(&client->assets, need->asset);
  Status problem;
  if (asset == NULL || asset->stage == ASSET_IDLE) {
    predictor_fail_need(predictor, need);
  } else if (asset->stage != ASSET_COMPLETE) {
    return false;
  } else if (!predictor_take_asset(predictor, asset->id, asset->content.data, asset->content.size,
                                   &problem)) {
    report_unusable(client, &problem);
  }
  return true;
}

// The tiles are copied from the terrain cache that the game draws, so each is fetched only once.
static bool serve_tiles(JounceClient *client, const PredictorNeed *need) {
  const Match *match = &client->match;
  const JounceTerrain *terrain = &match->terrain.terrain;
  bool has_all = match->has_scene && match->scene_version >= match->prediction.scene_version;
  for (uint32_t i = 0; has_all && i < need->tile_count; i++) {
    has_all = terrain_cache_has_tile(&match->terrain, need->tiles[i].first_column,
                                     need->tiles[i].first_row);
  }
  const Heightmap map = {terrain->columns, terrain->rows, .heights = terrain->heights};
  for (uint32_t i = 0; has_all && i < need->tile_count; i++) {
    uint32_t column = need->tiles[i].first_column;
    uint32_t row = need->tiles[i].first_row;
    SampleArea area =
        heightmap_tile_area(&map, heightmap_tile_at(&map, (int32_t)column, (int32_t)row));
    float heights[TILE_SIDE * TILE_SIDE];
    heightmap_read_area(&map, area, heights);
    Status problem;
    if (!predictor_take_tile(match->prediction.predictor, column, row, (const uint8_t *)heights,
                             sizeof *heights * (size_t)area.columns * (size_t)area.rows,
                             &problem)) {
      report_unusable(client, &problem);
    }
  }
  return has_all;
}

// Returns whether the need is dealt with.
static bool serve(JounceClient *client, const PredictorNeed *need) {
  if (need->kind == NEED_ASSET || need->kind == NEED_TILES) {
    return need->kind == NEED_ASSET ? serve_asset(client, need) : serve_tiles(client, need);
  }
  if (!requests_may_send_background(client)) {
    return false;
  }
  if (need->kind == NEED_LOOK) {
    request_look(client, need->look);
  } else {
    request_scene(client, need->since);
  }
  return true;
}

void prediction_send_requests(JounceClient *client) {
  Prediction *prediction = &client->match.prediction;
  PredictorNeed need;
  while (prediction->predictor != NULL && predictor_next_need(prediction->predictor, &need)) {
    if (need.kind == NEED_ASSET) {
      asset_store_want(&client->assets, need.asset, client->now);
    }
    bytes_append(&prediction->needs, &need, sizeof need);
  }
  PredictorNeed *needs = (PredictorNeed *)prediction->needs.data;
  size_t kept = 0;
  for (size_t i = 0; i < prediction->needs.size / sizeof need; i++) {
    if (!serve(client, &needs[i])) {
      memmove(&needs[kept++], &needs[i], sizeof need);
    }
  }
  prediction->needs.size = kept * sizeof need;
}

void prediction_forget_vehicle(Prediction *prediction) {
  if (prediction->predictor != NULL) {
    predictor_forget_vehicle(prediction->predictor);
  }
}

void prediction_add_input(Prediction *prediction, uint64_t tick, const Pb(Controls) * controls) {
  if (prediction->predictor != NULL) {
    predictor_add_input(prediction->predictor, tick, controls);
  }
}

void prediction_preview_input(Prediction *prediction, const Pb(Controls) * controls) {
  if (prediction->predictor != NULL) {
    predictor_preview_input(prediction->predictor, controls);
  }
}

bool prediction_take_snapshot(Prediction *prediction, const Pb(Snapshot) * snapshot,
                              Status *status) {
  Correction correction = {0};
  if (prediction->predictor != NULL &&
      !predictor_take_snapshot(prediction->predictor, snapshot, &correction, status)) {
    return protocol_error(status, status->message);
  }
  if (correction.is_measured) {
    prediction->correction = correction;
    prediction->correction_count++;
  }
  return true;
}

// One tick past the stamp clock, so that controls show even in a frame that gets no stamp.
double prediction_tick(const JounceClient *client) {
  return client->stamper.stamp_clock.tick + !client->clock.paused;
}

bool prediction_pose(JounceClient *client, uint64_t body, PredictedPose *pose) {
  Predictor *predictor = client->match.prediction.predictor;
  return body == client->stamper.body && predictor != NULL &&
         predictor_pose(predictor, prediction_tick(client), pose) && pose->body == body;
}
