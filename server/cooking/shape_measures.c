#include "server/cooking/shape_measures.h"

ShapeMeasures shape_measures_scaled(ShapeMeasures measures, double scale) {
  measures.volume *= pow(scale, 3);
  measures.mass *= pow(scale, 3);
  measures.center_of_mass = point_scaled(measures.center_of_mass, scale);
  measures.low = point_scaled(measures.low, scale);
  measures.high = point_scaled(measures.high, scale);
  for (int i = 0; i < 9; i++) {
    measures.inertia[i / 3][i % 3] *= pow(scale, 5);
  }
  return measures;
}

static void add_point_mass(double inertia[3][3], Point arm, double mass) {
  const double at[] = {arm.x, arm.y, arm.z};
  for (int i = 0; i < 9; i++) {
    inertia[i / 3][i % 3] +=
        mass * ((i / 3 == i % 3 ? point_dot(arm, arm) : 0) - at[i / 3] * at[i % 3]);
  }
}

void shape_measures_add(ShapeMeasures *sum, const ShapeMeasures *part, Quat orientation,
                        Point position, double density) {
  double axes[3][3]; // the part's, as rows
  for (int i = 0; i < 3; i++) {
    Point axis = point_rotate(orientation, (Point){i == 0, i == 1, i == 2});
    memcpy(axes[i], &axis, sizeof axis);
  }
  for (int i = 0; i < 9; i++) {
    for (int own = 0; own < 9; own++) {
      sum->inertia[i / 3][i % 3] +=
          density * axes[own / 3][i / 3] * part->inertia[own / 3][own % 3] * axes[own % 3][i % 3];
    }
  }
  double mass = density * part->mass;
  double share = sum->mass + mass != 0 ? mass / (sum->mass + mass) : 0;
  Point center = point_add_scaled(position, point_rotate(orientation, part->center_of_mass), 1);
  Point apart = point_sub(center, sum->center_of_mass);
  // Two bodies add the inertia of their reduced mass, at the distance between them.
  add_point_mass(sum->inertia, apart, sum->mass * share);
  sum->center_of_mass = point_add_scaled(sum->center_of_mass, apart, share);
  sum->mass += mass;
  sum->volume += part->volume;
}

// About its centre, a tetrahedron has the inertia of a twentieth of its mass at each corner.
ShapeMeasures shape_measures_of_tetrahedron(const Point corners[4]) {
  Point normal = point_cross(point_sub(corners[1], corners[0]), point_sub(corners[2], corners[0]));
  ShapeMeasures measures = {.volume = point_dot(normal, point_sub(corners[3], corners[0])) / 6};
  measures.mass = measures.volume;
  for (int i = 0; i < 4; i++) {
    measures.center_of_mass = point_add_scaled(measures.center_of_mass, corners[i], 0.25);
  }
  for (int i = 0; i < 4; i++) {
    add_point_mass(measures.inertia, point_sub(corners[i], measures.center_of_mass),
                   measures.mass / 20);
  }
  return measures;
}
