#include "common/geometry/edge_splits.h"

static const uint32_t spare_faces = 65536;

static uint64_t edge_key(uint32_t a, uint32_t b) {
  return a < b ? (uint64_t)a << 32U | b : (uint64_t)b << 32U | a;
}

// The new vertices from `first` up to `end` lie in that order between `a` and `b`.
// NOLINTNEXTLINE(misc-no-recursion): each call halves them
static void divide_edge(EdgeSplits *splits, uint32_t a, uint32_t b, uint32_t first, uint32_t end) {
  if (first < end) {
    uint32_t middle = (first + end) / 2;
    hash_map_put(&splits->split_vertices, edge_key(a, b), middle);
    divide_edge(splits, a, middle, first, middle);
    divide_edge(splits, middle, b, middle + 1, end);
  }
}

void edge_splits_add(EdgeSplits *splits, const WeldedMesh *weld, const uint32_t *ends,
                     uint32_t faces, const double *fractions, uint32_t count) {
  if (splits->added_faces + (uint64_t)count * faces > weld->face_count + spare_faces) {
    return;
  }
  splits->added_faces += count * faces;
  uint32_t first = weld->vertex_count + (uint32_t)splits->positions.count;
  Point start = weld_point(weld, ends[0]);
  Point span = point_sub(weld_point(weld, ends[1]), start);
  for (uint32_t i = 0; i < count; i++) {
    Vec3 position = vector_of_point(point_add_scaled(start, span, fractions[i]));
    array_push(&splits->positions, position);
  }
  divide_edge(splits, ends[0], ends[1], first, first + count);
}

// Splits a face in two at one of its split edges, and appends the second half. Returns false if the
// face has no such edge.
static bool split_face(const EdgeSplits *splits, WeldedMesh *weld, uint32_t face_index,
                       bool *touched) {
  WeldedFace *face = &weld->faces[face_index];
  for (int side = 0; side < 3; side++) {
    int next = (side + 1) % 3;
    uint32_t middle =
        hash_map_get(&splits->split_vertices, edge_key(face->corners[side], face->corners[next]));
    if (middle != HASH_MAP_NONE) {
      touched[middle] = true;
      touched[face->corners[0]] = touched[face->corners[1]] = touched[face->corners[2]] = true;
      weld->sources[weld->face_count] = weld->sources[face_index];
      WeldedFace *other = &weld->faces[weld->face_count++];
      *other = *face;
      other->corners[side] = face->corners[next] = middle;
      return true;
    }
  }
  return false;
}

bool *edge_splits_apply(const EdgeSplits *splits, WeldedMesh *weld) {
  uint32_t added = (uint32_t)splits->positions.count;
  weld->positions =
      memory_resize(weld->positions, weld->vertex_count + added, sizeof *weld->positions);
  memcpy(weld->positions + weld->vertex_count, splits->positions.items,
         added * sizeof *weld->positions);
  weld->vertex_count += added;
  weld->faces =
      memory_resize(weld->faces, weld->face_count + splits->added_faces, sizeof *weld->faces);
  weld->sources =
      memory_resize(weld->sources, weld->face_count + splits->added_faces, sizeof *weld->sources);
  bool *touched = memory_zeroed(weld->vertex_count, sizeof *touched);
  for (uint32_t face_index = 0; face_index < weld->face_count;) {
    face_index += !split_face(splits, weld, face_index, touched);
  }
  return touched;
}

void edge_splits_free(EdgeSplits *splits) {
  hash_map_free(&splits->split_vertices);
  array_free(&splits->positions);
}
