// Values that are recovered from a product are clamped, since rounding could take them out of their
// valid range.
#include "common/defs/model_report.h"

#include "common/defs/hover_model.h"
#include "common/defs/space_values.h"
#include "common/defs/vehicle_model.h"
#include "shaders/physics/controllers/controller.h"

#define SET(message, field, value) ((message).has_##field = true, (message).field = (value))

static Pb(Vec3) * write_vector(Vec3 vector, Pb(Vec3) * message) {
  *message = write_point(point_of_vector(vector));
  return message;
}

// Converts a point from the frame of the centre of mass to the model's own frame.
static Pb(Vec3) * write_model_point(const VehicleModel *model, Vec3 point, Pb(Vec3) * message) {
  Vec3 limit = v3_all(MAX_MODEL_LENGTH);
  return write_vector(v3_max(v3_min(v3_sub(point, model->origin), limit), v3_scale(limit, -1)),
                      message);
}

static Pb(Hull) * write_hull(const VehicleModel *model, ModelReport *report) {
  Vec3 size = v3_max(v3_scale(model->hull_half, 2), v3_all((float)MIN_HULL_SIZE));
  report->hull = (Pb(Hull))PB(HULL__INIT);
  report->hull.size = write_vector(v3_min(size, v3_all(MAX_MODEL_LENGTH)), &report->hull_size);
  report->hull.center = write_model_point(model, model->hull_center, &report->hull_center);
  SET(report->hull, friction, model->hull_friction);
  SET(report->hull, restitution, model->hull_restitution);
  return &report->hull;
}

static float share(float part, float whole) { return whole > 0 ? part / whole : 0; }

// `total` has the brake and handbrake forces summed over all wheels.
static Pb(Wheel) * write_wheel(const VehicleModel *model, const WheelModel *wheel,
                               const WheelModel *total, WheelReport *report) {
  *report = (WheelReport){PB(WHEEL__INIT), PB(VEC3__INIT), PB(SUSPENSION__INIT), PB(TYRE__INIT)};
  float cornering = wheel->cornering * (float)model->wheel_count / (model->mass * STANDARD_GRAVITY);
  // The grip is folded into the tyre's friction and cornering stiffness, as far as their ranges
  // allow.
  float min_grip = max_float(wheel->friction / MAX_FRICTION, cornering / MAX_CORNERING);
  float grip = clamp_float(clamp_float(1, min_grip, cornering / MIN_CORNERING), 0.01f, 10);
  SET(report->suspension, travel, wheel->travel);
  SET(report->suspension, stiffness, wheel->stiffness);
  SET(report->suspension, damping, wheel->damping);
  SET(report->tyre, radius, wheel->radius);
  SET(report->tyre, width, wheel->width);
  SET(report->tyre, friction, min_float(wheel->friction / grip, MAX_FRICTION));
  SET(report->tyre, cornering_stiffness,
      clamp_float(cornering / grip, MIN_CORNERING, MAX_CORNERING));
  SET(report->tyre, rolling_resistance, wheel->rolling_resistance);
  SET(report->wheel, steer, wheel->steer);
  SET(report->wheel, drive, wheel->drive);
  SET(report->wheel, brake, share(wheel->brake_force, total->brake_force));
  SET(report->wheel, handbrake, share(wheel->handbrake_force, total->handbrake_force));
  SET(report->wheel, grip, grip);
  report->wheel.position = write_model_point(model, wheel->hub, &report->position);
  report->wheel.suspension = &report->suspension;
  report->wheel.tyre = &report->tyre;
  return &report->wheel;
}

static void write_wheels(const VehicleModel *model, Pb(WheeledModel) * wheeled,
                         ModelReport *report) {
  WheelModel total = {0};
  for (uint32_t i = 0; i < model->wheel_count; i++) {
    total.brake_force += model->wheels[i].brake_force;
    total.handbrake_force += model->wheels[i].handbrake_force;
  }
  for (uint32_t i = 0; i < model->wheel_count; i++) {
    report->wheel_list[i] = write_wheel(model, &model->wheels[i], &total, &report->wheels[i]);
  }
  report->brakes = (Pb(Brakes))PB(BRAKES__INIT);
  SET(report->brakes, force, min_float(total.brake_force, MAX_MODEL_FORCE));
  SET(report->brakes, handbrake_force, min_float(total.handbrake_force, MAX_MODEL_FORCE));
  wheeled->brakes = &report->brakes;
  wheeled->wheels = report->wheel_list;
  wheeled->n_wheels = model->wheel_count;
}

static void write_drive(const VehicleModel *model, Pb(WheeledModel) * wheeled,
                        ModelReport *report) {
  report->engine = (Pb(Engine))PB(ENGINE__INIT);
  SET(report->engine, force, model->engine_force);
  SET(report->engine, power, model->engine_power);
  SET(report->engine, reverse_speed, model->reverse_speed);
  report->steering = (Pb(Steering))PB(STEERING__INIT);
  SET(report->steering, angle, model->steer_angle);
  SET(report->steering, fast_angle, model->steer_fast_angle);
  SET(report->steering, falloff_speed, model->steer_falloff_speed);
  SET(report->steering, rate, model->steer_rate);
  SET(report->steering, countersteer, model->countersteer);
  wheeled->engine = &report->engine;
  wheeled->steering = &report->steering;
}

static void write_abilities(const VehicleModel *model, Pb(WheeledModel) * wheeled,
                            ModelReport *report) {
  report->turbo = (Pb(Turbo))PB(TURBO__INIT);
  SET(report->turbo, force, model->turbo_force);
  SET(report->turbo, duration, model->turbo_duration);
  SET(report->turbo, recharge, model->turbo_recharge);
  report->jump = (Pb(Jump))PB(JUMP__INIT);
  SET(report->jump, speed, model->jump_speed);
  SET(report->jump, cooldown, model->jump_cooldown);
  report->righting = (Pb(SelfRighting))PB(SELF_RIGHTING__INIT);
  SET(report->righting, strength,
      min_float(model->righting_torque / vehicle_tipping_torque(model), MAX_RIGHTING_STRENGTH));
  SET(report->righting, automatic, model->righting_delay >= 0);
  SET(report->righting, delay, max_float(model->righting_delay, 0));
  wheeled->turbo = &report->turbo;
  wheeled->jump = &report->jump;
  wheeled->self_righting = &report->righting;
}

static void write_wheeled(const VehicleModel *model, Pb(WheeledModel) * wheeled,
                          ModelReport *report) {
  SET(*wheeled, mass, model->mass);
  SET(*wheeled, drag, model->drag);
  wheeled->center_of_mass = write_model_point(model, v3_all(0), &report->center_of_mass);
  wheeled->inertia = write_vector(model->inertia, &report->inertia);
  double *moments[] = {&report->inertia.x, &report->inertia.y, &report->inertia.z};
  for (int axis = 0; axis < 3; axis++) {
    *moments[axis] = clamp_double(*moments[axis], MIN_INERTIA_PER_KG * model->mass,
                                  MAX_INERTIA_PER_KG * model->mass);
  }
  write_wheels(model, wheeled, report);
  write_drive(model, wheeled, report);
  write_abilities(model, wheeled, report);
}

static void write_hover(const VehicleModel *model, Pb(HoverModel) * hover, ModelReport *report) {
  const HoverModel *own = &model->hover;
  plain_model_write(PLAIN_MODEL_DEF(HOVER), model, &hover->base);
  for (uint32_t i = 0; i < ENGINES; i++) {
    report->engine_list[i] = write_model_point(model, own->engines[i], &report->engines[i]);
  }
  hover->engines = report->engine_list;
  hover->n_engines = ENGINES;
  SET(*hover, ride_height, own->ride_height);
  SET(*hover, berth, own->avoidance_radius);
  report->boost = (Pb(Boost))PB(BOOST__INIT);
  SET(report->boost, thrust, min_float(model->turbo_force / model->mass, MAX_HOVER_PUSH));
  SET(report->boost, duration, model->turbo_duration);
  SET(report->boost, recharge, model->turbo_recharge);
  hover->boost = &report->boost;
}

// clang-format off
#define WRITE_PLAIN(NAME, name) plain_model_write(PLAIN_MODEL_DEF(NAME), model, message)
#define WRITE_OWN(NAME, name) write_##name(model, look->name, report)
#define WRITE_MODEL(ARG, NAME, name, number, State, STEPPING, MODELS, traits) \
  if (model->controller == CONTROLLER_##NAME) { WRITE_##MODELS(NAME, name); }
// clang-format on

void model_report_write(const VehicleModel *model, ModelReport *report, Pb(Look) * look) {
  report->definition.used = 0;
  const ProtobufCFieldDescriptor *field = protobuf_c_message_descriptor_get_field_by_name(
      look->base.descriptor, controller_name(model->controller));
  ProtobufCMessage *message = message_oneof_part(&report->definition, &look->base, field);
  *model_message_hull(message) = write_hull(model, report);
  CONTROLLER_TABLE(WRITE_MODEL, NOTHING)
}
