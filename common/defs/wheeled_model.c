#include "common/defs/wheeled_model.h"

#include "common/base/memory.h"
#include "common/defs/space_values.h"
#include "shaders/physics/solver/rigid_body.h"

static const float max_length = MAX_MODEL_LENGTH;
static const float max_force = MAX_MODEL_FORCE;
// A wheel's width as a fraction of its radius. With this value the built-in car's wheels are flush
// with the sides of its hull.
static const float default_width = 4.0f / 7;

// An absent part stands for one with all its defaults.
#define PART(part, type, init) ((part) != NULL ? *(part) : (Pb(type))PB(init))

// Copies one number of a message, and refuses it if it is out of range.
static bool read_number(Status *status, const char *field, float value, float low, float high,
                        float *to) {
  *to = value;
  return status_check_float(status, field, value, low, high);
}

bool vehicle_hull_read(const Pb(Hull) * message, const HullBounds *mesh, Vec3 size,
                       VehicleModel *model, Status *status) {
  Pb(Hull) hull = PART(message, Hull, HULL__INIT);
  bool ok =
      read_vector(hull.size, "hull.size", MIN_HULL_SIZE, max_length, &size, status) &&
      read_vector(hull.center, "hull.center", -max_length, max_length, &model->hull_center,
                  status) &&
      read_number(status, "hull.friction", hull.friction, 0, MAX_FRICTION, &model->hull_friction) &&
      read_number(status, "hull.restitution", hull.restitution, 0, 1, &model->hull_restitution);
  if (mesh != NULL) {
    size = v3_sub(mesh->high, mesh->low);
    model->hull_center = v3_add(model->hull_center, v3_add_scaled(mesh->low, size, 0.5f));
  }
  model->hull_half = v3_scale(size, 0.5f);
  return ok;
}

Vec3 vehicle_hull_inertia(const VehicleModel *model) {
  Vec3 square = v3_mul(model->hull_half, model->hull_half);
  return v3_scale(v3(square.y + square.z, square.x + square.z, square.x + square.y),
                  model->mass / 3);
}

float vehicle_tipping_torque(const VehicleModel *model) {
  return model->mass * STANDARD_GRAVITY * max_float(model->hull_half.x, model->hull_half.y);
}

static bool read_mass(const Pb(WheeledModel) * message, VehicleModel *model, Vec3 *center,
                      Status *status) {
  if (!read_number(status, "mass", message->mass, MIN_MODEL_MASS, MAX_MODEL_MASS, &model->mass)) {
    return false;
  }
  model->inertia = vehicle_hull_inertia(model);
  *center = v3_sub(model->hull_center, v3(0, 0.7f * model->hull_half.y, 0));
  return read_vector(message->center_of_mass, "center_of_mass", -max_length, max_length, center,
                     status) &&
         read_vector(message->inertia, "inertia", MIN_INERTIA_PER_KG * model->mass,
                     MAX_INERTIA_PER_KG * model->mass, &model->inertia, status);
}

static bool read_drive(const Pb(WheeledModel) * message, VehicleModel *model, Status *status) {
  Pb(Engine) engine = PART(message->engine, Engine, ENGINE__INIT);
  Pb(Steering) steering = PART(message->steering, Steering, STEERING__INIT);
  return read_number(status, "drag", message->drag, 0, 1e4f, &model->drag) &&
         read_number(status, "engine.force", engine.force, 0, max_force, &model->engine_force) &&
         read_number(status, "engine.power", engine.power, 0, 1e10f, &model->engine_power) &&
         read_number(status, "engine.reverse_speed", engine.reverse_speed, 0, MAX_SPEED,
                     &model->reverse_speed) &&
         read_number(status, "steering.angle", steering.angle, 0, 1.2f, &model->steer_angle) &&
         read_number(status, "steering.fast_angle", steering.fast_angle, 0, 1.2f,
                     &model->steer_fast_angle) &&
         read_number(status, "steering.falloff_speed", steering.falloff_speed, 0.1f, MAX_SPEED,
                     &model->steer_falloff_speed) &&
         read_number(status, "steering.rate", steering.rate, 0.01f, 1000, &model->steer_rate) &&
         read_number(status, "steering.countersteer", steering.countersteer, 0, 10,
                     &model->countersteer);
}

static bool read_abilities(const Pb(WheeledModel) * message, VehicleModel *model, Status *status) {
  Pb(Turbo) turbo = PART(message->turbo, Turbo, TURBO__INIT);
  Pb(Jump) jump = PART(message->jump, Jump, JUMP__INIT);
  Pb(SelfRighting) righting = PART(message->self_righting, SelfRighting, SELF_RIGHTING__INIT);
  const float hour = 3600;
  bool ok =
      read_number(status, "turbo.force", turbo.force, 0, max_force, &model->turbo_force) &&
      read_number(status, "turbo.duration", turbo.duration, 0.01f, hour, &model->turbo_duration) &&
      read_number(status, "turbo.recharge", turbo.recharge, 0.01f, hour, &model->turbo_recharge) &&
      read_number(status, "jump.speed", jump.speed, 0, 100, &model->jump_speed) &&
      read_number(status, "jump.cooldown", jump.cooldown, 0, hour, &model->jump_cooldown) &&
      read_number(status, "self_righting.strength", righting.strength, 0, MAX_RIGHTING_STRENGTH,
                  &model->righting_torque) &&
      read_number(status, "self_righting.delay", righting.delay, 0, hour, &model->righting_delay);
  model->righting_torque *= vehicle_tipping_torque(model);
  model->righting_delay = righting.automatic ? model->righting_delay : -1;
  return ok;
}

// With `uses_defaults`, absent fields take their defaults. Without it, they leave `wheel` as it is.
static bool read_suspension_and_tyre(Pb(Suspension) spring, Pb(Tyre) tyre, bool uses_defaults,
                                     WheelModel *wheel, Status *status) {
  const struct {
    const char *field;
    bool present;
    float value;
    float low;
    float high;
    float *to;
  } numbers[] = {
      {"suspension.travel", spring.has_travel, spring.travel, 0.001f, 5, &wheel->travel},
      {"suspension.stiffness", spring.has_stiffness, spring.stiffness, 0.1f, 1e9f,
       &wheel->stiffness},
      {"suspension.damping", spring.has_damping, spring.damping, 0, max_force, &wheel->damping},
      {"tyre.radius", tyre.has_radius, tyre.radius, 0.01f, 5, &wheel->radius},
      {"tyre.friction", tyre.has_friction, tyre.friction, 0, MAX_FRICTION, &wheel->friction},
      {"tyre.cornering_stiffness", tyre.has_cornering_stiffness, tyre.cornering_stiffness,
       MIN_CORNERING, MAX_CORNERING, &wheel->cornering},
      {"tyre.rolling_resistance", tyre.has_rolling_resistance, tyre.rolling_resistance, 0, 1,
       &wheel->rolling_resistance},
  };
  for (size_t i = 0; i < COUNT_OF(numbers); i++) {
    if ((uses_defaults || numbers[i].present) &&
        !read_number(status, numbers[i].field, numbers[i].value, numbers[i].low, numbers[i].high,
                     numbers[i].to)) {
      return false;
    }
  }
  // The width's default follows from each wheel's own radius, so it stays 0 until that is known.
  return !tyre.has_width || read_number(status, "tyre.width", tyre.width, 0.001f, 5, &wheel->width);
}

// Stores the wheel's drive, brake and handbrake weights in the members that balance_wheels later
// turns into shares and forces.
static bool read_wheel(const Pb(Wheel) * message, WheelModel *wheel, Status *status) {
  if (message->position == NULL) {
    return status_fail(status, STATUS_INVALID, "position", "a wheel needs a position");
  }
  float grip = 1;
  bool ok =
      read_vector(message->position, "position", -max_length, max_length, &wheel->hub, status) &&
      read_number(status, "steer", message->steer, -1, 1, &wheel->steer) &&
      read_number(status, "drive", message->drive, 0, 1000, &wheel->drive) &&
      read_number(status, "brake", message->brake, 0, 1000, &wheel->brake_force) &&
      read_number(status, "handbrake", message->handbrake, 0, 1000, &wheel->handbrake_force) &&
      read_number(status, "grip", message->grip, 0.01f, 10, &grip) &&
      read_suspension_and_tyre(PART(message->suspension, Suspension, SUSPENSION__INIT),
                               PART(message->tyre, Tyre, TYRE__INIT), false, wheel, status);
  wheel->width = wheel->width > 0 ? wheel->width : default_width * wheel->radius;
  wheel->friction *= grip;
  wheel->cornering *= grip;
  return ok;
}

// Front left, front right, rear left, rear right. The rear grips a little better, so that at the
// limit the car runs wide instead of spinning.
static void place_default_wheel(const VehicleModel *model, uint32_t number, WheelModel *wheel,
                                Status *status) {
  bool front = number < 2;
  Vec3 corner = v3(number % 2 == 0 ? 8.0f / 9 : -8.0f / 9, -1.2f, front ? 0.675f : -0.675f);
  Vec3 hub = v3_add(model->hull_center, v3_mul(model->hull_half, corner));
  Pb(Vec3) position = PB(VEC3__INIT);
  Pb(Wheel) message = PB(WHEEL__INIT);
  message.position = &position;
  message.steer = front ? 1 : 0;
  message.brake = front ? 2 : 1;
  message.handbrake = front ? 0 : 1;
  message.grip = front ? 0.95f : 1.05f;
  read_wheel(&message, wheel, status);
  wheel->hub = v3(hub.x, hub.y + wheel->radius, hub.z);
}

static float share(float weight, float total) { return total > 0 ? weight / total : 0; }

// Turns weights into forces, and works out the steering's geometry.
static void balance_wheels(VehicleModel *model, Pb(Brakes) brakes) {
  WheelModel total = {0};
  float fixed_count = 0;
  float fixed_z = 0;
  for (uint32_t i = 0; i < model->wheel_count; i++) {
    const WheelModel *wheel = &model->wheels[i];
    total.drive += wheel->drive;
    total.brake_force += wheel->brake_force;
    total.handbrake_force += wheel->handbrake_force;
    total.hub = v3_add(total.hub, wheel->hub);
    fixed_count += wheel->steer == 0 ? 1.0f : 0.0f;
    fixed_z += wheel->steer == 0 ? wheel->hub.z : 0;
  }
  float count = (float)model->wheel_count;
  model->steer_pivot = fixed_count > 0 ? fixed_z / fixed_count : total.hub.z / count;
  for (uint32_t i = 0; i < model->wheel_count; i++) {
    WheelModel *wheel = &model->wheels[i];
    wheel->drive = share(wheel->drive, total.drive);
    wheel->brake_force = brakes.force * share(wheel->brake_force, total.brake_force);
    wheel->handbrake_force =
        brakes.handbrake_force * share(wheel->handbrake_force, total.handbrake_force);
    wheel->cornering *= model->mass * STANDARD_GRAVITY / count;
    float lead = wheel->hub.z - model->steer_pivot;
    // Capped, so that an inner wheel never turns past a right angle.
    float max_ackermann = 0.9f / max_float(tanf(model->steer_angle), 0.01f);
    float sideways = wheel->hub.x - total.hub.x / count;
    wheel->ackermann =
        fabsf(lead) > 0.01f ? clamp_float(sideways / lead, -max_ackermann, max_ackermann) : 0;
  }
}

static bool read_wheels(const Pb(WheeledModel) * message, VehicleModel *model, Status *status) {
  if (message->n_wheels == 1 || message->n_wheels > MAX_WHEELS) {
    return status_fail(status, STATUS_INVALID, "wheels", "a vehicle has 2 to %d wheels, not %zu",
                       MAX_WHEELS, message->n_wheels);
  }
  Pb(Brakes) brakes = PART(message->brakes, Brakes, BRAKES__INIT);
  WheelModel common = {0};
  if (!status_check_float(status, "brakes.force", brakes.force, 0, max_force) ||
      !status_check_float(status, "brakes.handbrake_force", brakes.handbrake_force, 0, max_force) ||
      !read_suspension_and_tyre(PART(message->suspension, Suspension, SUSPENSION__INIT),
                                PART(message->tyre, Tyre, TYRE__INIT), true, &common, status)) {
    return false;
  }
  model->wheel_count = message->n_wheels > 0 ? (uint32_t)message->n_wheels : 4;
  for (uint32_t i = 0; i < model->wheel_count; i++) {
    model->wheels[i] = common;
    if (message->n_wheels == 0) {
      place_default_wheel(model, i, &model->wheels[i], status);
    } else if (!read_wheel(message->wheels[i], &model->wheels[i], status)) {
      return status_nest(status, "wheels[%u]", i);
    }
  }
  balance_wheels(model, brakes);
  return true;
}

// Works out the bounds that let the kernels skip work for all the wheels at once.
static void measure_wheels(VehicleModel *model) {
  model->wheel_top = model->hull_center.y;
  for (uint32_t i = 0; i < model->wheel_count; i++) {
    const WheelModel *wheel = &model->wheels[i];
    float corner = hypotf(wheel->radius, wheel->width / 2);
    model->wheel_top = max_float(model->wheel_top, wheel->hub.y);
    model->wheel_radius = max_float(model->wheel_radius, wheel->radius);
    model->wheel_reach =
        max_float(model->wheel_reach, v3_length(wheel->hub) + wheel->travel + corner);

    float tangent = tanf(model->steer_angle) * fabsf(wheel->steer);
    float lock = atan2f(tangent, 1 - tangent * fabsf(wheel->ackermann));
    float swing = min_float(wheel->radius * sinf(lock), corner - wheel->width / 2);
    model->steering_overhang = max_float(model->steering_overhang, swing);
  }
}

bool wheeled_model_read(const Pb(WheeledModel) * message, const HullBounds *mesh,
                        VehicleModel *model, Status *status) {
  memset(model, 0, sizeof *model);
  model->controller = CONTROLLER_WHEELED;
  Vec3 center;
  if (!vehicle_hull_read(message->hull, mesh, v3(1.8f, 1, 4), model, status) ||
      !read_mass(message, model, &center, status) || !read_drive(message, model, status) ||
      !read_abilities(message, model, status) || !read_wheels(message, model, status)) {
    return false;
  }
  model->origin = v3_scale(center, -1);
  model->steer_pivot -= center.z;
  model->hull_center = v3_sub(model->hull_center, center);
  for (uint32_t i = 0; i < model->wheel_count; i++) {
    WheelModel *wheel = &model->wheels[i];
    wheel->hub = v3_sub(wheel->hub, center);
    wheel->headroom = max_float(model->hull_center.y - wheel->hub.y, 0);
  }
  measure_wheels(model);
  return true;
}

bool wheeled_model_check_stiffness(const VehicleModel *model, float substep_seconds,
                                   Status *status) {
  RigidBody chassis = rigid_dynamic(model->mass, model->inertia, quat_of(v3_all(0), 1));
  float excess = 0;
  for (uint32_t i = 0; i < model->wheel_count; i++) {
    const WheelModel *wheel = &model->wheels[i];
    excess += wheel->stiffness * rigid_inverse_effective_mass(chassis, wheel->hub, chassis.axes.y) *
              substep_seconds * substep_seconds / SPRING_LIMIT;
  }
  return excess <= 1 ||
         status_fail(status, STATUS_INVALID, "suspension.stiffness",
                     "%g is over the limit of %.3g for this mass and inertia at substeps of %.3g s "
                     "(--max-step)",
                     (double)model->wheels[0].stiffness,
                     (double)(model->wheels[0].stiffness / excess), (double)substep_seconds);
}

VehicleModel wheeled_model_car(void) {
  const Pb(WheeledModel) defaults = PB(WHEELED_MODEL__INIT);
  VehicleModel model;
  Status status;
  wheeled_model_read(&defaults, NULL, &model, &status);
  return model;
}
