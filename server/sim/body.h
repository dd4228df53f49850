// The bodies of a world. The host keeps their ids and controls; their state is on the device.
#ifndef JOUNCE_SIM_BODY_H
#define JOUNCE_SIM_BODY_H

#include "common/geometry/motion.h"
#include "server/sim/world.h"

Motion motion_of_body(BodyState body, const BodyProperties *properties);

typedef struct BodyDef {
  BodyProperties properties;
  Collider *collider; // Only for a mesh or level. It must be uploaded.
  uint32_t model;     // Only for a vehicle: the model's number in the world's list.
  uint64_t tag;
  double lifetime; // Seconds, or 0 for no limit.
} BodyDef;

BodyDef body_def_of_model(const World *world, uint32_t model);

// The room in the store that a set of spawns and removals needs.
typedef struct BodyDemand {
  int64_t bodies; // Spawns minus removals.
  uint32_t spawns;
  uint32_t controlled[CONTROLLER_COUNT]; // The spawns by their kind of controller.
} BodyDemand;

// Checks the limits, and grows the controllers' pools so that none of the spawns can fail.
bool body_reserve_room(Sim *sim, const World *world, BodyDemand need, Status *status);

// Takes the lowest free index, so that ids follow from the world's own history.
bool body_spawn(Sim *sim, World *world, const BodyDef *def, const Motion *motion, uint64_t *id,
                Status *status);

// These two restore a world from a checkpoint, in order of body index from 0. body_restore_id takes
// an id that was given out. If that body is alive, body_restore must follow, and fills in the
// header and properties to write to the checkpoint staging. The properties hold the mesh's address,
// so leave no gap in the shape pool until the staging has been restored.
bool body_restore_id(World *world, uint64_t id, Removal reason, Status *status);
bool body_restore(Sim *sim, World *world, uint64_t id, const BodyDef *def, uint32_t look,
                  SlotState *state, Status *status);

// Refuses an id that is stale or was never given out. The functions below need one that passed.
bool body_check(const World *world, uint64_t id, Status *status);
// The id must have passed body_check at some time.
bool body_is_alive(const World *world, uint64_t id);

const BodyRecord *body_record(const World *world, uint64_t id);
// The body must be a vehicle. It keeps the axes and buttons that its kind takes.
void body_set_controls(Sim *sim, World *world, uint64_t id, Controls controls);
// The result packs to the same bits again.
Controls body_controls(const Sim *sim, const World *world, uint64_t id);
// No id may come twice.
void body_set_many_controls(Sim *sim, World *world, const uint64_t *ids, const Controls *controls,
                            uint32_t count);
// 0 seconds is no limit.
void body_set_lifetime(World *world, uint64_t id, double seconds);
// Sets the lifetime by the tick at which it ends, or NEVER.
void body_set_end_tick(World *world, uint64_t id, uint64_t end_tick);
void body_remove(Sim *sim, World *world, uint64_t id);

// Reads back at most SIM_MAX_READBACKS bodies. The result lasts until the next call.
const BodyReadback *body_read_back(Sim *sim, const World *world, const uint64_t *ids,
                                   uint32_t count, Status *status);

// Asks for a vehicle's DrivenBodyState in the frame of the next sim_tick, in which its world must
// be marked `wanted`. A frame holds at most SimConfig.max_driven_bodies.
void body_request_driven_state(Sim *sim, const World *world, uint64_t id, void *driver,
                               uint64_t input_tick);

// ---- For the rest of sim/

// Frees the index of a body that the device has removed, and returns the id that it had.
uint64_t body_free_index(Sim *sim, World *world, uint32_t index, Removal reason);
// Removes a body without telling the listener, and returns its id.
uint64_t body_remove_silently(Sim *sim, World *world, uint32_t index, Removal reason);
// Gives a body another definition, and so another look. Returns the properties for the device.
BodyProperties body_change_def(Sim *sim, World *world, uint64_t id, const BodyDef *def);
// Clears the button presses that a tick has consumed.
void body_clear_presses(Sim *sim, World *world);
void body_reset_controls(Sim *sim, uint32_t controller, uint32_t slot);
// The ref of a vehicle with the model of that number in its world.
uint32_t body_controller_ref(const Sim *sim, const World *world, uint32_t index, uint32_t model);
// Removes every body that can move, and with `static_too` the static ones as well.
void body_clear_world(Sim *sim, World *world, bool static_too);

// A child of a compound, or the material of a level's triangle. Each is -1 for none.
typedef struct BodyPart {
  int32_t child;
  int32_t material;
  uint64_t tag;
} BodyPart;

// `word` is what the device reports of the living body with that index; see Report.parts.
BodyPart body_part_of(const World *world, uint32_t index, uint32_t word);

#endif
