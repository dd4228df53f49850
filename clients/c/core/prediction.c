#include "clients/c/core/prediction.h"

#include "clients/c/core/protocol_error.h"
#include "common/geometry/heightmap.h"

bool prediction_begin(Prediction *prediction, const SceneSync *scene, const Pb(WorldInfo) * world,
                      Status *status) {
  prediction->context = scene->context;
  prediction->scene = scene;
  if ((prediction->context->settings.flags & (JOUNCE_NO_PREDICTION | JOUNCE_NO_ASSETS)) != 0) {
    return true;
  }
  Predictor *predictor = predictor_create(prediction->context->tick_rate,
                                          prediction->context->substeps, world, status);
  if (predictor == NULL) {
    return protocol_error(status, status->message);
  }
  predictor_set_smoothing(predictor, (float)prediction->context->settings.smoothing);
  prediction->predictor = predictor;
  return true;
}

void prediction_free(Prediction *prediction) {
  predictor_destroy(prediction->predictor);
  array_free(&prediction->needs);
}

// The data may come from a newer server, so this is not fatal. The game goes on with what can be
// predicted without them.
static void report_unusable(Prediction *prediction, Status *problem) {
  status_prefix_field(problem);
  status_fail(problem, STATUS_UNSUPPORTED, "", "prediction cannot use what the server sent: %s",
              problem->message);
  context_report_error(prediction->context, problem);
}

static bool take_look(void *target, const Reply *reply, Status *status) {
  Prediction *prediction = target;
  Predictor *predictor = prediction->predictor;
  if (reply->message != NULL && reply->message->looks->n_looks == 1) {
    if (predictor_take_look(predictor, reply->message->looks->looks[0], status)) {
      return true;
    }
    report_unusable(prediction, status);
  }
  predictor_fail_need(predictor,
                      &(PredictorNeed){.kind = NEED_LOOK, .look = (uint32_t)reply->detail});
  return true;
}

static bool take_scene(void *target, const Reply *reply, Status *status) {
  Prediction *prediction = target;
  if (reply->message != NULL) {
    prediction->scene_version = reply->message->scene->version;
    if (predictor_take_scene(prediction->predictor, reply->message->scene, status)) {
      return true;
    }
    report_unusable(prediction, status);
  }
  predictor_fail_need(prediction->predictor,
                      &(PredictorNeed){.kind = NEED_SCENE, .since = (uint32_t)reply->detail});
  return true;
}

static void request_look(Prediction *prediction, uint32_t look) {
  REQUEST(GET_LOOKS, get_looks, GetLooks, GET_LOOKS);
  content.world = prediction->scene->world;
  content.looks = &look;
  content.n_looks = 1;
  content.definitions = true;
  requests_send(&prediction->context->requests, &request,
                (RequestDesc){REQUEST_OWNER_MATCH, PB(SERVER_MESSAGE__KIND_LOOKS), take_look,
                              prediction, look});
}

static void request_scene(Prediction *prediction, uint32_t since) {
  REQUEST(GET_SCENE, get_scene, GetScene, GET_SCENE);
  content.world = prediction->scene->world;
  content.since = since;
  content.levels = true;
  requests_send(&prediction->context->requests, &request,
                (RequestDesc){REQUEST_OWNER_MATCH, PB(SERVER_MESSAGE__KIND_SCENE), take_scene,
                              prediction, since});
}

static bool serve_asset(Prediction *prediction, const PredictorNeed *need) {
  Predictor *predictor = prediction->predictor;
  const StoredAsset *asset = asset_store_find(&prediction->context->assets, need->asset);
  Status problem;
  if (asset == NULL || asset->stage == ASSET_IDLE) {
    predictor_fail_need(predictor, need);
  } else if (asset->stage != ASSET_COMPLETE) {
    return false;
  } else if (!predictor_take_asset(predictor, asset->id, asset->content.data, asset->content.size,
                                   &problem)) {
    report_unusable(prediction, &problem);
  }
  return true;
}

// The tiles are copied from the terrain cache that the game draws, so each is fetched only once.
static bool serve_tiles(Prediction *prediction, const PredictorNeed *need) {
  const SceneSync *scene = prediction->scene;
  const JounceTerrain *terrain = &scene->terrain.terrain;
  bool has_all = scene->has_scene && scene->version >= prediction->scene_version;
  for (uint32_t i = 0; has_all && i < need->tile_count; i++) {
    has_all = terrain_cache_has_tile(&scene->terrain, need->tiles[i].first_column,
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
    if (!predictor_take_tile(prediction->predictor, column, row, (const uint8_t *)heights,
                             sizeof *heights * (size_t)area.columns * (size_t)area.rows,
                             &problem)) {
      report_unusable(prediction, &problem);
    }
  }
  return has_all;
}

// Returns whether the need is dealt with.
static bool serve(Prediction *prediction, const PredictorNeed *need) {
  if (need->kind == NEED_ASSET || need->kind == NEED_TILES) {
    return need->kind == NEED_ASSET ? serve_asset(prediction, need) : serve_tiles(prediction, need);
  }
  if (!context_may_send_background(prediction->context)) {
    return false;
  }
  if (need->kind == NEED_LOOK) {
    request_look(prediction, need->look);
  } else {
    request_scene(prediction, need->since);
  }
  return true;
}

void prediction_send_requests(Prediction *prediction) {
  PredictorNeed need;
  while (prediction->predictor != NULL && predictor_next_need(prediction->predictor, &need)) {
    if (need.kind == NEED_ASSET) {
      asset_store_want(&prediction->context->assets, need.asset, prediction->context->now);
    }
    array_push(&prediction->needs, need);
  }
  PredictorNeed *needs = prediction->needs.items;
  size_t kept = 0;
  for (size_t i = 0; i < prediction->needs.count; i++) {
    if (!serve(prediction, &needs[i])) {
      needs[kept++] = needs[i];
    }
  }
  prediction->needs.count = kept;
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

bool prediction_pose(Prediction *prediction, uint64_t body, double tick, PredictedPose *pose) {
  return prediction->predictor != NULL && predictor_pose(prediction->predictor, tick, pose) &&
         pose->body == body;
}
