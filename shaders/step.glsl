// What the two kernels for lone wheeled vehicles share: load a vehicle, run its tick, and store it.
#include "shaders/collide/footing.glsl"
#include "shaders/losses.glsl"
#include "shaders/vehicle.h"

#define STATE invocation_work.state

void step_slot(uint slot, bool near_ground) {
  uint world = standings[slot].world;
  uint model = tags[slot].model;
  uint wheel_count = models[model].wheel_count;
  STATE.body = bodies[slot];
  STATE.vehicle = vehicles[slot];
  KEEP_LOOP for (uint i = 0; i < wheel_count; i++) { STATE.wheels[i] = wheels[row_of(slot, i)]; }
  if (near_ground) {
    KEEP_LOOP for (uint i = 0; i < STATE.vehicle.contact_count; i++) {
      STATE.contacts[i] = cached_contacts[row_of(slot, i)];
    }
    invocation_work.count = 0;
    uint quarters = slot_is(slot, IS_NEAR_GROUND) ? HULL_QUARTERS : 0;
    KEEP_LOOP for (uint i = 0; i < quarters; i++) {
      manifold_offer(OWN_WORK, i, gathered[slot][i]);
    }
    KEEP_LOOP for (uint i = 0; i < wheel_count; i++) {
      FootingKeys keys = footing_keys_none();
      if (slot_is(slot, IS_ON_ROUGH_TERRAIN)) {
        keys = footing_keys(slot, i);
      }
      vehicle_set_road(
          OWN_WORK, i,
          terrain_road(models[model].wheels[i], keys, STATE.body, parameters.tick_seconds));
    }
  }

  vehicle_tick(OWN_WORK, near_ground, model, controls_unpack(packed_controls[slot]),
               ground_around(worlds[world].terrain, STATE.body.position), worlds[world].gravity,
               parameters.tick_seconds, parameters.substeps);

  if (near_ground) {
    report_blow(slot, REPORT_NO_BODY, bodies[slot].position, invocation_work.blow,
                threshold_of(slot));
  }
  bodies[slot] = STATE.body;
  vehicles[slot] = STATE.vehicle;
  KEEP_LOOP for (uint i = 0; i < wheel_count; i++) { wheels[row_of(slot, i)] = STATE.wheels[i]; }
  if (near_ground) {
    KEEP_LOOP for (uint i = 0; i < STATE.vehicle.contact_count; i++) {
      cached_contacts[row_of(slot, i)] = STATE.contacts[i];
    }
  }

  check_for_loss(slot, STATE.body);
}
