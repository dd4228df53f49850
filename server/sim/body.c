#include "server/sim/body.h"

#include <inttypes.h>

#include "server/sim/joint.h"
#include "server/sim/staging.h"
#include "shaders/physics/math/position.h"

// Keeps ids under 2^53, so that JavaScript can hold them in a number.
static const uint32_t last_generation = (1U << (53 - ID_INDEX_BITS)) - 1;

Motion motion_of_body(BodyState body, const BodyProperties *properties) {
  return (Motion){point_of_position(body_origin(body, properties->origin)), body.orientation,
                  body.velocity, body.angular_velocity};
}

static WorldPage *add_page(World *world) {
  world->pages = memory_resize(world->pages, ++world->page_count, sizeof *world->pages);
  world->records =
      memory_resize(world->records, world->page_count, PAGE_SLOTS * sizeof(BodyRecord));
  memset(world_body_record(world, (world->page_count - 1) * PAGE_SLOTS), 0,
         PAGE_SLOTS * sizeof(BodyRecord));
  WorldPage *page = &world->pages[world->page_count - 1];
  *page = (WorldPage){.store_page = NO_PAGE, .first_end = NEVER};
  return page;
}

static void acquire_store_page(Sim *sim, WorldPage *page) {
  if (page->store_page == NO_PAGE) {
    page->store_page = sim->free_pages[--sim->free_page_count];
    sim->page_end = page->store_page < sim->page_end ? sim->page_end : page->store_page + 1;
  }
}

static WorldPage *find_open_page(World *world) {
  for (; world->first_open_page < world->page_count; world->first_open_page++) {
    WorldPage *page = &world->pages[world->first_open_page];
    if ((page->alive | page->retired) != UINT32_MAX) {
      return page;
    }
  }
  return add_page(world);
}

BodyDef body_def_of_model(const World *world, uint32_t model) {
  return (BodyDef){world->models[model].properties, world->models[model].collider, .model = model};
}

// Adds a body to the world's counts, or with a `sign` of -1 subtracts it.
static void count_body(Sim *sim, World *world, const BodyRecord *record, int sign) {
  uint32_t one = (uint32_t)sign;
  world->body_count += one;
  world->controlled_counts[record->controller] += one;
  world->bouncing_count += one * record->bounces;
  world->non_box_count += one * !body_record_has(record, TRAIT_FILLS_HULL);
  world->fixed_box_count +=
      one * (body_record_has(record, TRAIT_FILLS_HULL) && record->body_type != BODY_DYNAMIC);
  world->extended_count += one * record->is_extended;
  world->compound_count += one * body_record_has(record, TRAIT_CHILDREN);
  world->round_count += one * body_record_has(record, TRAIT_ROUND);
  world->level_count += one * body_record_has(record, TRAIT_TRIANGLES);
  world->floor_count +=
      one * (body_record_has(record, TRAIT_TRIANGLES) || record->body_type == BODY_KINEMATIC);
  world->version++;
  world_note_change(world, record);
  sim->body_count += one;
  world_write_counts(sim, world);
}

// Spawns take the lowest free indices, which may be on pages that have left the store.
static bool has_pages(const Sim *sim, const World *world, int64_t spawns) {
  int64_t pages = sim->free_page_count;
  for (uint32_t i = world->first_open_page;
       spawns > 0 && spawns >= pages * PAGE_SLOTS && i < world->page_count; i++) {
    const WorldPage *page = &world->pages[i];
    int open = __builtin_popcount(~(page->alive | page->retired));
    spawns -= open;
    pages -= open > 0 && page->store_page == NO_PAGE;
  }
  return pages >= 0 && spawns <= pages * PAGE_SLOTS;
}

// A page stays with its world for as long as one body is on it. So worlds that have thinned out can
// hold all pages while the store is under its limit of bodies. Returns false.
static bool fail_for_pages(const Sim *sim, Status *status) {
  const char *sparsest = "";
  uint32_t sparsest_pages = 0;
  uint32_t sparsest_bodies = 0;
  for (uint32_t world_index = 0; world_index < sim->world_end; world_index++) {
    const World *world = sim->worlds[world_index];
    uint32_t pages = 0;
    for (uint32_t i = 0; world != NULL && i < world->page_count; i++) {
      pages += world->pages[i].store_page != NO_PAGE;
    }
    if (pages > 0 &&
        pages * PAGE_SLOTS - world->body_count >= sparsest_pages * PAGE_SLOTS - sparsest_bodies) {
      sparsest = world->name;
      sparsest_pages = pages;
      sparsest_bodies = world->body_count;
    }
  }
  return status_fail(status, STATUS_FULL, "",
                     "the store has too few free pages of %d bodies (--max-bodies): world \"%s\" "
                     "holds %u for %u bodies, and a page is freed only with its last body",
                     PAGE_SLOTS, sparsest, sparsest_pages, sparsest_bodies);
}

static bool check_limits(const Sim *sim, const World *world, BodyDemand need, Status *status) {
  if (world->quota.bodies > 0 && world->body_count + need.bodies > world->quota.bodies) {
    return status_fail(status, STATUS_FULL, "",
                       "world \"%s\" has %u bodies and a quota of %u, so %" PRId64
                       " more cannot spawn",
                       world->name, world->body_count, world->quota.bodies, need.bodies);
  }
  if (sim->body_count + need.bodies > sim->config.max_bodies) {
    return status_fail(status, STATUS_FULL, "",
                       "the store is full, with %u bodies under a limit of %u (--max-bodies), so "
                       "%u more cannot spawn",
                       sim->body_count, sim->config.max_bodies, need.spawns);
  }
  return has_pages(sim, world, need.spawns) || fail_for_pages(sim, status);
}

// An upper bound on the pool pages that spawns take, which looks at no page: those of the world's
// pages that have no body of the kind, and those that the spawns add.
static uint32_t most_pool_pages(const World *world, BodyDemand need, uint32_t controller) {
  return min_uint(need.controlled[controller], world->page_count -
                                                   world->controlled_pages[controller] +
                                                   need.spawns / PAGE_SLOTS + 1);
}

// Another upper bound: the pages with the lowest free indices, unless they have a pool page, and
// one for each removal, which frees an index anywhere.
static uint32_t count_pool_pages(const ControllerPool *pool, const World *world, BodyDemand need) {
  int64_t pages = need.spawns - need.bodies;
  int64_t left = need.spawns;
  for (uint32_t i = world->first_open_page; left > 0 && i < world->page_count; i++) {
    const WorldPage *page = &world->pages[i];
    int open = __builtin_popcount(~(page->alive | page->retired));
    left -= open;
    pages += open > 0 &&
             (page->store_page == NO_PAGE || pool->uses[page->store_page].pool_page == NO_PAGE);
  }
  return (uint32_t)(pages + (left > 0 ? (left + PAGE_SLOTS - 1) / PAGE_SLOTS : 0));
}

// Takes back a pool's idle pages, once no staged command can reach them.
static void trim_pool(Sim *sim, ControllerPool *pool) {
  if (pool->idle_pages > 0 && sim->staged.commands > 0) {
    staging_flush(sim);
  }
  controller_pool_trim(pool);
}

static uint32_t pool_pages_needed(const ControllerPool *pool, const World *world, BodyDemand need) {
  uint32_t most = most_pool_pages(world, need, pool->controller);
  return most <= controller_pool_available(pool)
             ? most
             : min_uint(most, count_pool_pages(pool, world, need));
}

bool body_reserve_room(Sim *sim, const World *world, BodyDemand need, Status *status) {
  bool ok = check_limits(sim, world, need, status);
  for (uint32_t controller = CONTROLLER_NONE + 1; ok && controller < CONTROLLER_COUNT;
       controller++) {
    ControllerPool *pool = &sim->controller_pools[controller];
    if (pool_pages_needed(pool, world, need) > controller_pool_available(pool)) {
      trim_pool(sim, pool);
      ok = controller_pool_reserve(pool, sim->gpu, pool_pages_needed(pool, world, need), status);
    }
  }
  return ok;
}

// Makes sure that one of a world's pages can take a body of a kind. It does nothing for a spawn
// that body_reserve_room has counted.
static bool reserve_pool_page(Sim *sim, const WorldPage *page, uint32_t controller,
                              Status *status) {
  ControllerPool *pool = &sim->controller_pools[controller];
  uint32_t store_page =
      page->store_page != NO_PAGE ? page->store_page : sim->free_pages[sim->free_page_count - 1];
  if (controller == CONTROLLER_NONE || controller_pool_available(pool) > 0 ||
      pool->uses[store_page].pool_page != NO_PAGE) {
    return true;
  }
  trim_pool(sim, pool);
  return controller_pool_reserve(pool, sim->gpu, 1, status);
}

uint32_t body_controller_ref(const Sim *sim, const World *world, uint32_t index, uint32_t model) {
  const ControllerPool *pool = &sim->controller_pools[world_body_record(world, index)->controller];
  return controller_ref_of(world->models[model].index,
                           controller_pool_page(pool, world_slot(world, index)));
}

// Gives a new body its place in its kind's pool, if it has a controller. Returns its header.
static BodyHeader attach_controller(Sim *sim, World *world, uint32_t index) {
  const BodyRecord *record = world_body_record(world, index);
  if (record->controller == CONTROLLER_NONE) {
    return (BodyHeader){record->generation, 0};
  }
  uint32_t slot = world_slot(world, index);
  world->controlled_pages[record->controller] +=
      controller_pool_add(&sim->controller_pools[record->controller], slot);
  body_reset_controls(sim, record->controller, slot);
  return (BodyHeader){record->generation, body_controller_ref(sim, world, index, record->model)};
}

// Records and counts the body as `def` describes it, and returns its properties for the device.
static BodyProperties apply_def(Sim *sim, World *world, BodyRecord *record, const BodyDef *def) {
  BodyProperties properties = def->properties;
  // Compaction may have moved the mesh since the definition was made.
  if (def->collider != NULL) {
    properties.sdf.first_word = def->collider->allocation.first_word;
  }
  properties.look = record->look =
      looks_acquire(&world->looks, &properties, def->collider, def->model);
  record->body_type = (uint8_t)properties.body_type;
  record->controller = (uint8_t)properties.controller;
  record->shape_type = (uint8_t)properties.shape_type;
  record->bounces = properties.restitution > 0 || properties.part_restitution > 0;
  // The last two are the other bodies that kernels/narrowphase/resolve_surfaces.comp takes.
  record->is_extended = shape_has(properties.shape_type, TRAIT_EXTENDED) ||
                        (def->collider != NULL && def->collider->mesh->materials != NULL) ||
                        (properties.radius > 0 && v3_differs(properties.hull.center, v3_all(0)));
  record->model = (uint16_t)def->model;
  count_body(sim, world, record, 1);
  return properties;
}

BodyProperties body_change_def(Sim *sim, World *world, uint64_t id, const BodyDef *def) {
  BodyRecord *record = world_body_record(world, id_index(id));
  uint32_t old_look = record->look;
  count_body(sim, world, record, -1);
  BodyProperties properties = apply_def(sim, world, record, def);
  looks_release(sim, &world->looks, old_look);
  return properties;
}

void body_set_lifetime(World *world, uint64_t id, double seconds) {
  // A time given as a whole number of ticks means that number, however it was rounded.
  uint64_t ticks = (uint64_t)fmax(ceil(seconds / world->tick_seconds - 1e-6), 1);
  body_set_end_tick(world, id, seconds > 0 ? world->tick + ticks : NEVER);
}

void body_set_end_tick(World *world, uint64_t id, uint64_t end_tick) {
  WorldPage *page = &world->pages[id_index(id) / PAGE_SLOTS];
  world_body_record(world, id_index(id))->end_tick = end_tick;
  page->first_end = end_tick < page->first_end ? end_tick : page->first_end;
  world->first_end = end_tick < world->first_end ? end_tick : world->first_end;
}

bool body_spawn(Sim *sim, World *world, const BodyDef *def, const Motion *motion, uint64_t *id,
                Status *status) {
  if (!check_limits(sim, world, (BodyDemand){.bodies = 1, .spawns = 1}, status)) {
    return false;
  }
  WorldPage *page = find_open_page(world);
  if (!reserve_pool_page(sim, page, def->properties.controller, status)) {
    return false;
  }
  acquire_store_page(sim, page);
  uint32_t lane = (uint32_t)__builtin_ctz(~(page->alive | page->retired));
  uint32_t index = world->first_open_page * PAGE_SLOTS + lane;
  page->alive |= 1U << lane;
  BodyRecord *record = world_body_record(world, index);
  *record = (BodyRecord){.tag = def->tag, .generation = record->generation + 1};
  *id = world_body_id(world, index);
  body_set_lifetime(world, *id, def->lifetime);
  world->has_thresholds = world->has_thresholds || def->properties.contact_threshold > 0;

  Command *command = staging_add_command(sim, world, index, COMMAND_REPLACE);
  command->properties = apply_def(sim, world, record, def);
  command->header = attach_controller(sim, world, index);
  Vec3 to_center = v3_scale(quat_rotate(motion->orientation, def->properties.origin), -1.0f);
  command->body = (BodyState){position_move(position_of_point(motion->position), to_center),
                              motion->orientation, motion->velocity, motion->angular_velocity};
  return true;
}

bool body_restore_id(World *world, uint64_t id, Removal reason, Status *status) {
  uint64_t generation = id >> ID_INDEX_BITS;
  if (!status_check_range(status, "generation", (double)generation, 1, last_generation)) {
    return false;
  }
  uint32_t lane = id_index(id) % PAGE_SLOTS;
  WorldPage *page = lane == 0 ? add_page(world) : &world->pages[world->page_count - 1];
  *world_body_record(world, (world->page_count - 1) * PAGE_SLOTS + lane) =
      (BodyRecord){.generation = (uint32_t)generation, .removal = (uint8_t)reason};
  page->retired |= reason != REMOVAL_NONE && generation == last_generation ? 1U << lane : 0;
  return true;
}

bool body_restore(Sim *sim, World *world, uint64_t id, const BodyDef *def, uint32_t look,
                  SlotState *state, Status *status) {
  uint32_t index = id_index(id);
  WorldPage *page = &world->pages[index / PAGE_SLOTS];
  if (!check_limits(sim, world, (BodyDemand){.bodies = 1}, status)) {
    return false;
  }
  if (page->store_page == NO_PAGE && sim->free_page_count == 0) {
    return fail_for_pages(sim, status);
  }
  const ControllerPool *pool = &sim->controller_pools[def->properties.controller];
  uint32_t pool_size = pool->pages.size;
  if (!reserve_pool_page(sim, page, def->properties.controller, status) ||
      (pool->pages.size != pool_size &&
       !checkpoint_staging_reserve(sim->checkpoint_staging, status))) {
    return false;
  }
  acquire_store_page(sim, page);
  page->alive |= 1U << (index % PAGE_SLOTS);
  BodyRecord *record = world_body_record(world, index);
  record->tag = def->tag;
  record->end_tick = NEVER;
  world->has_thresholds = world->has_thresholds || def->properties.contact_threshold > 0;
  WorldLooks *looks = &world->looks;
  uint32_t last = looks->last_number;
  bool is_free = look > 0 && look <= last && looks_find(looks, look) == NULL;
  looks->last_number = is_free ? look - 1 : last;
  state->properties = apply_def(sim, world, record, def);
  looks->last_number = is_free ? last : looks->last_number;
  state->header = attach_controller(sim, world, index);
  return true;
}

bool body_check(const World *world, uint64_t id, Status *status) {
  static const char *const reason_texts[] = {
      [REMOVAL_NONE] = "does not exist",
      [REMOVAL_REQUESTED] = "was removed",
      [REMOVAL_OUT_OF_BOUNDS] = "left the bounds and was removed",
      [REMOVAL_NOT_FINITE] = "became non-finite and was removed",
      [REMOVAL_EXPIRED] = "reached the end of its lifetime"};
  uint32_t index = id_index(id);
  Removal reason = REMOVAL_NONE;
  if (index / PAGE_SLOTS < world->page_count && id != index && id == world_body_id(world, index)) {
    reason = world_body_record(world, index)->removal;
    if (reason == REMOVAL_NONE) {
      return true;
    }
  }
  return status_fail(status, STATUS_NOT_FOUND, "body", "body %" PRIu64 " of world \"%s\" %s", id,
                     world->name, reason_texts[reason]);
}

bool body_is_alive(const World *world, uint64_t id) {
  return id == world_body_id(world, id_index(id)) &&
         body_record(world, id)->removal == REMOVAL_NONE;
}

const BodyRecord *body_record(const World *world, uint64_t id) {
  return world_body_record(world, id_index(id));
}

uint64_t body_free_index(Sim *sim, World *world, uint32_t index, Removal reason) {
  uint32_t page_index = index / PAGE_SLOTS;
  uint32_t bit = 1U << (index % PAGE_SLOTS);
  WorldPage *page = &world->pages[page_index];
  BodyRecord *record = world_body_record(world, index);
  joint_clear_list(sim, world, &record->first_joint);
  record->removal = (uint8_t)reason;
  if (record->controller != CONTROLLER_NONE) {
    world->controlled_pages[record->controller] -= controller_pool_remove(
        &sim->controller_pools[record->controller], world_slot(world, index));
  }
  page->alive &= ~bit;
  page->retired |= record->generation == last_generation ? bit : 0;
  if (page->alive == 0) {
    sim->free_pages[sim->free_page_count++] = page->store_page;
    page->store_page = NO_PAGE;
  }
  world->first_open_page =
      page_index < world->first_open_page ? page_index : world->first_open_page;
  count_body(sim, world, record, -1);
  looks_release(sim, &world->looks, record->look);
  return world_body_id(world, index);
}

uint64_t body_remove_silently(Sim *sim, World *world, uint32_t index, Removal reason) {
  staging_add_command(sim, world, index, COMMAND_REPLACE);
  return body_free_index(sim, world, index, reason);
}

void body_remove(Sim *sim, World *world, uint64_t id) {
  body_remove_silently(sim, world, id_index(id), REMOVAL_REQUESTED);
  if (sim->listener.removed != NULL) {
    sim->listener.removed(sim->listener.user, world, REMOVAL_REQUESTED, &id, 1);
  }
}

void body_clear_world(Sim *sim, World *world, bool static_too) {
  // Backwards, so that the pages are handed out again in rising order.
  for (uint32_t i = world->page_count; i-- > 0;) {
    for (uint32_t left = world->pages[i].alive; left != 0; left &= left - 1) {
      uint32_t index = i * PAGE_SLOTS + (uint32_t)__builtin_ctz(left);
      const BodyRecord *record = world_body_record(world, index);
      if (static_too || record->body_type != BODY_STATIC) {
        body_remove_silently(sim, world, index, REMOVAL_REQUESTED);
      }
    }
  }
}

const BodyReadback *body_read_back(Sim *sim, const World *world, const uint64_t *ids,
                                   uint32_t count, Status *status) {
  for (uint32_t i = 0; i < count; i++) {
    sim->tables->readbacks[i].slot = world_slot(world, id_index(ids[i]));
  }
  GpuResult result;
  return sim_submit(sim, (GpuWork){.readbacks = count}, &result, status) ? sim->tables->readbacks
                                                                         : NULL;
}

void body_request_driven_state(Sim *sim, const World *world, uint64_t id, void *driver,
                               uint64_t input_tick) {
  sim->tables->readbacks[sim->driven_bodies.size / sizeof(DrivenBodyState)].slot =
      world_slot(world, id_index(id));
  *(DrivenBodyState *)bytes_extend(&sim->driven_bodies, sizeof(DrivenBodyState)) =
      (DrivenBodyState){driver, input_tick, world->id, id,
                        .wheel_count =
                            world_model(sim, world, body_record(world, id)->model)->wheel_count};
}

BodyPart body_part_of(const World *world, uint32_t index, uint32_t word) {
  BodyPart part = {-1, -1, 0};
  const Collider *collider =
      word != 0 ? looks_find(&world->looks, world_body_record(world, index)->look)->collider : NULL;
  if (collider != NULL && collider->mesh->labels != NULL) {
    part.child = (int32_t)collider->mesh->labels[word - 1].number;
    part.tag = collider->mesh->labels[word - 1].tag;
  } else if (collider != NULL) {
    part.material = (int32_t)word - 1;
  }
  return part;
}
