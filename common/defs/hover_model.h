// Converts a hover car's definition to the model that the kernels read.
#ifndef JOUNCE_COMMON_DEFS_HOVER_MODEL_H
#define JOUNCE_COMMON_DEFS_HOVER_MODEL_H

#include "common/defs/plain_model.h"
#include "shaders/physics/controllers/hover.h"

// `mesh` is NULL if the hull is a box.
bool hover_model_read(const Pb(HoverModel) * message, const HullBounds *mesh, VehicleModel *model,
                      Status *status);

// Refuses a cushion that is too stiff to be simulated at this substep.
bool hover_model_check_stiffness(const VehicleModel *model, float substep_seconds, Status *status);

// The built-in "hover", which is what an empty definition gives.
VehicleModel hover_model_built_in(void);

#endif
