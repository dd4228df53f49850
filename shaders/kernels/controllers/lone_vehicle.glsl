// What the two kernels for lone wheeled vehicles share: load a vehicle, run its tick, and store it.
#include "shaders/kernels/common/wheel_contact_store.glsl"
#include "shaders/kernels/common/lost_bodies.glsl"
#include "shaders/kernels/controllers/controller_store.glsl"
#include "shaders/physics/controllers/vehicle.h"

#define STATE invocation_scratch.state

void lone_vehicle_step(uint slot, bool near_ground) {
  uint world = tick_states[slot].world;
  Controlled car = controlled_body(slot, CONTROLLER_WHEELED);
  uint model = car.model;
  uint entry = car.entry;
  uint wheel_count = models[model].wheel_count;
  STATE.body = bodies[slot];
  STATE.vehicle = wheeled_states[entry];
  KEEP_LOOP for (uint i = 0; i < wheel_count; i++) {
    STATE.wheels[i] = wheels[wheel_row_index(entry, i)];
  }
  if (near_ground) {
    KEEP_LOOP for (uint i = 0; i < STATE.vehicle.contact_count; i++) {
      STATE.contacts[i] = cached_contacts[wheel_row_index(entry, i)];
    }
    invocation_scratch.count = 0;
    uint quarters = slot_has_flag(slot, TICK_NEAR_GROUND) ? HULL_QUARTERS : 0;
    KEEP_LOOP for (uint i = 0; i < quarters; i++) {
      manifold_offer(OWN_SCRATCH, i, gathered[slot][i]);
    }
    KEEP_LOOP for (uint i = 0; i < wheel_count; i++) {
      WheelContactKeys keys = wheel_contact_keys_none();
      if (slot_has_flag(slot, TICK_ON_ROUGH_TERRAIN)) {
        keys = wheel_contact_keys(entry, i);
      }
      vehicle_set_road(
          OWN_SCRATCH, i,
          terrain_road(models[model].wheels[i], keys, STATE.body, parameters.tick_seconds));
    }
  }

  vehicle_tick(OWN_SCRATCH, near_ground, model, controls_load(car),
               ground_around(worlds[world].terrain, STATE.body.position), worlds[world].gravity,
               parameters.tick_seconds, parameters.substeps);

  if (near_ground) {
    report_impact(slot, REPORT_NO_BODY, bodies[slot].position, invocation_scratch.impact,
                  slot_contact_threshold(slot), 0);
  }
  bodies[slot] = STATE.body;
  wheeled_states[entry] = STATE.vehicle;
  KEEP_LOOP for (uint i = 0; i < wheel_count; i++) {
    wheels[wheel_row_index(entry, i)] = STATE.wheels[i];
  }
  if (near_ground) {
    KEEP_LOOP for (uint i = 0; i < STATE.vehicle.contact_count; i++) {
      cached_contacts[wheel_row_index(entry, i)] = STATE.contacts[i];
    }
  }

  remove_body_if_lost(slot, STATE.body);
}
