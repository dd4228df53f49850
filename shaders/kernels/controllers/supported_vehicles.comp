#version 460
// Reads solver bodies, terrain and the keys of the wheel casts. Solves one substep of the wheels of
// the supported vehicles, and adds the impulses to the wheel accumulators of each vehicle and of
// what it stands on. An invocation handles one vehicle.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/narrowphase/wheel_debris.glsl"
#include "shaders/physics/controllers/wheel_debris.h"
#include "shaders/physics/fields/field_wheel_contact.h"
#include "shaders/kernels/fields/world_fields.glsl"
#include "shaders/kernels/solver/solver_body.glsl"

layout(local_size_x = LIST_GROUP) in;

// What a wheel may stand on, at the solver's current time in the tick.
struct Support {
  RigidBody body;
  WheelContact contact;
};

RigidBody load_warm_started(uint slot) {
  RigidBody rigid = solver_body_integrate_velocity(slot, true);
  WheelLoad load = solver_body_wheel_load(slot);
  rigid_apply_impulse(rigid, load.impulse, load.angular_impulse);
  return rigid;
}

void accumulate_wheel_impulse(uint slot, vec3 total_impulse, vec3 angular_impulse) {
  float scale = solver_bodies[slot].inverse_mass;
  ACCUMULATOR_ADD(solver_bodies_cold[slot].wheel_accumulator, total_impulse * scale,
                  angular_impulse * scale)
}

// `road` is the plane that the wheel cast found on the other body at the start of the tick. It has
// moved with that body since.
Support support_on_body(uint slot, uint other, Surface road, WheelModel wheel, WheelDemand demand,
                        RigidBody chassis) {
  RigidBody body = rigid_static();
  if (slot_is_dynamic(other) || is_moving_kinematic(other)) {
    if (slot_is_dynamic(other)) {
      body = load_warm_started(other);
      float wheels_on_body =
          float(solver_bodies[other].supported_wheels) + debris_wheel_count(other);
      rigid_split_mass(body, max(wheels_on_body / demand.wheel_count, 1));
    } else {
      body = kinematic_body_load(other);
    }
    vec3 start = position_difference(bodies[other].position, bodies[slot].position);
    body.center += start;
    Quat before = quat_multiply(bodies[other].orientation, body_properties[other].principal);
    Quat turned = quat_multiply(body.orientation, quat_inverse(before));
    if (!spin_moves_road(other)) {
      turned = quat_of(vec3(0), 1);
    }
    road = road_transformed(road, start, body.center, turned);
  }
  WheelContact contact = wheel_contact_on_road(wheel, demand, chassis, road);
  contact.friction = body_properties[other].friction;
  return Support(body, contact);
}

Support support_on_field(uint slot, WheelContactKeys keys, WheelModel wheel, WheelDemand demand,
                         RigidBody chassis) {
  Fields fields = world_fields(solver_bodies[slot].world);
  uint number = wheel_contact_index(keys.last) - WHEEL_CONTACT_FIELDS;
  RigidBody body = field_support(fields, number, bodies[slot].position, parameters.elapsed);
  WheelContact contact = wheel_contact_on_road(
      wheel, demand, chassis,
      field_road(fields, wheel, keys, bodies[slot], body, parameters.tick_seconds));
  contact.friction = field_table[number].friction;
  return Support(body, contact);
}

void solve_wheels(uint slot) {
  uint model = ref_model(solver_bodies[slot].controller_ref);
  uint entry = solver_body_entry(slot);
  BodyState start = bodies[slot];
  Axes start_axes = quat_axes(start.orientation);
  Ground ground = ground_around(worlds[solver_bodies[slot].world].terrain, start.position);
  RigidBody chassis = load_warm_started(slot);
  float steer_angle = wheeled_states[entry].steer_angle;
  WheelDemand demand =
      wheel_demand_update(steer_angle, model, actuations[entry], substep_seconds());
  wheeled_states[entry].steer_angle = steer_angle;
  bool has_keys = slot_has_flag(slot, TICK_PAIRED | TICK_ON_ROUGH_TERRAIN);
  vec3 total_impulse = vec3(0);
  vec3 angular_impulse = vec3(0);
  GroundMotion motion = ground_motion_none();
  KEEP_LOOP for (uint i = 0; i < models[model].wheel_count; i++) {
    WheelModel wheel_model = models[model].wheels[i];
    Wheel wheel = wheels[wheel_row_index(entry, i)];
    WheelContactKeys keys = wheel_contact_keys_none();
    DebrisKeys debris_keys = DebrisKeys(WHEEL_CONTACT_NONE, WHEEL_CONTACT_NONE);
    if (has_keys) {
      keys = wheel_contact_keys(entry, i);
      debris_keys = wheel_supports[entry].debris[i];
    }

    // The wheel stands on the higher of the terrain and the firm body or field that it found.
    Support support = Support(
        rigid_static(),
        wheel_contact_on_terrain(wheel_model, demand, wheel, chassis, ground,
                                 terrain_road(wheel_model, keys, start, parameters.tick_seconds)));
    uint other = wheel_supports[entry].slots[i];
    if (keys.last != WHEEL_CONTACT_NONE && !wheel_contact_is_terrain(keys.last)) {
      Support found;
      if (wheel_contact_is_field(keys.last)) {
        found = support_on_field(slot, keys, wheel_model, demand, chassis);
      } else {
        vec3 lead = wheel_travel_past_body(slot, wheel_model, other);
        found =
            support_on_body(slot, other, wheel_contact_road(wheel_model, keys, start_axes, lead),
                            wheel_model, demand, chassis);
        if (slot_has_materials(other)) {
          found.contact.friction = wheel_supports[entry].frictions[i];
        }
      }
      if (wheel_contact_is_higher(found.contact, support.contact)) {
        support = found;
      }
    }

    WheelDemand own_demand = demand;
    float max_load = 1e30;
    float ground_weight = 1;
    if (debris_keys.slot != WHEEL_CONTACT_NONE) {
      uint debris_body = debris_slot(debris_keys);
      uint64_t key = debris_contact_key(debris_keys);
      Surface road =
          wheel_contact_road(wheel_model, WheelContactKeys(key, key), start_axes, vec3(0));
      road.point += 0.5 * wheel_travel_past_body(slot, wheel_model, debris_body);
      Support found = support_on_body(slot, debris_body, road, wheel_model, demand, chassis);
      found.contact = debris_move_contact(wheel_model, demand, found.contact, chassis, found.body);
      Debris debris =
          Debris(found.body, found.contact, -solver_body_wheel_load(debris_body).impulse,
                 debris_wheel_count(debris_body), !spin_moves_road(debris_body));
      // The limits on debris are rigid constraints, so each wheel must see its whole share of the
      // mass.
      rigid_split_mass(debris.body, min(debris.wheel_count, demand.wheel_count));
      if (wheel_contact_is_higher(found.contact, support.contact)) {
        if (debris_bears_wheel(debris, wheel_model, wheel, support.contact, chassis,
                               demand.seconds)) {
          max_load = debris_prepare_wheel(debris, wheel_model, own_demand, wheel, chassis);
          support = found;
          other = debris_body;
          ground_weight = DEBRIS_GROUND_WEIGHT;
        } else {
          vec3 nudge = debris_nudge(debris, wheel_model, demand, wheel, support.contact, chassis);
          if (is_finite(nudge.x + nudge.y + nudge.z)) {
            total_impulse += nudge;
            angular_impulse += cross(found.contact.point - chassis.center, nudge);
            accumulate_wheel_impulse(debris_body, -nudge,
                                     cross(nudge, found.contact.point - found.body.center));
          }
        }
      }
    }

    WheelContact contact = support.contact;
    vec3 impulse = wheel_solve(wheel, wheel_model, own_demand, contact, chassis, support.body);
    impulse = wheel_limit_load(wheel, impulse, max_load);
    if (!is_finite(impulse.x + impulse.y + impulse.z)) {
      continue; // one of the two bodies has become non-finite, and must not pass that on
    }
    wheels[wheel_row_index(entry, i)] = wheel;
    total_impulse += impulse;
    angular_impulse += cross(contact.point - chassis.center, impulse);
    if (support.body.inverse_mass > 0) {
      accumulate_wheel_impulse(other, -impulse,
                               cross(impulse, contact.point - support.body.center));
    }
    ground_motion_add(motion, model, chassis, support.body, contact, ground_weight);
  }
  accumulate_wheel_impulse(slot, total_impulse, angular_impulse);
  wheeled_states[entry].ground_velocity =
      ground_motion_velocity(motion, wheeled_states[entry].ground_velocity);
}

void main() {
  FOR_LISTED(at, LIST_SUPPORTED_VEHICLES) { solve_wheels(list_item(LIST_SUPPORTED_VEHICLES, at)); }
}
