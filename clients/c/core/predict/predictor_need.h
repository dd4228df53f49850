// A piece of data that a predictor asks its owner to fetch from the server.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_PREDICTOR_NEED_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_PREDICTOR_NEED_H

#include <stdint.h>

#define PREDICTOR_ID_DIGITS 64
#define PREDICTOR_MAX_TILES 32

typedef enum NeedKind {
  NEED_LOOK,  // GetLooks of `look`, with `definitions` set; then predictor_take_look
  NEED_SCENE, // GetScene with `since`, and `levels` set; then predictor_take_scene
  NEED_ASSET, // FetchAsset of `asset`; then predictor_take_asset
  NEED_TILES, // FetchTiles of `tiles`; then predictor_take_tile for each
} NeedKind;

typedef struct PredictorNeed {
  NeedKind kind;
  uint32_t look;
  uint32_t since;
  char asset[PREDICTOR_ID_DIGITS + 1];
  uint32_t tile_count;
  struct {
    uint32_t first_column;
    uint32_t first_row;
  } tiles[PREDICTOR_MAX_TILES];
} PredictorNeed;

#endif
