// Converts the model that the kernels read back to a definition. Reading that definition gives the
// same model, except for rounding.
#ifndef JOUNCE_COMMON_DEFS_MODEL_REPORT_H
#define JOUNCE_COMMON_DEFS_MODEL_REPORT_H

#include "common/wire/message_parts.h"
#include "shaders/physics/records/fields.h"

typedef struct WheelReport {
  Pb(Wheel) wheel;
  Pb(Vec3) position;
  Pb(Suspension) suspension;
  Pb(Tyre) tyre;
} WheelReport;

// A definition of any kind, with the messages that it points to.
typedef struct ModelReport {
  MessageParts definition;
  Pb(Hull) hull;
  Pb(Vec3) hull_size, hull_center;

  Pb(Vec3) center_of_mass, inertia;
  WheelReport wheels[MAX_WHEELS];
  Pb(Wheel) * wheel_list[MAX_WHEELS];
  Pb(Engine) engine;
  Pb(Steering) steering;
  Pb(Brakes) brakes;
  Pb(Turbo) turbo;
  Pb(Jump) jump;
  Pb(SelfRighting) righting;

  Pb(Vec3) engines[ENGINES];
  Pb(Vec3) * engine_list[ENGINES];
  Pb(Boost) boost;
} ModelReport;

// Sets the look's `definition`.
void model_report_write(const VehicleModel *model, ModelReport *report, Pb(Look) * look);

#endif
