#include "tests/support/scene_terrain.h"

#include "tests/support/scene_assert.h"
#include "tests/support/scene_memory.h"
#include "tests/support/scene_requests.h"

SceneTerrain *scene_terrain(double width, double length, double cell_size) {
  SceneTerrain *terrain = SCENE_NEW(SceneTerrain, 1);
  *terrain = (SceneTerrain){.columns = (int)lround(width / cell_size) + 1,
                            .rows = (int)lround(length / cell_size) + 1,
                            .cell_size = cell_size,
                            .friction = 1};
  terrain->heights = SCENE_NEW(float, (size_t)terrain->columns *(size_t)terrain->rows);
  return terrain;
}

SceneTerrain *scene_hills(double size) {
  SceneTerrain *terrain = scene_terrain(size, size, 1);
  SCENE_SET_HEIGHTS(terrain, 3 * sin(x / 9) * cos(z / 11));
  return terrain;
}

double scene_terrain_height(const SceneTerrain *terrain, double x, double z) {
  double u = x / terrain->cell_size;
  double v = z / terrain->cell_size;
  ASSERT(u >= 0 && u <= terrain->columns - 1 && v >= 0 && v <= terrain->rows - 1);
  int column = (int)fmin(u, terrain->columns - 2);
  int row = (int)fmin(v, terrain->rows - 2);
  u -= column;
  v -= row;
  const float *cell = &terrain->heights[row * terrain->columns + column];
  double first = cell[0];
  double middle = cell[u >= v ? 1 : terrain->columns];
  double last = cell[terrain->columns + 1];
  return first + (middle - first) * fmax(u, v) + (last - middle) * fmin(u, v);
}

char *scene_terrain_create(const SceneTerrain *terrain) {
  size_t samples = (size_t)terrain->columns * (size_t)terrain->rows;
  Pb(Blob) heights = PB(BLOB__INIT);
  heights.source_case = PB(BLOB__SOURCE_DATA);
  heights.data = (ProtobufCBinaryData){samples * sizeof(float), (uint8_t *)terrain->heights};
  Pb(CreateTerrain) request = PB(CREATE_TERRAIN__INIT);
  request.has_columns = request.has_rows = request.has_cell_size = request.has_friction = true;
  request.columns = (uint32_t)terrain->columns;
  request.rows = (uint32_t)terrain->rows;
  request.cell_size = terrain->cell_size;
  request.friction = terrain->friction;
  request.heights = &heights;

  Pb(Blob) map = heights;
  map.data = (ProtobufCBinaryData){samples, terrain->material_map};
  Pb(Material) material = PB(MATERIAL__INIT);
  material.has_value = material.has_friction = true;
  material.value = terrain->material;
  material.friction = terrain->material_friction;
  Pb(Material) * materials[] = {&material};
  if (terrain->material_map != NULL) {
    request.material_map = &map;
    request.n_materials = 1;
    request.materials = materials;
  }
  return scene_send(NULL, &request.base)->terrain->id;
}
