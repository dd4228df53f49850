// Prints a line of JSON for each mesh file named: its vertices and triangles, or its error.
#include <jansson.h>
#include <stdio.h>

#include "server/import/mesh_file.h"

static json_t *describe(const char *path) {
  Bytes vertices = {0};
  Bytes triangles = {0};
  Status status = {0};
  json_t *line = json_object();
  if (mesh_file_read(path, 1, &vertices, &triangles, NULL, &status)) {
    json_t *coordinates = json_array();
    json_t *indices = json_array();
    for (size_t i = 0; i < vertices.size / sizeof(float); i++) {
      json_t *number = json_real(((const float *)vertices.data)[i]);
      json_array_append_new(coordinates, number != NULL ? number : json_null());
    }
    for (size_t i = 0; i < triangles.size / sizeof(uint32_t); i++) {
      json_array_append_new(indices, json_integer(((const uint32_t *)triangles.data)[i]));
    }
    json_object_set_new(line, "vertices", coordinates);
    json_object_set_new(line, "triangles", indices);
  } else {
    json_object_set_new(line, "error", json_string(status.message));
  }
  bytes_free(&vertices);
  bytes_free(&triangles);
  return line;
}

int main(int count, char **arguments) {
  for (int i = 1; i < count; i++) {
    json_t *line = describe(arguments[i]);
    json_dumpf(line, stdout, JSON_COMPACT);
    putchar('\n');
    fflush(stdout);
    json_decref(line);
  }
  return 0;
}
