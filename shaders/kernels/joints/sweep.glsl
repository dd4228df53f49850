// One Gauss-Seidel sweep of one joint, with all of its rows at once. The linear rows are eliminated
// from the angular ones (a Schur complement), so a door or a beam is exact in one sweep however far
// its anchor is from its centre of mass. A name that ends in _k is an inverse effective mass. It
// needs joint.glsl.
#include "shaders/kernels/joints/joint_rows.glsl"

// Gaussian elimination, which keeps its precision where a determinant would overflow or cancel.
vec3 solve_symmetric(mat3 m, vec3 v) {
  vec2 first = m[0].yz / m[0][0];
  vec2 second = m[1].yz - first.x * m[0].yz;
  float factor = second.y / second.x;
  vec2 rest = v.yz - first * v.x;
  float z = (rest.y - factor * rest.x) / (m[2][2] - first.y * m[0][2] - factor * second.y);
  float y = rest.x / second.x - factor * z;
  return vec3(v.x / m[0][0] - first.x * y - first.y * z, y, z);
}

// Updates `axial`, which is the impulses of the motor and the limit. Returns the change of the two
// locked rows and of the axial one, whose impulse was `total`.
vec3 solve_hinge(inout vec2 axial, float total, JointSettings settings, mat3 angular_k, vec3 speed,
                 vec2 limit_speeds) {
  float factor = angular_k[0][1] / angular_k[0][0];
  float second = angular_k[1][1] - factor * angular_k[0][1];
  vec2 response;   // of the two locked rows to a unit angular impulse about the axis
  vec2 correction; // what the two locked rows need by themselves
  response.y = (angular_k[2][1] - factor * angular_k[2][0]) / second;
  correction.y = (speed.y - factor * speed.x) / second;
  response.x = angular_k[2][0] / angular_k[0][0] - factor * response.y;
  correction.x = speed.x / angular_k[0][0] - factor * correction.y;
  float axial_k = angular_k[2][2] - dot(angular_k[2].xy, response);
  float spin = speed.z - dot(angular_k[2].xy, correction);

  float max_impulse = settings.motor_torque * substep_seconds();
  float motor = clamp(axial.x - (spin - settings.motor_speed) / axial_k, -max_impulse, max_impulse);
  spin += (motor - axial.x) * axial_k;
  axial = vec2(motor, solve_limit(axial.y, spin, axial_k, limit_speeds));
  float change = axial.x + axial.y - total;
  return vec3(-correction - response * change, change);
}

// `at` is the joint's place in the list. Returns how much the sweep changed a velocity.
float sweep_joint(uint at) {
  uint joint_index = listed_joint(at);
  JointSettings settings = joints[joint_index].settings;
  JointBody a = joint_body_load(joint_index, 0);
  JointBody b = joint_body_load(joint_index, 1);
  JointRows rows = joint_rows(joint_index, listed_softness(at), a, b);
  vec2 limits = vec2(settings.break_force, settings.break_torque) * substep_seconds();
  vec3 linear = rows.linear_impulse;
  vec3 angular = joints[joint_index].angular_impulse;
  vec2 axial = vec2(joints[joint_index].motor_impulse, joints[joint_index].limit_impulse);
  mat3 linear_k = block_diagonal(rows.linear);
  if (settings.kind == JOINT_DISTANCE) {
    linear.x = solve_limit(linear.x, rows.linear.speed_error.x, linear_k[0][0], rows.limit_speeds);
  } else {
    linear -= solve_symmetric(linear_k, rows.linear.speed_error);
  }
  if (joint_has_angular_rows(settings.kind)) {
    mat3 reverse = block_coupling(rows.linear, rows.angular);
    mat3 coupling = transpose(reverse); // the spin that a linear impulse gives
    mat3 response =
        mat3(solve_symmetric(linear_k, reverse[0]), solve_symmetric(linear_k, reverse[1]),
             solve_symmetric(linear_k, reverse[2]));
    mat3 angular_k = block_diagonal(rows.angular) - coupling * response;
    vec3 speed = rows.angular.speed_error + coupling * (linear - rows.linear_impulse);
    vec3 before = angular;
    angular += settings.kind == JOINT_HINGE
                   ? solve_hinge(axial, angular.z, settings, angular_k, speed, rows.limit_speeds)
                   : -solve_symmetric(angular_k, speed);
    linear -= response * (v3_clamp_length(angular, limits.y) - before);
  }
  // A joint transmits no more than its breaking impulse, so a wall does not stop a car and then
  // crumble.
  vec2 requested = vec2(length(linear), length(angular));
  bool is_soft = listed_softness(at) >= JOINT_ITERATED && step_stage == STAGE_SOLVE;
  float softness = listed_softness(at) == JOINT_ITERATED ? JOINT_SOFTNESS : HUGE_JOINT_SOFTNESS;
  vec2 kept = (is_soft ? 1 - softness : 1) * min(limits / max(requested, 1e-18), 1);
  float change = joint_store(joint_index, a, b, matrix_from(rows.linear.directions),
                             linear * kept.x, angular * kept.y);
  if (change >= 0) {
    joints[joint_index].motor_impulse = axial.x * kept.y;
    joints[joint_index].limit_impulse = axial.y * kept.y;
    joints[joint_index].is_overloaded = uint(any(greaterThan(requested, limits)));
  }
  return change;
}
