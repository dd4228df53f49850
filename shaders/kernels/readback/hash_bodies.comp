#version 460
// Reads the bodies of one world. Adds a hash of each to the state hash. An invocation handles one
// slot.
#include "shaders/kernels/common/page.glsl"

#include "shaders/kernels/readback/state_hash.glsl"

// The host hashes the model.
void hash_vehicle(uint slot) {
  hash_add(packed_controls[slot].axes);
  hash_add(packed_controls[slot].pedals);
  hash_add(vehicles[slot]);
  KEEP_LOOP for (uint i = 0; i < models[body_headers[slot].model].wheel_count; i++) {
    hash_add(wheels[slot_row_index(slot, i)]);
  }
  KEEP_LOOP for (uint i = 0; i < vehicles[slot].contact_count; i++) {
    hash_add(cached_contacts[slot_row_index(slot, i)]);
  }
  hash_add(field_samples[slot].hover);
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
  hash_add(body_headers[slot]);
  hash_add(bodies[slot]);
  hash_add(body_properties[slot]);
  hash_add(tick_states[slot]);
  hash_add(tick_states[slot].sleep);
  hash_add(extras[slot]);
  if ((body_properties[slot].flags & BODY_FLAG_FORCED) != 0) {
    hash_add(extras[slot].force);
  }
  if (body_properties[slot].own_role >= ROLE_WHEELED) {
    hash_vehicle(slot);
  } else {
    // A prop has these too, from the wheels that stand on it.
    hash_add(vehicles[slot].wheel_impulse);
    hash_add(vehicles[slot].wheel_angular_impulse);
  }
  atomicAdd(counters.hash, hash + sum_triggers(slot, page.world));
}
