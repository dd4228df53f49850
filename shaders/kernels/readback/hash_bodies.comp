#version 460
// Reads the bodies of one world. Adds a hash of each to the state hash. An invocation handles one
// slot.
#include "shaders/kernels/common/page.glsl"

#include "shaders/kernels/readback/state_hash.glsl"

// The host hashes the body's mesh and model.
void hash_settings(uint slot) {
  hash_add(body_properties[slot].shape_type);
  hash_add(body_properties[slot].hull.extent);
  hash_add(body_properties[slot].origin);
  hash_add(body_properties[slot].mass);
  hash_add(body_properties[slot].inertia);
  hash_add(body_properties[slot].friction);
  hash_add(body_properties[slot].restitution);
  hash_add(body_properties[slot].linear_damping);
  hash_add(body_properties[slot].angular_damping);
  hash_add(body_properties[slot].role);
  hash_add(body_properties[slot].flags);
  hash_add(body_properties[slot].filter_bits);
  hash_add(body_properties[slot].teleports);
  if ((body_properties[slot].flags & BODY_FLAG_FORCED) != 0) {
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
  hash_add(vehicle.overturned_seconds);
  hash_add(vehicle.righting_time_left);
  hash_add(vehicle.hull_contacts);
  hash_add(vehicle.ground_velocity);
  KEEP_LOOP for (uint i = 0; i < models[body_headers[slot].model].wheel_count; i++) {
    Wheel wheel = wheels[slot_row_index(slot, i)];
    hash_add(wheel.compression);
    hash_add(wheel.spin);
    hash_add(vec3(wheel.normal_impulse, wheel.forward_impulse, wheel.side_impulse));
  }
  KEEP_LOOP for (uint i = 0; i < vehicle.contact_count; i++) {
    hash_add(cached_contacts[slot_row_index(slot, i)].feature);
    hash_add(cached_contacts[slot_row_index(slot, i)].impulse);
  }
  hash_add(field_samples[slot].hover.carrier_velocity);
  hash_add(field_samples[slot].hover.detail);
  hash_add(field_samples[slot].hover.has_moved);
}

void hash_caches(uint slot) {
  SleepState rest = tick_states[slot].sleep;
  hash_add(rest.asleep);
  hash_add(rest.neighbour_hash);
  hash_add(rest.offset);
  hash_add(rest.seconds);
  hash_add(rest.orientation);
  hash_add(tick_states[slot].cache_digest);
  // A prop has these too, from the wheels that stand on it.
  hash_add(vehicles[slot].wheel_impulse);
  hash_add(vehicles[slot].wheel_angular_impulse);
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
  if (body_headers[slot].generation == 0) {
    return;
  }
  hash = uint64_t(body_headers[slot].generation) << 32;
  hash_add(page_index(page));
  BodyState body = bodies[slot];
  hash_add(body.position);
  hash_add(body.orientation);
  hash_add(body.velocity);
  hash_add(body.angular_velocity);
  hash_settings(slot);
  hash_caches(slot);
  if (body_properties[slot].own_role >= ROLE_WHEELED) {
    hash_vehicle(slot);
  }
  atomicAdd(counters.hash, hash + sum_triggers(slot, page.world));
}
