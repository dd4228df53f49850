// From a vehicle's definition to the model that the kernels read.
#ifndef JOUNCE_API_WHEELED_MODEL_H
#define JOUNCE_API_WHEELED_MODEL_H

#include "base/schema.h"
#include "base/status.h"
#include "sim/form.h"

#define MAX_FRICTION 10
// Metres.
#define MIN_HULL_SIZE 0.05
#define MAX_MODEL_LENGTH 50

// For both kinds of vehicle. `message` may be NULL, and `size` is its default.
bool vehicle_hull_read(const Pb(Hull) * message, const Form *mesh, Vec3 size, VehicleModel *model,
                       Status *status);
// That of the hull's box, as a solid of the model's mass.
Vec3 vehicle_hull_inertia(const VehicleModel *model);

// `mesh` is the hull's, scaled, or NULL for a box.
bool wheeled_model_read(const Pb(WheeledModel) * message, const Form *mesh, VehicleModel *model,
                        Status *status);

// Refuses springs that are too stiff to be simulated at this step.
bool wheeled_model_check_springs(const VehicleModel *model, float substep_seconds, Status *status);

// The built-in "car", which is what an empty definition gives.
VehicleModel wheeled_model_car(void);

#endif
