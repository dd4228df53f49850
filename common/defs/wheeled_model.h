// Converts a wheeled vehicle's definition to the model that the kernels read.
#ifndef JOUNCE_COMMON_DEFS_WHEELED_MODEL_H
#define JOUNCE_COMMON_DEFS_WHEELED_MODEL_H

#include "common/base/status.h"
#include "common/wire/schema.h"
#include "shaders/physics/records/layout.h"

#define MAX_FRICTION 10
#define MIN_MODEL_MASS 0.1f
#define MAX_MODEL_MASS 1e6f
#define MAX_MODEL_FORCE 1e8f
#define MIN_CORNERING 0.1f
#define MAX_CORNERING 1000
#define MAX_RIGHTING_STRENGTH 100
#define MIN_INERTIA_PER_KG 1e-4
#define MAX_INERTIA_PER_KG 1e4
// Metres.
#define MIN_HULL_SIZE 0.05
#define MAX_MODEL_LENGTH 50

// The bounding box of a hull's mesh, after scaling.
typedef struct HullBounds {
  Vec3 low;
  Vec3 high;
} HullBounds;

// For every kind of controller. `message` may be NULL, and `size` is the hull's default
// size.
bool vehicle_hull_read(const Pb(Hull) * message, const HullBounds *mesh, Vec3 size,
                       VehicleModel *model, Status *status);
// The inertia of a uniform box with the hull's size and the model's mass.
Vec3 vehicle_hull_inertia(const VehicleModel *model);

// The torque that tips the hull over its long edge, under a gravity of 9.81 m/s^2.
float vehicle_tipping_torque(const VehicleModel *model);

// `mesh` is NULL if the hull is a box.
bool wheeled_model_read(const Pb(WheeledModel) * message, const HullBounds *mesh,
                        VehicleModel *model, Status *status);

// Refuses springs that are too stiff to be simulated at this substep.
bool wheeled_model_check_stiffness(const VehicleModel *model, float substep_seconds,
                                   Status *status);

// The built-in "car", which is what an empty definition gives.
VehicleModel wheeled_model_car(void);

#endif
