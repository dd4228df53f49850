#include "server/cooking/inertia.h"

enum { TURNS = 30 };

// Jacobi's method: each turn about one axis zeroes the product of inertia of the other two.
void inertia_diagonalize(const double tensor[3][3], Point *moments, Quat *rotation) {
  double m[3][3];
  memcpy(m, tensor, sizeof m);
  double negligible = 1e-4 * (m[0][0] + m[1][1] + m[2][2]);
  *rotation = quat_of(v3_all(0), 1);
  for (int turn = 0; turn < TURNS; turn++) {
    int axis = turn % 3;
    int p = (axis + 1) % 3;
    int q = (axis + 2) % 3;
    if (fabs(m[p][q]) <= negligible) {
      continue;
    }
    double angle = 0.5 * atan2(2 * m[p][q], m[p][p] - m[q][q]);
    double c = cos(angle);
    double s = sin(angle);
    double pp = c * c * m[p][p] + 2 * c * s * m[p][q] + s * s * m[q][q];
    m[q][q] += m[p][p] - pp;
    m[p][p] = pp;
    m[p][q] = m[q][p] = 0;
    double with_p = c * m[axis][p] + s * m[axis][q];
    m[axis][q] = m[q][axis] = c * m[axis][q] - s * m[axis][p];
    m[axis][p] = m[p][axis] = with_p;

    Quat step = quat_of(v3_all(0), (float)cos(angle / 2));
    step.v.raw[axis] = (float)sin(angle / 2);
    *rotation = quat_unit(quat_multiply(*rotation, step));
  }
  *moments = (Point){m[0][0], m[1][1], m[2][2]};
}
