#include "tests/physics/queries/queries.h"

// A row of a Cast request.
typedef struct RayRow {
  Vec origin;
  float direction[3];
  float max_distance;
  uint64_t ignored_body;
} RayRow;

static Pb(Blob) * blob_of(void *rows, int count, size_t row_size) {
  Pb(Blob) *blob = SCENE_NEW(Pb(Blob), 1);
  jounce__v1__blob__init(blob);
  blob->source_case = PB(BLOB__SOURCE_DATA);
  blob->data = (ProtobufCBinaryData){(size_t)count * row_size, rows};
  return blob;
}

static void *aligned_copy(ProtobufCBinaryData rows) {
  return memcpy(scene_allocate(rows.len, 1), rows.data, rows.len);
}

Pb(Cast) * cast_request(const SceneWorld *world, const TestRay *rays, int count, double radius) {
  RayRow *rows = SCENE_NEW(RayRow, count);
  for (int i = 0; i < count; i++) {
    Vec direction = rays[i].direction;
    rows[i] = (RayRow){scene_absolute(world, rays[i].origin),
                       {(float)direction.x, (float)direction.y, (float)direction.z},
                       (float)rays[i].max_distance,
                       rays[i].ignored_body};
  }
  Pb(Cast) *request = SCENE_NEW(Pb(Cast), 1);
  jounce__v1__cast__init(request);
  request->rays = blob_of(rows, count, sizeof *rows);
  request->has_radius = true;
  request->radius = (float)radius;
  return request;
}

const HitRow *hits_of(const Pb(ServerMessage) * reply) {
  return aligned_copy(scene_accepted(reply)->hits->hits);
}

const HitRow *cast_many(const SceneWorld *world, const TestRay *rays, int count, double radius) {
  const Pb(ServerMessage) *reply =
      scene_send(world, &cast_request(world, rays, count, radius)->base);
  ASSERT(reply->hits->hits.len == (size_t)count * sizeof(HitRow));
  return hits_of(reply);
}

HitRow sphere_cast(const SceneWorld *world, Vec origin, Vec direction, double max_distance,
                   double radius) {
  return *cast_many(world, &(TestRay){origin, direction, max_distance, 0}, 1, radius);
}

HitRow raycast(const SceneWorld *world, Vec origin, Vec direction, double max_distance) {
  return sphere_cast(world, origin, direction, max_distance, 0);
}

const GroundRow *find_ground(const SceneWorld *world, const Vec *points, int count) {
  Vec *absolute = SCENE_NEW(Vec, count);
  for (int i = 0; i < count; i++) {
    absolute[i] = scene_absolute(world, points[i]);
  }
  Pb(FindGround) request = PB(FIND_GROUND__INIT);
  request.points = blob_of(absolute, count, sizeof *absolute);
  ProtobufCBinaryData rows = scene_send(world, &request.base)->ground->samples;
  ASSERT(rows.len == (size_t)count * sizeof(GroundRow));
  return aligned_copy(rows);
}

double ground_height(const SceneWorld *world, double x, double z) {
  return find_ground(world, &(Vec){x, INFINITY, z}, 1)->height;
}

static Pb(Volume) *
    volume_of(const SceneWorld *world, const SceneShape *shape, Vec position, Rotation rotation) {
  Pb(Volume) *volume = SCENE_NEW(Pb(Volume), 1);
  jounce__v1__volume__init(volume);
  volume->shape = shape->message;
  volume->position = scene_write_vec(scene_absolute(world, position));
  volume->orientation = scene_write_rotation(rotation);
  return volume;
}

static const Pb(Overlaps) *
    overlap_many(const SceneWorld *world, Pb(Volume) * *volumes, int count) {
  Pb(Overlap) request = PB(OVERLAP__INIT);
  request.n_volumes = (size_t)count;
  request.volumes = volumes;
  const Pb(Overlaps) *found = scene_send(world, &request.base)->overlaps;
  ASSERT(found->n_counts == (size_t)count);
  return found;
}

const Pb(Overlaps) * overlap(const SceneWorld *world, const SceneShape *shape, Vec position) {
  Pb(Volume) *volume = volume_of(world, shape, position, ROTATION_IDENTITY);
  return overlap_many(world, &volume, 1);
}

TestRay ray_towards(Vec origin, Vec target, double max_distance) {
  Vec exact = vec_unit(vec_sub(target, origin));
  Vec rounded = vec((float)exact.x, (float)exact.y, (float)exact.z);
  return (TestRay){origin, rounded, max_distance, 0};
}

ExactShape draw_exact_shape(SceneRandom *random, int number, double size) {
  Vec half = vec_scale(draw_in_box(random, vec(0.1, 0.1, 0.1), vec(1, 1, 1)), size);
  double radius = half.x / 2;
  switch (number % 3) {
  case 0:
    return (ExactShape){scene_box(2 * half.x, 2 * half.y, 2 * half.z), half, 0};
  case 1:
    return (ExactShape){scene_sphere(radius), VEC_ZERO, radius};
  default:
    return (ExactShape){scene_capsule(radius, 2 * (half.y + radius)), {0, half.y, 0}, radius};
  }
}

// The normal leads back to a point of the surface, and a little way along it there is nothing.
// `early` has the distance at which a slightly larger ball touches each piece.
static void check_normal(ConvexPieces pieces, const double *early, TestRay ray, HitRow hit,
                         double radius) {
  Vec normal = vec_of_floats(hit.normal);
  Vec center = vec_add_scaled(ray.origin, ray.direction, hit.distance);
  Vec contact = vec_add_scaled(center, normal, -radius);
  double from_contact = INFINITY;
  double from_above = -INFINITY;
  for (int i = 0; i < pieces.count; i++) {
    if (early[i] <= hit.distance + MM) {
      const ConvexPiece *piece = &pieces.items[i];
      from_contact = fmin(from_contact, convex_distance(piece, contact));
      from_above = fmax(from_above, convex_distance(piece, vec_add_scaled(contact, normal, 0.004)));
    }
  }
  ASSERT_LT(from_contact, 2 * MM);
  ASSERT_LT(vec_dot(normal, ray.direction), 0.01);
  ASSERT_GT(from_above, 0.003);
}

void check_casts(const SceneWorld *world, ConvexPieces pieces, const TestRay *rays, int count,
                 double radius, double slack) {
  enum { NORMALS_TO_CHECK = 60 };
  const HitRow *hits = cast_many(world, rays, count, radius);
  double *early = SCENE_NEW(double, pieces.count);
  int certain_hits = 0;
  int normals_checked = 0;
  for (int r = 0; r < count; r++) {
    HitRow hit = hits[r];
    TestRay ray = rays[r];
    ray.direction = vec_unit(ray.direction);
    double earliest = INFINITY;
    double earliest_on_named_body = INFINITY;
    double latest = INFINITY;
    for (int i = 0; i < pieces.count; i++) {
      const ConvexPiece *piece = &pieces.items[i];
      early[i] =
          convex_first_touch(piece, radius + slack, ray.origin, ray.direction, ray.max_distance);
      if (early[i] < latest) {
        latest = fmin(latest, convex_first_touch(piece, radius - slack, ray.origin, ray.direction,
                                                 ray.max_distance));
      }
      earliest = fmin(earliest, early[i]);
      if (piece->body == hit.body) {
        earliest_on_named_body = fmin(earliest_on_named_body, early[i]);
      }
    }
    certain_hits += latest < INFINITY;
    ASSERT(hit.distance >= earliest - slack);
    ASSERT(hit.distance <= latest + slack);
    if (isinf(hit.distance)) {
      ASSERT(hit.body == 0);
      continue;
    }
    ASSERT(earliest_on_named_body <= hit.distance + slack);
    ASSERT_NEAR(vec_length(vec_of_floats(hit.normal)), 1, 1e-5);
    if (hit.distance == 0 && radius > 0) {
      ASSERT_LT(vec_dot(vec_of_floats(hit.normal), ray.direction), -0.999);
    } else if (hit.distance > 0 && slack == MM && normals_checked++ < NORMALS_TO_CHECK) {
      check_normal(pieces, early, ray, hit, radius);
    }
  }
  ASSERT_GT(certain_hits, 0.2 * count);
}

static int index_of(uint64_t body, const uint64_t *bodies, int count) {
  for (int i = 0; i < count; i++) {
    if (bodies[i] == body) {
      return i;
    }
  }
  return -1;
}

void check_overlaps(const SceneWorld *world, ConvexPieces pieces, const Vec *positions, int count,
                    double size, double slack) {
  SceneRandom random = {7};
  Pb(Volume) **requested = SCENE_NEW(Pb(Volume) *, count);
  ConvexPiece *volumes = SCENE_NEW(ConvexPiece, count);
  for (int v = 0; v < count; v++) {
    ExactShape exact = draw_exact_shape(&random, v, size);
    Rotation rotation = draw_rotation(&random);
    requested[v] = volume_of(world, exact.shape, positions[v], rotation);
    volumes[v] = convex_box(0, positions[v], rotation, exact.half_size, exact.radius);
  }
  const Pb(Overlaps) *found = overlap_many(world, requested, count);
  int certainly_touching = 0;
  int certainly_free = 0;
  for (int v = 0, first = 0; v < count; first += (int)found->counts[v++]) {
    int listed = (int)found->counts[v];
    const uint64_t *bodies = listed > 0 ? found->bodies + first : NULL;
    bool *is_plausible = SCENE_NEW(bool, listed + 1);
    bool must_touch = false;
    bool may_touch = false;
    for (int i = 0; i < pieces.count; i++) {
      const ConvexPiece *piece = &pieces.items[i];
      if (convex_gap(&volumes[v], slack, piece).least > 0) {
        continue;
      }
      may_touch = true;
      int index = index_of(piece->body, bodies, listed);
      if (index >= 0) {
        is_plausible[index] = true;
      }
      if (convex_gap(&volumes[v], -slack, piece).most <= 1e-9) {
        must_touch = true;
        ASSERT(index >= 0);
      }
    }
    for (int i = 0; i < listed; i++) {
      ASSERT(is_plausible[i]);
      ASSERT(i == 0 || bodies[i - 1] < bodies[i]);
    }
    certainly_touching += must_touch;
    certainly_free += !may_touch;
  }
  ASSERT_GT(certainly_touching, 0.15 * count);
  ASSERT_GT(certainly_free, 0.05 * count);
}
