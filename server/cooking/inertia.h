// The principal axes of an inertia tensor.
#ifndef JOUNCE_SERVER_COOKING_INERTIA_H
#define JOUNCE_SERVER_COOKING_INERTIA_H

#include "common/geometry/point.h"

// Gives the moments about the principal axes, and the rotation from those axes to the tensor's.
void inertia_diagonalize(const double tensor[3][3], Point *moments, Quat *rotation);

#endif
