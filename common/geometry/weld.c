#include "common/geometry/weld.h"

#include <float.h>
#include <stdlib.h>

#include "common/base/hash_map.h"

enum { KEY_BYTES = 3 * sizeof(uint32_t) };

// Returns, for each key, the index of the first key that equals it. The caller frees the array.
static uint32_t *find_first_equal(const void *keys, uint32_t count) {
  const uint8_t *bytes = keys;
  size_t size = 2 * (size_t)count + 1;
  uint32_t *slots = memory_zeroed(size, sizeof *slots);
  uint32_t *firsts = memory_zeroed(count + 1, sizeof *firsts);
  // The salt keeps a sender from choosing keys that collide, and does not affect the result. It
  // comes from the system's randomized addresses of the heap and the stack, so that it needs no
  // clock.
  uint64_t salt = hash_mix((uintptr_t)slots) ^ (uintptr_t)&size;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t key[3];
    memcpy(key, bytes + (size_t)i * KEY_BYTES, KEY_BYTES);
    uint64_t hash = hash_mix(hash_mix(hash_mix(salt ^ key[0]) ^ key[1]) ^ key[2]);
    size_t at = (hash >> 32U) * size >> 32U;
    while (slots[at] != 0 &&
           memcmp(key, bytes + (size_t)(slots[at] - 1) * KEY_BYTES, KEY_BYTES) != 0) {
      at = at + 1 < size ? at + 1 : 0;
    }
    slots[at] = slots[at] != 0 ? slots[at] : i + 1;
    firsts[i] = slots[at] - 1;
  }
  free(slots);
  return firsts;
}

// A face that fails this test is too thin to have a normal in single precision.
static bool has_area(const WeldedMesh *weld, WeldedFace face) {
  Point a = weld_point(weld, face.corners[0]);
  Point ab = point_sub(weld_point(weld, face.corners[1]), a);
  Point ac = point_sub(weld_point(weld, face.corners[2]), a);
  return point_length(point_cross(ab, ac)) >
         FLT_EPSILON * fmax(point_dot(ab, ab), point_dot(ac, ac));
}

static WeldedFace sort_corners(WeldedFace face) {
  for (int step = 0; step < 3; step++) {
    uint32_t *pair = &face.corners[step % 2];
    uint32_t first = pair[0];
    if (first > pair[1]) {
      pair[0] = pair[1];
      pair[1] = first;
    }
  }
  return face;
}

WeldedMesh weld_create(const Mesh *mesh, Point shift) {
  WeldedMesh weld = {.positions = memory_zeroed(mesh->vertex_count, sizeof *weld.positions),
                     .vertex_count = mesh->vertex_count,
                     .faces = memory_zeroed(mesh->triangle_count, sizeof *weld.faces),
                     .sources = memory_zeroed(mesh->triangle_count, sizeof *weld.sources)};
  for (uint32_t i = 0; i < mesh->vertex_count; i++) {
    Vec3 position = vector_of_point(point_add_scaled(point_of_vector(mesh->vertices[i]), shift, 1));
    weld.positions[i] = v3_add(position, v3_all(0)); // -0 becomes 0
  }
  uint32_t *firsts = find_first_equal(weld.positions, weld.vertex_count);
  uint32_t count = 0;
  for (uint32_t i = 0; i < mesh->triangle_count; i++) {
    const uint32_t *corners = mesh->triangles[i];
    weld.faces[count] =
        sort_corners((WeldedFace){{firsts[corners[0]], firsts[corners[1]], firsts[corners[2]]}});
    weld.sources[count] = i;
    count += has_area(&weld, weld.faces[count]);
  }
  free(firsts);

  firsts = find_first_equal(weld.faces, count);
  for (uint32_t i = 0; i < count; i++) {
    if (firsts[i] == i) {
      weld.sources[weld.face_count] = weld.sources[i];
      weld.faces[weld.face_count++] = weld.faces[i];
    }
  }
  free(firsts);
  return weld;
}

void weld_destroy(WeldedMesh *weld) {
  free(weld->positions);
  free(weld->faces);
  free(weld->sources);
}
