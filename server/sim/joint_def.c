#include "server/sim/joint_def.h"

JointAxis joint_axis_between(float low, float high) {
  return (JointAxis){low, high, .servo_target = JOINT_UNLIMITED};
}

JointDef joint_def_of_kind(uint32_t kind) {
  static const uint32_t locked_axes[] = {[JOINT_FIXED] = LINEAR_AXES | ANGULAR_AXES,
                                         [JOINT_BALL] = LINEAR_AXES,
                                         [JOINT_HINGE] = LINEAR_AXES | SWING_AXES,
                                         [JOINT_DISTANCE] = 0,
                                         [JOINT_SLIDER] =
                                             1U << AXIS_X | 1U << AXIS_Y | ANGULAR_AXES,
                                         [JOINT_GENERAL] = LINEAR_AXES | ANGULAR_AXES,
                                         [JOINT_GEAR] = 1U << AXIS_X,
                                         [JOINT_PULLEY] = 0};
  JointDef def = {
      .command = {.settings = {kind, .flags = kind == JOINT_BALL ? JOINT_HAS_CONE : 0,
                               .break_force = JOINT_UNLIMITED, .break_torque = JOINT_UNLIMITED},
                  .frames = {{.w = 1}, {.w = 1}}},
      .given_frame.w = 1};
  for (uint32_t axis = 0; axis < JOINT_AXES; axis++) {
    def.command.axes[axis] = (locked_axes[kind] >> axis & 1U) != 0
                                 ? joint_axis_between(0, 0)
                                 : joint_axis_between(-JOINT_UNLIMITED, JOINT_UNLIMITED);
  }
  return def;
}

// An axis that points backwards takes half a turn about Y first.
Quat joint_frame_of_axis(Vec3 axis) {
  return quat_unit(axis.z < 0 ? quat_of(v3(0, 1 - axis.z, axis.y), axis.x)
                              : quat_of(v3(-axis.y, axis.x, 0), 1 + axis.z));
}

void joint_def_set_axis(JointDef *def, Vec3 axis) {
  def->given_frame = def->command.frames[0] = joint_frame_of_axis(axis);
}

void joint_def_set_cone(JointDef *def, float half_angle) {
  def->command.settings.flags |= JOINT_HAS_CONE;
  def->command.axes[AXIS_SWING_X] = def->command.axes[AXIS_SWING_Y] =
      joint_axis_between(0 - half_angle, half_angle);
}

uint32_t joint_main_axis(uint32_t kind) {
  if (joint_measures_length(kind)) {
    return AXIS_X;
  }
  if (kind == JOINT_SLIDER) {
    return AXIS_Z;
  }
  return kind == JOINT_HINGE ? AXIS_TWIST : JOINT_AXES;
}

// What the first swing axis of a cone has, all three angular axes have. Its rows turn as the joint
// swings, so they are also used or unused together.
static uint32_t spread_over_cone(uint32_t set, uint32_t flags) {
  return (flags & JOINT_HAS_CONE) != 0 && (set & ANGULAR_AXES) != 0 ? set | ANGULAR_AXES : set;
}

uint32_t joint_rows_with_motors(uint32_t rows, uint32_t flags, const JointMotors *motors) {
  uint32_t motored = rows_set(rows, ROWS_MOTORED) & ~motors->set;
  for (uint32_t axis = 0; axis < JOINT_AXES; axis++) {
    motored |= motors->axes[axis].motor_effort > 0 ? motors->set & 1U << axis : 0;
  }
  motored = spread_over_cone(motored, flags) & ~rows_set(rows, ROWS_LOCKED);
  return (rows & ~((LINEAR_AXES | ANGULAR_AXES) << ROWS_MOTORED)) | motored << ROWS_MOTORED;
}

uint32_t joint_rows_of(const JointSettings *settings, const JointAxis *axes) {
  uint32_t locked = 0;
  uint32_t passive = 0;
  uint32_t at_zero = 0;
  JointMotors motors = {.set = LINEAR_AXES | ANGULAR_AXES};
  for (uint32_t i = 0; i < JOINT_AXES; i++) {
    const JointAxis *axis = &axes[i];
    // A motor may part the limits of a length.
    bool is_length = i == AXIS_X && joint_measures_length(settings->kind);
    bool resists = axis->low > -JOINT_UNLIMITED || axis->high < JOINT_UNLIMITED ||
                   axis->stiffness + axis->damping + axis->friction > 0;
    locked |= axis->low == axis->high && !is_length ? 1U << i : 0;
    at_zero |= axis->low == 0 ? locked & 1U << i : 0;
    passive |= resists ? 1U << i : 0;
    motors.axes[i] = *axis;
  }
  bool has_cone = (settings->flags & JOINT_HAS_CONE) != 0;
  uint32_t rows = locked << ROWS_LOCKED |
                  (spread_over_cone(passive, settings->flags) & ~locked) << ROWS_PASSIVE |
                  ((at_zero & LINEAR_AXES) == LINEAR_AXES ? ROWS_HOLD_POINT : 0) |
                  ((at_zero & SWING_AXES) == SWING_AXES && !has_cone ? ROWS_HOLD_AXIS : 0);
  return joint_rows_with_motors(rows, settings->flags, &motors);
}

// The same rotation in the joint's frame, by the shorter way.
static Quat rotation_in_frame(Quat given_frame, Quat rotation) {
  float sign = rotation.w < 0 ? -1 : 1;
  return quat_of(v3_scale(quat_rotate(quat_inverse(given_frame), rotation.v), sign),
                 sign * rotation.w);
}

JointMotors joint_cone_servo(Quat given_frame, Quat rotation, float effort, float speed) {
  Quat target = rotation_in_frame(given_frame, rotation);
  JointMotors motors = {.set = ANGULAR_AXES};
  for (uint32_t i = 0; i < 3; i++) {
    motors.axes[AXIS_SWING_X + i].servo_target =
        effort > 0 ? target.v.raw[i] / (1 + target.w) : JOINT_UNLIMITED;
  }
  motors.axes[AXIS_SWING_X].motor_effort = effort;
  motors.axes[AXIS_SWING_X].motor_speed = effort > 0 ? speed : 0;
  return motors;
}

float joint_twist_of(Quat given_frame, Quat rotation) {
  Quat turn = rotation_in_frame(given_frame, rotation);
  return 2 * atan2f(turn.v.z, fabsf(turn.w));
}

Quat joint_rotation_of(Quat given_frame, Vec3 angles) {
  float swing = hypotf(angles.x, angles.y);
  Vec3 axis = v3_unit(v3(angles.x, angles.y, 0));
  Quat turn = quat_multiply(quat_of(v3_scale(axis, sinf(swing / 2)), cosf(swing / 2)),
                            quat_of(v3(0, 0, sinf(angles.z / 2)), cosf(angles.z / 2)));
  return quat_of(quat_rotate(given_frame, turn.v), turn.w);
}
