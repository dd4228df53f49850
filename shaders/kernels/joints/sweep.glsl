// One Gauss-Seidel sweep of one joint, with all of its rows at once. It needs joint.glsl.
//
// The locked rows are eliminated from the others (a Schur complement), so a door or a beam is exact
// in one sweep however far its anchor is from its centre of mass. So is any joint with one bounded
// row. Several bounded rows are swept in turn.
#include "shaders/kernels/joints/joint_rows.glsl"

// The upper triangle of the rows' inverse effective masses. The elimination leaves each locked row
// as it was at its own pivot.
float row_matrix[JOINT_AXES][JOINT_AXES];
// The inverse of each locked row's pivot, and 0 for the other rows.
float inverse_pivots[JOINT_AXES];

#define COUPLING(i, j) row_matrix[min(i, j)][max(i, j)]
#define EACH_ROW(i) UNROLL for (uint i = 0; i < JOINT_AXES; i++)
#define ROW_OF(values, i) ((i) < 3 ? (values).linear[(i) % 3] : (values).angular[(i) % 3])

// The entry of a row that has not been eliminated before a pivot, and otherwise 0.
float remaining_coupling(uint locked, uint pivot, uint row) {
  return row > pivot || (row < pivot && !has_axis(locked, row)) ? COUPLING(pivot, row) : 0;
}

// Gaussian elimination, which keeps its precision where an inverse would cancel.
void eliminate_locked_rows(JointRows rows) {
  uint locked = rows_set(rows.settings.rows, ROWS_LOCKED);
  RowValues compliance = RowValues(rows.linear_block.compliance, rows.angular_block.compliance);
  mat3 linear = own_coupling(rows.linear_block, rows.linear_block);
  mat3 mixed = own_coupling(rows.linear_block, rows.angular_block);
  mat3 angular = own_coupling(rows.angular_block, rows.angular_block);
  UNROLL for (uint i = 0; i < 3; i++) {
    UNROLL for (uint j = 0; j < 3; j++) {
      row_matrix[i][j] = linear[j][i] + (i == j ? compliance.linear[i] : 0);
      row_matrix[i][3 + j] = mixed[j][i];
      row_matrix[3 + i][3 + j] = angular[j][i] + (i == j ? compliance.angular[i] : 0);
    }
  }
  EACH_ROW(pivot) {
    // No pivot is truly under its compliance, so one that rounding has put there is raised.
    row_matrix[pivot][pivot] = max(row_matrix[pivot][pivot], ROW_OF(compliance, pivot));
    inverse_pivots[pivot] = has_axis(locked, pivot) ? 1 / row_matrix[pivot][pivot] : 0;
    EACH_ROW(i) {
      float factor = remaining_coupling(locked, pivot, i) * inverse_pivots[pivot];
      EACH_ROW(j) {
        if (j >= i && i != pivot && j != pivot) {
          row_matrix[i][j] -= factor * remaining_coupling(locked, pivot, j);
        }
      }
    }
  }
  EACH_ROW(i) { row_matrix[i][i] = max(row_matrix[i][i], ROW_OF(compliance, i)); }
}

// The speeds of the joint at hand, and the changes that this sweep makes to its impulses.
float swept_speeds[JOINT_AXES];
float swept_changes[JOINT_AXES];

vec3 swept_block(uint first) {
  return vec3(swept_changes[first], swept_changes[first + 1], swept_changes[first + 2]);
}

void change_bounded_row(JointRows rows, uint row, float change) {
  swept_changes[row] += change;
  EACH_ROW(i) {
    swept_speeds[i] +=
        has_axis(rows_bounded(rows.settings.rows), i) ? COUPLING(row, i) * change : 0;
  }
}

vec3 solve_symmetric(mat3 m, vec3 v) {
  vec2 first = m[0].yz / m[0][0];
  vec2 second = m[1].yz - first.x * m[0].yz;
  float factor = second.y / second.x;
  vec2 rest = v.yz - first * v.x;
  float z = (rest.y - factor * rest.x) / (m[2][2] - first.y * m[0][2] - factor * second.y);
  float y = rest.x / second.x - factor * z;
  return vec3(v.x / m[0][0] - first.x * y - first.y * z, y, z);
}

// The x of length at most `radius` for which m * x - b is zero, or else points against x. This is
// the trust region step of More and Sorensen (1983).
vec3 solve_within_sphere(mat3 m, vec3 b, float radius) {
  float shift = max(length(b) / radius - (m[0][0] + m[1][1] + m[2][2]), 0);
  vec3 x = vec3(0);
  KEEP_LOOP for (uint left = CONE_NEWTON_STEPS; left > 0;) {
    x = solve_symmetric(m + mat3(shift), b);
    float excess = length(x) / radius - 1;
    left = excess > 1e-3 ? left - 1 : 0;
    if (left > 0) {
      shift += excess * dot(x, x) / dot(x, solve_symmetric(m + mat3(shift), x));
    }
  }
  return v3_clamp_length(x, radius);
}

// Solves a cone's friction or servo about all three axes at once. Row by row, a slender body's
// spin about its length would swamp the rest.
void sweep_cone_drive(JointRows rows, RowValues impulses) {
  vec3 diagonal = vec3(row_matrix[3][3], row_matrix[4][4], row_matrix[5][5]);
  ConeDrive drive = cone_drive(rows, impulses.angular + swept_block(3),
                               vec3(swept_speeds[3], swept_speeds[4], swept_speeds[5]), diagonal);
  mat3 matrix;
  UNROLL for (uint i = 0; i < 3; i++) {
    UNROLL for (uint j = 0; j < 3; j++) {
      matrix[i][j] = COUPLING(3 + i, 3 + j) * (i == j ? 1 : drive.is_free[i] * drive.is_free[j]);
    }
  }
  vec3 wanted = solve_within_sphere(matrix, matrix * drive.impulses - drive.speed_errors,
                                    rows.shared_impulse);
  share_cone_impulse(rows, wanted);
  UNROLL for (uint i = 0; i < 3; i++) {
    change_bounded_row(rows, 3 + i, wanted[i] - drive.impulses[i]);
  }
}

void sweep_bounded_rows(JointRows rows, RowValues impulses) {
  uint bounded = rows_bounded(rows.settings.rows);
  if (rows.shared_impulse > 0) {
    sweep_cone_drive(rows, impulses);
  }
  EACH_ROW(i) {
    if (has_axis(bounded, i)) {
      float before = ROW_OF(impulses, i) + swept_changes[i];
      float after = solve_row(row_laws[i], before, swept_speeds[i], row_matrix[i][i]).impulse;
      change_bounded_row(rows, i, after - before);
    }
  }
}

// Whether a motor has got its way in the last sweep, at least in part.
bool motors_are_driving(JointRows rows) {
  bool drives = false;
  EACH_ROW(i) {
    float wanted = row_laws[i].motor_speed;
    drives = drives || (has_axis(rows.wanting_motion, i) &&
                        swept_speeds[i] * sign(wanted) > min(0.5 * abs(wanted), MOTOR_STALL_SPEED));
  }
  return drives;
}

// Returns the rows' new impulses, after eliminate_locked_rows. The linear ones allow for the
// angular ones being cut down to `max_angular`.
RowValues solve_rows(JointRows rows, RowValues impulses, RowValues speeds, float max_angular,
                     uint row_sweeps) {
  uint locked = rows_set(rows.settings.rows, ROWS_LOCKED);
  EACH_ROW(i) {
    swept_speeds[i] = ROW_OF(speeds, i);
    swept_changes[i] = 0;
  }
  EACH_ROW(pivot) {
    float change = -swept_speeds[pivot] * inverse_pivots[pivot];
    EACH_ROW(i) { swept_speeds[i] += remaining_coupling(locked, pivot, i) * change; }
  }
  int bounded_count = bitCount(rows_bounded(rows.settings.rows));
  KEEP_LOOP for (uint left = min(bounded_count, row_sweeps); left > 0; left--) {
    sweep_bounded_rows(rows, impulses);
  }
  vec3 angular = impulses.angular;
  EACH_ROW(from_last) {
    uint pivot = JOINT_AXES - 1 - from_last;
    if (pivot == AXIS_Z) {
      angular += swept_block(3);
      vec3 excess = angular - v3_clamp_length(angular, max_angular);
      UNROLL for (uint i = 0; i < 3; i++) { swept_changes[3 + i] -= excess[i]; }
    }
    float speed = swept_speeds[pivot];
    EACH_ROW(i) { speed += remaining_coupling(locked, pivot, i) * swept_changes[i]; }
    swept_changes[pivot] -= speed * inverse_pivots[pivot];
  }
  return RowValues(impulses.linear + swept_block(0), angular);
}

// A joint transmits no more than its breaking impulses, so a wall does not stop a car and then
// crumble. Returns whether it was asked for more.
bool limit_to_breaking(inout RowValues impulses, vec2 limits) {
  vec2 requested = vec2(length(impulses.linear), length(impulses.angular));
  vec2 kept = min(limits / max(requested, 1e-18), 1);
  impulses = RowValues(impulses.linear * kept.x, impulses.angular * kept.y);
  return any(greaterThan(requested, limits));
}

// `at` is the joint's place in the list. Returns how much the sweep changed a velocity.
float sweep_joint(uint at, JointSettings settings) {
  uint joint_index = listed_joint(at);
  JointBody a = joint_body_load(joint_index, 0);
  JointBody b = joint_body_load(joint_index, 1);
  JointRows rows = joint_rows(joint_index, settings, listed_softness(at), a, b);
  RowValues before = joint_load_impulses(joint_index, settings, rows.basis);
  RowValues speeds = row_speeds(rows, a.rigid, b.rigid, before);
  vec2 limits = breaking_impulses(settings, rows.linear);
  RowValues after = before;
  bool is_driving = false;
  // Half of the matrix is enough.
  if (settings.rows == ROWS_OF_FREE_BALL) {
    after.linear -= solve_symmetric(own_coupling(rows.linear_block, rows.linear_block) +
                                        diagonal_matrix(rows.linear_block.compliance),
                                    speeds.linear);
  } else {
    eliminate_locked_rows(rows);
    after = solve_rows(rows, before, speeds, limits.y, JOINT_ROW_SWEEPS);
    is_driving = motors_are_driving(rows);
  }
  bool is_overloaded = limit_to_breaking(after, limits);
  if (listed_softness(at) >= JOINT_ITERATED && step_stage == STAGE_SOLVE) {
    float kept = 1 - (listed_softness(at) == JOINT_ITERATED ? JOINT_SOFTNESS : HUGE_JOINT_SOFTNESS);
    after = RowValues(after.linear * kept, after.angular * kept);
  }
  float change = joint_store(joint_index, settings, a, b, rows.linear, rows.basis, before, after);
  if (change >= 0) {
    JOINT.is_overloaded = uint(is_overloaded);
    JOINT.is_driving = uint(is_driving);
  }
  return change;
}
