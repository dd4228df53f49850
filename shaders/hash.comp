#version 460
// Reads the bodies of one world. Adds a hash of each to the state hash. An invocation handles one
// slot.
#include "shaders/page.glsl"

#include "shaders/state_hash.glsl"

// The host hashes the body's mesh and model.
void hash_settings(uint slot) {
  hash_add(solids[slot].form);
  hash_add(solids[slot].hull.extent);
  hash_add(solids[slot].origin);
  hash_add(solids[slot].mass);
  hash_add(solids[slot].inertia);
  hash_add(solids[slot].friction);
  hash_add(solids[slot].restitution);
  hash_add(solids[slot].linear_damping);
  hash_add(solids[slot].angular_damping);
  hash_add(solids[slot].role);
  hash_add(solids[slot].traits);
  hash_add(solids[slot].filter_bits);
  hash_add(solids[slot].teleports);
  if ((solids[slot].traits & TRAIT_FORCED) != 0) {
    Force force = extras[slot].force;
    hash_add(force.linear);
    hash_add(force.angular);
    hash_add(force.point);
    hash_add(force.flags);
    hash_add(force.ticks);
  }
}

void hash_vehicle(uint slot) {
  Vehicle vehicle = vehicles[slot];
  hash_add(packed_controls[slot].axes);
  hash_add(packed_controls[slot].pedals);
  hash_add(vec3(vehicle.steer_angle, vehicle.turbo_used, vehicle.jump_wait));
  hash_add(vehicle.lying_time);
  hash_add(vehicle.righting_time_left);
  hash_add(vehicle.hull_contacts);
  hash_add(vehicle.ground_velocity);
  KEEP_LOOP for (uint i = 0; i < models[tags[slot].model].wheel_count; i++) {
    Wheel wheel = wheels[row_of(slot, i)];
    hash_add(wheel.compression);
    hash_add(wheel.spin);
    hash_add(vec3(wheel.load, wheel.pull, wheel.side));
  }
  KEEP_LOOP for (uint i = 0; i < vehicle.contact_count; i++) {
    hash_add(cached_contacts[row_of(slot, i)].feature);
    hash_add(cached_contacts[row_of(slot, i)].impulse);
  }
  hash_add(senses[slot].hover.carried);
  hash_add(senses[slot].hover.detail);
  hash_add(senses[slot].hover.has_moved);
}

void hash_caches(uint slot) {
  Rest rest = standings[slot].rest;
  hash_add(rest.asleep);
  hash_add(rest.company);
  hash_add(rest.offset);
  hash_add(rest.seconds);
  hash_add(rest.orientation);
  hash_add(standings[slot].cache_digest);
  // A prop has these too, from the wheels that stand on it.
  hash_add(vehicles[slot].wheel_push);
  hash_add(vehicles[slot].wheel_twist);
}

// A sum over the ids of the triggers that the body is in.
uint64_t sum_triggers(uint slot, uint world) {
  uint64_t sum = 0;
  KEEP_LOOP for (uint group = 0; group < worlds[world].trigger_groups; group++) {
    uint bits = extras[slot].inside[group * TRIGGER_GROUP_SIZE / 32];
    KEEP_LOOP for (uint next = bits != 0 ? worlds[world].first_triggers[group] : TRIGGER_NONE;
                   next != TRIGGER_NONE; next = triggers[next].next) {
      uint id = triggers[next].id;
      bool inside =
          id <= worlds[world].last_swept_trigger && (bits >> triggers[next].number % 32 & 1) != 0;
      sum += inside ? mix_bits(hash ^ id) : 0;
    }
  }
  return sum;
}

void main() {
  Page page = pages[page_number()];
  uint slot = page_slot(page);
  if (tags[slot].generation == 0) {
    return;
  }
  hash = uint64_t(tags[slot].generation) << 32;
  hash_add(page_index(page));
  Body body = bodies[slot];
  hash_add(body.position);
  hash_add(body.orientation);
  hash_add(body.velocity);
  hash_add(body.angular_velocity);
  hash_settings(slot);
  hash_caches(slot);
  if (solids[slot].own_role >= ROLE_WHEELED) {
    hash_vehicle(slot);
  }
  atomicAdd(counters.hash, hash + sum_triggers(slot, page.world));
}
