#include "server/sim/assets/shape_content.h"

#include "common/base/array.h"
#include "common/base/hash_map.h"
#include "common/defs/space_values.h"
#include "common/wire/arena.h"
#include "server/sim/assets/compound.h"

typedef struct ContentBuilder {
  Arena arena;
  ARRAY(Pb(Child) *) children;
  ARRAY(uint32_t) numbers;
  ARRAY(uint32_t) hull_numbers;
  ARRAY(Pb(Child) *) hulls;
  ARRAY(CookedMesh *) held; // A reference to each mesh that has been named.
  HashMap hull_of_mesh;     // From the address of a hull's mesh to its number plus 1.
} ContentBuilder;

static void shape_content_pack(const Pb(ShapeContent) * content, Bytes *packed) {
  protobuf_c_message_pack(&content->base,
                          bytes_extend(packed, protobuf_c_message_get_packed_size(&content->base)));
}

static void *copy_to_arena(ContentBuilder *builder, const void *from, size_t size) {
  return memcpy(arena_allocate(&builder->arena, size), from, size);
}

// Returns the hull's number plus 1.
static uint32_t add_hull(ContentBuilder *builder, double *points, size_t count) {
  Pb(Child) hull = PB(CHILD__INIT);
  hull.points = points;
  hull.n_points = count;
  Pb(Child) *kept = copy_to_arena(builder, &hull, sizeof hull);
  array_push(&builder->hulls, kept);
  return (uint32_t)builder->hulls.count;
}

static uint32_t add_hull_of_mesh(ContentBuilder *builder, const CookedMesh *mesh) {
  uint32_t number = hash_map_get(&builder->hull_of_mesh, (uintptr_t)mesh);
  if (number == HASH_MAP_NONE) {
    size_t count = 3 * (size_t)mesh->hull->vertex_count;
    double *points = arena_allocate(&builder->arena, count * sizeof *points);
    convex_hull_write_vertices(mesh->hull, points);
    number = add_hull(builder, points, count);
    hash_map_put(&builder->hull_of_mesh, (uintptr_t)mesh, number);
  }
  return number;
}

static bool add_child(ContentBuilder *builder, Pb(Child) child, uint32_t number, uint32_t hull,
                      Status *status) {
  if (builder->children.count == COMPOUND_MAX_CHILDREN) {
    return status_fail(status, STATUS_TOO_LARGE, "",
                       "with those of compounds, it is past the limit of %u children",
                       COMPOUND_MAX_CHILDREN);
  }
  child.shape = hull == 0 ? child.shape : NULL;
  child.n_points = 0;
  Pb(Child) *kept = copy_to_arena(builder, &child, sizeof child);
  array_push(&builder->children, kept);
  array_push(&builder->numbers, number);
  array_push(&builder->hull_numbers, hull);
  return true;
}

// A child of a compound that is itself the child `outer`, as a child of the whole.
static Pb(Child) nested_child(ContentBuilder *builder, const Pb(Child) * outer,
                              const Motion *outer_pose, Pb(Child) child) {
  Motion pose;
  Status checked_when_cooked;
  read_motion(child.position, child.orientation, NULL, NULL, &pose, &checked_when_cooked);
  Pb(Vec3) position = write_point(point_add_scaled(
      outer_pose->position, point_rotate(outer_pose->orientation, pose.position), outer->scale));
  Pb(Quat) orientation = write_rotation(quat_multiply(outer_pose->orientation, pose.orientation));
  child.position = copy_to_arena(builder, &position, sizeof position);
  child.orientation = copy_to_arena(builder, &orientation, sizeof orientation);
  child.scale *= outer->scale;
  child.friction = child.has_friction ? child.friction : outer->friction;
  child.restitution = child.has_restitution ? child.restitution : outer->restitution;
  child.density = child.has_density ? child.density : outer->density;
  child.tag = child.tag != 0 ? child.tag : outer->tag;
  child.has_friction = child.has_friction || outer->has_friction;
  child.has_restitution = child.has_restitution || outer->has_restitution;
  child.has_density = child.has_density || outer->has_density;
  child.has_scale = child.has_tag = true;
  return child;
}

static bool add_compound(ContentBuilder *builder, const CookedMesh *mesh, const Pb(Child) * outer,
                         const Motion *pose, uint32_t number, Status *status) {
  const Bytes *packed = &mesh->asset->parts[ASSET_PARTS - 1];
  ProtobufCAllocator allocator = arena_allocator(&builder->arena);
  const Pb(CompoundContent) *content =
      jounce__v1__shape_content__unpack(&allocator, packed->size, packed->data)->compound;
  uint32_t hulls_before = (uint32_t)builder->hulls.count;
  for (size_t i = 0; i < content->n_hulls; i++) {
    add_hull(builder, content->hulls[i]->points, content->hulls[i]->n_points);
  }
  bool ok = true;
  for (size_t i = 0; ok && i < content->n_children; i++) {
    uint32_t hull = content->hull_numbers[i];
    ok = add_child(builder, nested_child(builder, outer, pose, *content->children[i]), number,
                   hull != 0 ? hulls_before + hull : 0, status);
  }
  return ok;
}

static bool add_given(ContentBuilder *builder, ShapeCooker *cooker, const Pb(Child) * child,
                      uint32_t number, Status *status) {
  Motion pose;
  Material material;
  if (!child_read(child, &pose, &material, status)) {
    return false;
  }
  if ((child->shape != NULL) == (child->n_points > 0)) {
    return status_fail(status, STATUS_INVALID, "", "it needs either `shape` or `points`");
  }
  if (child->shape == NULL || child->shape->kind_case != PB(SHAPE__KIND_MESH)) {
    return add_child(builder, *child, number,
                     child->shape == NULL ? add_hull(builder, child->points, child->n_points) : 0,
                     status);
  }
  CookedMesh *mesh = shape_cooker_find(cooker, child->shape->mesh, "shape.mesh", status);
  if (mesh == NULL) {
    return false;
  }
  array_push(&builder->held, mesh);
  if (mesh->shape_type == SHAPE_COMPOUND) {
    return add_compound(builder, mesh, child, &pose, number, status);
  }
  return mesh->shape_type == SHAPE_CONVEX_HULL
             ? add_child(builder, *child, number, add_hull_of_mesh(builder, mesh), status)
             : status_fail(
                   status, STATUS_INVALID, "shape.mesh",
                   "a child cannot be a voxelized mesh or a level; decompose it into hulls");
}

bool compound_content_pack(ShapeCooker *cooker, Pb(Child) *const *children, size_t count,
                           Bytes *packed, Status *status) {
  if (count < 1 || count > COMPOUND_MAX_CHILDREN) {
    return status_fail(status, count < 1 ? STATUS_INVALID : STATUS_TOO_LARGE, "children",
                       "there are %zu, and a compound takes 1 to %u", count, COMPOUND_MAX_CHILDREN);
  }
  ContentBuilder builder = {.arena.limit = SIZE_MAX};
  bool ok = true;
  for (uint32_t i = 0; ok && i < count; i++) {
    ok = add_given(&builder, cooker, children[i], i, status) ||
         status_nest(status, "children[%u]", i);
  }
  if (ok) {
    Pb(CompoundContent) compound = PB(COMPOUND_CONTENT__INIT);
    compound.n_children = compound.n_numbers = compound.n_hull_numbers = builder.children.count;
    compound.children = builder.children.items;
    compound.numbers = builder.numbers.items;
    compound.hull_numbers = builder.hull_numbers.items;
    compound.n_hulls = builder.hulls.count;
    compound.hulls = builder.hulls.items;
    Pb(ShapeContent) content = PB(SHAPE_CONTENT__INIT);
    content.kind_case = PB(SHAPE_CONTENT__KIND_COMPOUND);
    content.compound = &compound;
    shape_content_pack(&content, packed);
  }
  for (size_t i = 0; i < builder.held.count; i++) {
    shape_cooker_release(builder.held.items[i]);
  }
  array_free(&builder.children);
  array_free(&builder.numbers);
  array_free(&builder.hull_numbers);
  array_free(&builder.hulls);
  array_free(&builder.held);
  hash_map_free(&builder.hull_of_mesh);
  arena_deinit(&builder.arena);
  return ok;
}

void hull_content_pack(uint32_t max_vertices, Bytes *packed) {
  Pb(ShapeContent) content = PB(SHAPE_CONTENT__INIT);
  content.kind_case = PB(SHAPE_CONTENT__KIND_HULL_MAX_VERTICES);
  content.hull_max_vertices = max_vertices;
  shape_content_pack(&content, packed);
}

void level_content_pack(const Bytes *triangle_materials, Pb(SurfaceMaterial) * *materials,
                        size_t count, Bytes *packed) {
  Pb(LevelMaterials) level = PB(LEVEL_MATERIALS__INIT);
  level.has_triangle_materials = true;
  level.triangle_materials =
      (ProtobufCBinaryData){triangle_materials->size, triangle_materials->data};
  level.materials = materials;
  level.n_materials = count;
  Pb(ShapeContent) content = PB(SHAPE_CONTENT__INIT);
  content.kind_case = PB(SHAPE_CONTENT__KIND_LEVEL);
  content.level = &level;
  shape_content_pack(&content, packed);
}
