#version 460
// Reads the bodies of one world. Adds a hash of each to the state hash. An invocation handles one
// slot.
#include "shaders/kernels/common/page.glsl"

#include "shaders/kernels/controllers/controller_store.glsl"
#include "shaders/kernels/readback/state_hash.glsl"

#define DEFINE_STATE_HASH(NAME, name, State) DEFINE_HASH(State, NAME##_STATE_FIELDS)
EACH_KIND(DEFINE_STATE_HASH)
#define HASH_STATE(NAME, name, State) hash_add(name##_states[body.entry]);

// The host hashes the model.
void hash_controller(Controlled body) {
  uint controller = body.controller;
  PackedControls controls = packed_controls_load(body);
  UNROLL for (uint i = 0; i < MAX_CONTROL_WORDS; i++) { hash_add(controls.words[i]); }
  FOR_KIND(HASH_STATE)
  if (controller_has(controller, CONTROLLER_HAS_WHEELS)) {
    KEEP_LOOP for (uint i = 0; i < models[body.model].wheel_count; i++) {
      hash_add(wheels[wheel_row_index(body.entry, i)]);
    }
    KEEP_LOOP for (uint i = 0; i < wheeled_states[body.entry].contact_count; i++) {
      hash_add(cached_contacts[wheel_row_index(body.entry, i)]);
    }
  }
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
  hash_add(body_loads[slot]);
  hash_add(extras[slot]);
  hash_add(wheel_loads[slot]);
  if ((body_properties[slot].flags & BODY_FLAG_FORCED) != 0) {
    hash_add(extras[slot].force);
  }
  hash_controller(controlled_body(slot, body_properties[slot].controller));
  atomicAdd(counters.hash, hash + sum_triggers(slot, page.world));
}
