#include "common/defs/hover_model.h"

#include "common/base/memory.h"
#include "common/defs/space_values.h"

// The numbers that are not among its parameters.
static bool read_numbers(const Pb(HoverModel) * message, VehicleModel *model, Status *status) {
  Pb(Boost) boost = message->boost != NULL ? *message->boost : (Pb(Boost))PB(BOOST__INIT);
  HoverModel *hover = &model->hover;
  const float hour = 3600;
  const struct {
    const char *field;
    float value;
    float low;
    float high;
    float *to;
  } numbers[] = {
      {"ride_height", message->ride_height, 0.05f, 50, &hover->ride_height},
      {"berth", message->berth, 0, 10, &hover->avoidance_radius},
      {"boost.thrust", boost.thrust, 0, MAX_HOVER_PUSH, &model->turbo_force},
      {"boost.duration", boost.duration, 0.01f, hour, &model->turbo_duration},
      {"boost.recharge", boost.recharge, 0.01f, hour, &model->turbo_recharge},
  };
  for (size_t i = 0; i < COUNT_OF(numbers); i++) {
    if (!status_check_float(status, numbers[i].field, numbers[i].value, numbers[i].low,
                            numbers[i].high)) {
      return false;
    }
    *numbers[i].to = numbers[i].value;
  }
  model->turbo_force *= model->mass;
  return true;
}

static bool read_engines(const Pb(HoverModel) * message, VehicleModel *model, Status *status) {
  if (message->n_engines != 0 && message->n_engines != ENGINES) {
    return status_fail(status, STATUS_INVALID, "engines", "a hover car has %u, not %zu", ENGINES,
                       message->n_engines);
  }
  HoverModel *hover = &model->hover;
  Vec3 half = model->hull_half;
  Vec3 center = v3_scale(model->origin, -1);
  hover->skid_radius = min_float(half.y, 0.5f * min_float(half.x, half.z));
  RigidBody chassis = rigid_dynamic(model->mass, model->inertia, quat_of(v3_all(0), 1));
  for (uint32_t i = 0; i < ENGINES; i++) {
    Vec3 corner = v3((i % 2 == 0 ? 1.0f : -1.0f) * (half.x - hover->skid_radius), 0,
                     (i < 2 ? 1.0f : -1.0f) * (half.z - hover->skid_radius));
    Vec3 engine = v3_add(center, corner);
    if (message->n_engines > 0 && !read_vector(message->engines[i], "", -MAX_MODEL_LENGTH,
                                               MAX_MODEL_LENGTH, &engine, status)) {
      return status_nest(status, "engines[%u]", i);
    }
    engine = hover->engines[i] = v3_sub(engine, center);
    hover->middle = v3_add_scaled(hover->middle, engine, 1.0f / ENGINES);
    hover->inverse_mass_ratio =
        max_float(hover->inverse_mass_ratio,
                  model->mass * rigid_inverse_effective_mass(chassis, engine, chassis.axes.y));
  }
  return hover->ride_height > half.y ||
         status_fail(status, STATUS_INVALID, "ride_height",
                     "%g is no more than half the hull's height of %g", (double)hover->ride_height,
                     2.0 * half.y);
}

bool hover_model_read(const Pb(HoverModel) * message, const HullBounds *mesh, VehicleModel *model,
                      Status *status) {
  return plain_model_read(PLAIN_MODEL_DEF(HOVER), &message->base, mesh, model, status) &&
         read_numbers(message, model, status) && read_engines(message, model, status);
}

bool hover_model_check_stiffness(const VehicleModel *model, float substep_seconds, Status *status) {
  const HoverModel *hover = &model->hover;
  // At its ride height a cushion's stiffness per unit mass is 4 * pull / ride_height. The limit
  // allows four times that, since the cushion may be pressed lower.
  float max_pull = SPRING_LIMIT * hover->ride_height /
                   (16 * hover->inverse_mass_ratio * substep_seconds * substep_seconds);
  return PARAMETER_OF(model, HOVER_PULL) <= max_pull ||
         status_fail(status, STATUS_INVALID, "pull",
                     "%g is over the limit of %.3g for this ride height and these engines at "
                     "substeps of %.3g s (--max-step)",
                     (double)PARAMETER_OF(model, HOVER_PULL), (double)max_pull,
                     (double)substep_seconds);
}

VehicleModel hover_model_built_in(void) {
  const Pb(HoverModel) defaults = PB(HOVER_MODEL__INIT);
  VehicleModel model;
  Status status;
  hover_model_read(&defaults, NULL, &model, &status);
  return model;
}
