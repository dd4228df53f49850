#version 460
// Reads solver bodies, terrain and the keys of the wheel casts. Solves one substep of the wheels of
// the supported vehicles, and adds the impulses to the wheel accumulators of each vehicle and of
// what it stands on. An invocation handles one vehicle.
#include "shaders/store.glsl"

#include "shaders/collide/debris.glsl"
#include "shaders/debris.h"
#include "shaders/field/footing.h"
#include "shaders/field/world.glsl"
#include "shaders/solve/mover.glsl"

layout(local_size_x = LIST_GROUP) in;

// What a wheel may stand on, at the solver's current time in the tick.
struct Support {
  Rigid body;
  Footing contact;
};

Rigid load_warm_started(uint slot) {
  Rigid rigid = mover_forecast(slot, true);
  rigid_kick(rigid, vehicles[slot].wheel_push, vehicles[slot].wheel_twist);
  return rigid;
}

void accumulate_wheel_impulse(uint slot, vec3 total_impulse, vec3 angular_impulse) {
  float scale = movers[slot].inverse_mass;
  OWED_ADD(dealings[slot].by_wheels, total_impulse * scale, angular_impulse * scale)
}

// `road` is the plane that the wheel cast found on the other body at the start of the tick. It has
// moved with that body since.
Support support_on_body(uint slot, uint other, Surface road, WheelModel wheel, Demand demand,
                        Rigid chassis) {
  Rigid body = rigid_static();
  if (solids[other].role != ROLE_STATIC || drifts(other)) {
    if (solids[other].role != ROLE_STATIC) {
      body = load_warm_started(other);
      float wheels_on_body = float(movers[other].riders) + debris_wheel_count(other);
      rigid_split(body, max(wheels_on_body / demand.wheel_count, 1));
    } else {
      body = fixture_load(other);
    }
    vec3 start = position_difference(bodies[other].position, bodies[slot].position);
    body.center += start;
    Quat before = quat_multiply(bodies[other].orientation, solids[other].principal);
    Quat turned = quat_multiply(body.orientation, quat_inverse(before));
    if (!turns_its_road(other)) {
      turned = quat_of(vec3(0), 1);
    }
    road = road_carried(road, start, body.center, turned);
  }
  Footing contact = wheel_meet_road(wheel, demand, chassis, road);
  contact.friction = solids[other].friction;
  return Support(body, contact);
}

Support support_on_field(uint slot, FootingKeys keys, WheelModel wheel, Demand demand,
                         Rigid chassis) {
  Fields fields = fields_of(movers[slot].world);
  uint number = footing_index(keys.last) - FOOTING_FIELDS;
  Rigid body = field_support(fields, number, bodies[slot].position, parameters.elapsed);
  Footing contact =
      wheel_meet_road(wheel, demand, chassis,
                      field_road(fields, wheel, keys, bodies[slot], body, parameters.tick_seconds));
  contact.friction = field_table[number].friction;
  return Support(body, contact);
}

void solve_wheels(uint slot) {
  uint model = movers[slot].model;
  Body start = bodies[slot];
  Axes start_axes = quat_axes(start.orientation);
  Ground ground = ground_around(worlds[movers[slot].world].terrain, start.position);
  Rigid chassis = load_warm_started(slot);
  float steer_angle = vehicles[slot].steer_angle;
  Demand demand = wheels_demand(steer_angle, model, dealings[slot].intent, substep_seconds());
  vehicles[slot].steer_angle = steer_angle;
  bool has_keys = slot_is(slot, IS_PAIRED | IS_ON_ROUGH_TERRAIN);
  vec3 total_impulse = vec3(0);
  vec3 angular_impulse = vec3(0);
  GroundMotion motion = ground_motion_none();
  KEEP_LOOP for (uint i = 0; i < models[model].wheel_count; i++) {
    WheelModel wheel_model = models[model].wheels[i];
    Wheel wheel = wheels[row_of(slot, i)];
    FootingKeys keys = footing_keys_none();
    DebrisKeys debris_keys = DebrisKeys(FOOTING_NONE, FOOTING_NONE);
    if (has_keys) {
      keys = footing_keys(slot, i);
      debris_keys = dealings[slot].debris[i];
    }

    // The wheel stands on the higher of the terrain and the firm body or field that it found.
    Support support = Support(
        rigid_static(),
        wheel_meet_terrain(wheel_model, demand, wheel, chassis, ground,
                           terrain_road(wheel_model, keys, start, parameters.tick_seconds)));
    uint other = dealings[slot].supports[i];
    if (keys.last != FOOTING_NONE && !footing_is_terrain(keys.last)) {
      Support found;
      if (footing_is_field(keys.last)) {
        found = support_on_field(slot, keys, wheel_model, demand, chassis);
      } else {
        vec3 lead = lead_past_body(slot, wheel_model, other);
        found = support_on_body(slot, other, footing_road(wheel_model, keys, start_axes, lead),
                                wheel_model, demand, chassis);
      }
      if (footing_is_higher(found.contact, support.contact)) {
        support = found;
      }
    }

    Demand own_demand = demand;
    float max_load = 1e30;
    float ground_weight = 1;
    if (debris_keys.slot != FOOTING_NONE) {
      uint debris_body = debris_slot(debris_keys);
      uint64_t key = debris_footing(debris_keys);
      Surface road = footing_road(wheel_model, FootingKeys(key, key), start_axes, vec3(0));
      road.point += 0.5 * lead_past_body(slot, wheel_model, debris_body);
      Support found = support_on_body(slot, debris_body, road, wheel_model, demand, chassis);
      found.contact = debris_place_footing(wheel_model, demand, found.contact, chassis, found.body);
      Debris debris = Debris(found.body, found.contact, -vehicles[debris_body].wheel_push,
                             debris_wheel_count(debris_body), !turns_its_road(debris_body));
      // The limits on debris are rigid constraints, so each wheel must see its whole share of the
      // mass.
      rigid_split(debris.body, min(debris.wheel_count, demand.wheel_count));
      if (footing_is_higher(found.contact, support.contact)) {
        if (debris_bears_wheel(debris, wheel_model, wheel, support.contact, chassis,
                               demand.seconds)) {
          max_load = debris_take_wheel(debris, wheel_model, own_demand, wheel, chassis);
          support = found;
          other = debris_body;
          ground_weight = DEBRIS_SAY;
        } else {
          vec3 nudge = debris_nudge(debris, wheel_model, demand, wheel, support.contact, chassis);
          if (is_finite(nudge.x + nudge.y + nudge.z)) {
            total_impulse += nudge;
            angular_impulse += cross(found.contact.point - chassis.center, nudge);
            accumulate_wheel_impulse(debris_body, -nudge, cross(nudge, found.contact.point - found.body.center));
          }
        }
      }
    }

    Footing contact = support.contact;
    vec3 impulse = wheel_solve(wheel, wheel_model, own_demand, contact, chassis, support.body);
    impulse = wheel_limit_load(wheel, impulse, max_load);
    if (!is_finite(impulse.x + impulse.y + impulse.z)) {
      continue; // one of the two bodies has become non-finite, and must not pass that on
    }
    wheels[row_of(slot, i)] = wheel;
    total_impulse += impulse;
    angular_impulse += cross(contact.point - chassis.center, impulse);
    if (support.body.inverse_mass > 0) {
      accumulate_wheel_impulse(other, -impulse, cross(impulse, contact.point - support.body.center));
    }
    ground_motion_add(motion, model, chassis, support.body, contact, ground_weight);
  }
  accumulate_wheel_impulse(slot, total_impulse, angular_impulse);
  vehicles[slot].ground_velocity = ground_motion_velocity(motion, vehicles[slot].ground_velocity);
}

void main() {
  FOR_LISTED(at, LIST_RIDERS) { solve_wheels(list_item(LIST_RIDERS, at)); }
}
