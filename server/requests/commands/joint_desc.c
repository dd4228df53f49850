#include "server/requests/commands/joint_desc.h"

#include "server/protocol/checks.h"

static const double max_ratio = 1000;

static const char *const axis_names[JOINT_AXES] = {"x", "y", "z", "swing_x", "swing_y", "twist"};

// The positions and the speed that an axis can have.
typedef struct AxisRange {
  double low;
  double high;
  double speed;
} AxisRange;

static const AxisRange offset_range = {-SHAPE_MAX_SIZE, SHAPE_MAX_SIZE, MAX_SPEED};
static const AxisRange length_range = {0, SHAPE_MAX_SIZE, MAX_SPEED};
static const AxisRange wound_range = {-1e6, 1e6, MAX_ANGULAR_SPEED};
// It takes pi as it is usually rounded.
static const AxisRange half_turn_range = {-3.1416, 3.1416, MAX_ANGULAR_SPEED};

// The members that every message of an axis has.
typedef struct AxisMessage {
  const Pb(Motor) * motor;
  const Pb(Servo) * servo;
  const Pb(Spring) * spring;
  double friction;
} AxisMessage;

#define AXIS_MESSAGE(of) ((AxisMessage){(of)->motor, (of)->servo, (of)->spring, (of)->friction})

static bool check_in(AxisRange range, const char *field, double value, Status *status) {
  return status_check_range(status, field, value, range.low, range.high);
}

static bool check_load(const char *field, double value, Status *status) {
  return status_check_range(status, field, value, 0, JOINT_MAX_LOAD);
}

// ---- One axis

static bool read_servo_speed(const Pb(Servo) * servo, double limit, float *speed, Status *status) {
  *speed = (float)(servo->has_speed ? servo->speed : limit);
  return check_load("servo.max_effort", servo->max_effort, status) &&
         status_check_range(status, "servo.speed", servo->speed, 0, limit);
}

static bool read_motor(const Pb(Motor) * motor, const Pb(Servo) * servo, AxisRange range,
                       JointAxis *axis, Status *status) {
  axis->servo_target = JOINT_UNLIMITED;
  if (motor != NULL) {
    axis->motor_speed = (float)motor->speed;
    axis->motor_effort = (float)motor->max_torque;
    return (servo == NULL ||
            status_fail(status, STATUS_INVALID, "servo", "it cannot go together with `motor`")) &&
           status_check_range(status, "motor.speed", motor->speed, -range.speed, range.speed) &&
           check_load("motor.max_torque", motor->max_torque, status);
  }
  if (servo == NULL) {
    return true;
  }
  axis->servo_target = (float)servo->target;
  axis->motor_effort = (float)servo->max_effort;
  return (servo->rotation == NULL || status_fail(status, STATUS_INVALID, "servo.rotation",
                                                 "a servo of one axis takes a `target`")) &&
         check_in(range, "servo.target", servo->target, status) &&
         read_servo_speed(servo, range.speed, &axis->motor_speed, status);
}

static bool read_passive(const Pb(Spring) * spring, double friction, AxisRange range,
                         JointAxis *axis, Status *status) {
  axis->friction = (float)friction;
  if (spring != NULL) {
    axis->stiffness = (float)spring->stiffness;
    axis->damping = (float)spring->damping;
    axis->rest = (float)spring->rest;
  }
  return check_load("friction", friction, status) &&
         (spring == NULL || (check_load("spring.stiffness", spring->stiffness, status) &&
                             check_load("spring.damping", spring->damping, status) &&
                             check_in(range, "spring.rest", spring->rest, status)));
}

static bool read_axis(AxisMessage message, AxisRange range, JointAxis *axis, Status *status) {
  return read_motor(message.motor, message.servo, range, axis, status) &&
         read_passive(message.spring, message.friction, range, axis, status);
}

// An absent message frees the axis.
static bool read_limits(const Pb(JointLimits) * limits, const char *field, AxisRange range,
                        JointAxis *axis, Status *status) {
  *axis = joint_axis_between(-JOINT_UNLIMITED, JOINT_UNLIMITED);
  if (limits == NULL) {
    return true;
  }
  *axis = joint_axis_between((float)limits->min, (float)limits->max);
  return ((limits->has_min && limits->has_max) ||
          status_fail(status, STATUS_INVALID, field, "it needs both `min` and `max`")) &&
         ((check_in(range, "min", limits->min, status) &&
           status_check_range(status, "max", limits->max, limits->min, range.high)) ||
          status_nest(status, "%s", field));
}

// ---- Frames and cones

static bool read_direction(const Pb(Vec3) * message, const char *field, Vec3 *unit,
                           Status *status) {
  Point direction = point_of_vector(*unit);
  if (!read_point(message, field, -MAX_COORDINATE, MAX_COORDINATE, &direction, status)) {
    return false;
  }
  *unit = vector_of_point(point_unit(direction));
  return point_length(direction) >= 1e-9 ||
         status_fail(status, STATUS_INVALID, field, "it has no length");
}

static bool read_frame(const Pb(Vec3) * message, Vec3 axis, JointDef *def, Status *status) {
  if (!read_direction(message, "axis", &axis, status)) {
    return false;
  }
  joint_def_set_axis(def, axis);
  return true;
}

// Turns the frame about its Z until its X lies towards the normal.
static bool read_normal(const Pb(Vec3) * message, JointDef *def, Status *status) {
  Vec3 normal = quat_axes(def->given_frame).x;
  if (message == NULL || !read_direction(message, "normal", &normal, status)) {
    return message == NULL;
  }
  Vec3 local = quat_rotate(quat_inverse(def->given_frame), normal);
  Quat turn = joint_rotation_of(def->given_frame, v3(0, 0, atan2f(local.y, local.x)));
  def->given_frame = def->command.frames[0] = quat_unit(quat_multiply(turn, def->given_frame));
  return hypotf(local.x, local.y) > 1e-3f ||
         status_fail(status, STATUS_INVALID, "normal", "it lies along `axis`");
}

static bool read_cone_servo(const Pb(Servo) * servo, Quat given_frame, JointMotors *motors,
                            Status *status) {
  Quat rotation = {.w = 1};
  float speed = 0;
  bool ok = servo == NULL ||
            ((servo->target == 0 || status_fail(status, STATUS_INVALID, "servo.target",
                                                "a ball joint or a cone takes a `rotation`")) &&
             read_rotation(servo->rotation, "servo.rotation", &rotation, status) &&
             read_servo_speed(servo, MAX_ANGULAR_SPEED, &speed, status));
  *motors =
      joint_cone_servo(given_frame, rotation, servo != NULL ? (float)servo->max_effort : 0, speed);
  return ok;
}

// The frame and the twist have been read.
static bool read_cone(double swing, AxisMessage message, JointDef *def, Status *status) {
  JointAxis *axes = def->command.axes;
  JointMotors motors;
  joint_def_set_cone(def, swing < M_PI ? (float)swing : JOINT_UNLIMITED);
  if (!status_check_range(status, "swing", swing, 0, half_turn_range.high) ||
      !read_passive(message.spring, message.friction, (AxisRange){0}, &axes[AXIS_SWING_X],
                    status) ||
      !read_cone_servo(message.servo, def->given_frame, &motors, status)) {
    return false;
  }
  for (uint32_t i = AXIS_SWING_X; message.servo != NULL && i <= AXIS_TWIST; i++) {
    axes[i].motor_speed = motors.axes[i].motor_speed;
    axes[i].motor_effort = motors.axes[i].motor_effort;
    axes[i].servo_target = motors.axes[i].servo_target;
  }
  return true;
}

// ---- The kinds

static bool read_ball(const Pb(BallJoint) * ball, JointDef *def, Status *status) {
  return read_frame(ball->axis, v3(0, 1, 0), def, status) &&
         read_limits(ball->twist, "twist", half_turn_range, &def->command.axes[AXIS_TWIST],
                     status) &&
         read_cone(ball->has_swing ? ball->swing : M_PI,
                   (AxisMessage){NULL, ball->servo, ball->spring, ball->friction}, def, status);
}

static bool read_hinge(const Pb(HingeJoint) * hinge, JointDef *def, Status *status) {
  JointAxis *axis = &def->command.axes[AXIS_TWIST];
  if (hinge->has_min_angle != hinge->has_max_angle) {
    return status_fail(status, STATUS_INVALID, hinge->has_min_angle ? "max_angle" : "min_angle",
                       "a hinge has both limits or neither");
  }
  if (hinge->has_min_angle) {
    *axis = joint_axis_between((float)hinge->min_angle, (float)hinge->max_angle);
  }
  return read_frame(hinge->axis, v3(0, 1, 0), def, status) &&
         check_in(wound_range, "min_angle", hinge->min_angle, status) &&
         status_check_range(status, "max_angle", hinge->max_angle, hinge->min_angle,
                            wound_range.high) &&
         read_axis(AXIS_MESSAGE(hinge), wound_range, axis, status);
}

static bool read_slider(const Pb(SliderJoint) * slider, JointDef *def, Status *status) {
  JointAxis *axis = &def->command.axes[AXIS_Z];
  return read_frame(slider->axis, v3(0, 1, 0), def, status) &&
         read_limits(slider->limits, "limits", offset_range, axis, status) &&
         read_axis(AXIS_MESSAGE(slider), offset_range, axis, status);
}

// Each limit is NULL if it is left to its default.
static bool read_length(const double *low, const double *high, AxisMessage message, JointDef *def,
                        Status *status) {
  JointCommand *command = &def->command;
  double least = low != NULL ? *low : 0;
  command->axes[AXIS_X] = joint_axis_between((float)least, high != NULL ? (float)*high : 0);
  command->settings.flags |=
      (low == NULL ? JOINT_LOW_FOLLOWS : 0) | (high == NULL ? JOINT_HIGH_FOLLOWS : 0);
  command->flags |=
      message.spring != NULL && !message.spring->has_rest ? JOINT_COMMAND_RESTS_AT_START : 0;
  return check_in(length_range, "min_length", least, status) &&
         (high == NULL || status_check_range(status, "max_length", *high,
                                             fmax(least, SHAPE_MIN_SIZE), length_range.high)) &&
         read_axis(message, length_range, &command->axes[AXIS_X], status);
}

static bool read_distance(const Pb(DistanceJoint) * distance, JointDef *def, Status *status) {
  return read_length(distance->has_min_length ? &distance->min_length : NULL,
                     distance->has_max_length ? &distance->max_length : NULL,
                     AXIS_MESSAGE(distance), def, status);
}

static bool read_pulley(const Pb(PulleyJoint) * pulley, JointDef *def, Status *status) {
  const Pb(Vec3) * wheels[] = {pulley->wheel, pulley->other_wheel};
  for (uint32_t side = 0; side < 2; side++) {
    const char *field = side == 0 ? "wheel" : "other_wheel";
    Point point = {0};
    if (!check_present(wheels[side], field, status) ||
        !read_point(wheels[side], field, -MAX_COORDINATE, MAX_COORDINATE, &point, status)) {
      return false;
    }
    def->command.pulleys[side] = position_of_point(point);
  }
  def->command.ratio = (float)pulley->ratio;
  return status_check_range(status, "ratio", pulley->ratio, 1 / max_ratio, max_ratio) &&
         read_length(&pulley->min_length, pulley->has_max_length ? &pulley->max_length : NULL,
                     AXIS_MESSAGE(pulley), def, status);
}

static bool read_gear(const Pb(GearJoint) * gear, JointDef *def, Status *status) {
  Vec3 other_axis = v3(0, 1, 0);
  if (!read_frame(gear->axis, other_axis, def, status) ||
      !read_direction(gear->other_axis, "other_axis", &other_axis, status)) {
    return false;
  }
  def->command.frames[1] = joint_frame_of_axis(other_axis);
  def->command.flags |= gear->other_axis != NULL ? JOINT_COMMAND_HAS_OTHER_FRAME : 0;
  def->command.ratio = (float)gear->ratio;
  return (fabs(gear->ratio) >= 1 / max_ratio && fabs(gear->ratio) <= max_ratio) ||
         status_fail(status, STATUS_INVALID, "ratio", "%g is outside %g to %g, of either sign",
                     gear->ratio, 1 / max_ratio, max_ratio);
}

static AxisRange range_of_axis(uint32_t kind, uint32_t rows, uint32_t axis) {
  if (axis < AXIS_SWING_X) {
    return joint_measures_length(kind) ? length_range : offset_range;
  }
  return axis == AXIS_TWIST && (rows & ROWS_HOLD_AXIS) != 0 ? wound_range : half_turn_range;
}

// Refuses what needs a cone without one, and what a cone takes the place of with one.
static bool check_cone(const Pb(GeneralJoint) * general, Status *status) {
  const Pb(JointAxis) *twist = general->twist;
  bool drives_twist = twist != NULL && (twist->motor != NULL || twist->servo != NULL);
  const struct {
    const char *field;
    bool is_given;
    bool twist_has_it;
  } shared[] = {{"friction", general->friction != 0, twist != NULL && twist->friction != 0},
                {"spring", general->spring != NULL, twist != NULL && twist->spring != NULL},
                {"servo", general->servo != NULL, drives_twist}};
  for (size_t i = 0; i < COUNT_OF(shared); i++) {
    if (shared[i].is_given && (!general->has_swing || shared[i].twist_has_it)) {
      return status_fail(status, STATUS_INVALID, shared[i].field, "%s",
                         general->has_swing ? "it acts on `twist` too, which has its own"
                                            : "it needs `swing`; an axis takes its own");
    }
  }
  return !general->has_swing || (general->swing_x == NULL && general->swing_y == NULL) ||
         status_fail(status, STATUS_INVALID, "swing",
                     "it cannot go together with `swing_x` or `swing_y`");
}

static bool read_general(const Pb(GeneralJoint) * general, JointDef *def, Status *status) {
  const Pb(JointAxis) * messages[] = {general->x,       general->y,       general->z,
                                      general->swing_x, general->swing_y, general->twist};
  JointCommand *command = &def->command;
  if (!check_cone(general, status) || !read_frame(general->axis, v3(0, 0, 1), def, status) ||
      !read_normal(general->normal, def, status)) {
    return false;
  }
  command->settings.flags |= general->has_swing ? JOINT_HAS_CONE : 0;
  for (uint32_t i = 0; i < JOINT_AXES; i++) {
    AxisRange range =
        range_of_axis(JOINT_GENERAL, joint_rows_of(&command->settings, command->axes), i);
    if (messages[i] != NULL &&
        (!read_limits(messages[i]->limits, "limits", range, &command->axes[i], status) ||
         !read_axis(AXIS_MESSAGE(messages[i]), range, &command->axes[i], status))) {
      return status_nest(status, "%s", axis_names[i]);
    }
  }
  return !general->has_swing ||
         read_cone(general->swing,
                   (AxisMessage){NULL, general->servo, general->spring, general->friction}, def,
                   status);
}

static bool check_other_body(const Pb(AddJoint) * request, Status *status) {
  return request->other != 0 ||
         status_fail(status, STATUS_INVALID, "other", "a gear or a pulley needs a second body");
}

static bool read_kind(const Pb(AddJoint) * request, JointDef *def, Status *status) {
  switch (request->kind_case) {
  case PB(ADD_JOINT__KIND_FIXED):
    *def = joint_def_of_kind(JOINT_FIXED);
    return true;
  case PB(ADD_JOINT__KIND_BALL):
    *def = joint_def_of_kind(JOINT_BALL);
    return read_ball(request->ball, def, status) || status_nest(status, "ball");
  case PB(ADD_JOINT__KIND_HINGE):
    *def = joint_def_of_kind(JOINT_HINGE);
    return read_hinge(request->hinge, def, status) || status_nest(status, "hinge");
  case PB(ADD_JOINT__KIND_SLIDER):
    *def = joint_def_of_kind(JOINT_SLIDER);
    return read_slider(request->slider, def, status) || status_nest(status, "slider");
  case PB(ADD_JOINT__KIND_GENERAL):
    *def = joint_def_of_kind(JOINT_GENERAL);
    return read_general(request->general, def, status) || status_nest(status, "general");
  case PB(ADD_JOINT__KIND_DISTANCE):
    *def = joint_def_of_kind(JOINT_DISTANCE);
    return (request->other != 0 || check_present(request->other_anchor, "other_anchor", status)) &&
           (read_distance(request->distance, def, status) || status_nest(status, "distance"));
  case PB(ADD_JOINT__KIND_GEAR):
    *def = joint_def_of_kind(JOINT_GEAR);
    return check_other_body(request, status) &&
           (read_gear(request->gear, def, status) || status_nest(status, "gear"));
  case PB(ADD_JOINT__KIND_PULLEY):
    *def = joint_def_of_kind(JOINT_PULLEY);
    return check_other_body(request, status) &&
           (read_pulley(request->pulley, def, status) || status_nest(status, "pulley"));
  default:
    return status_fail(status, STATUS_INVALID, "",
                       "it needs `fixed`, `ball`, `hinge`, `slider`, `distance`, `general`, `gear` "
                       "or `pulley`");
  }
}

bool joint_desc_read(const Pb(AddJoint) * request, JointDef *def, Status *status) {
  if (!read_kind(request, def, status)) {
    return false;
  }
  JointCommand *command = &def->command;
  const Pb(Vec3) * anchors[] = {request->anchor, request->other_anchor};
  for (uint32_t side = 0; side < 2; side++) {
    Point point = {0};
    if (!read_point(anchors[side], side == 0 ? "anchor" : "other_anchor", -MAX_COORDINATE,
                    MAX_COORDINATE, &point, status)) {
      return false;
    }
    command->anchors[side] = position_of_point(point);
    command->flags |= anchors[side] != NULL ? JOINT_COMMAND_HAS_ANCHOR << side : 0;
  }
  def->tag = request->tag;
  command->flags |= request->local ? JOINT_COMMAND_IS_LOCAL : 0;
  command->settings.flags |= request->collide ? JOINT_COLLIDES : 0;
  command->settings.break_force =
      request->break_force > 0 ? (float)request->break_force : JOINT_UNLIMITED;
  command->settings.break_torque =
      request->break_torque > 0 ? (float)request->break_torque : JOINT_UNLIMITED;
  return check_load("break_force", request->break_force, status) &&
         check_load("break_torque", request->break_torque, status);
}

// ---- SetMotor

static bool find_axis(const char *name, const JointEntry *joint, uint32_t *axis, Status *status) {
  if (joint->kind != JOINT_GENERAL) {
    return status_fail(status, STATUS_INVALID, "axis", "joint %u is not a general joint",
                       joint->id);
  }
  for (*axis = 0; *axis < JOINT_AXES && strcmp(name, axis_names[*axis]) != 0;) {
    ++*axis;
  }
  if (*axis == JOINT_AXES) {
    return status_fail(status, STATUS_INVALID, "axis",
                       "\"%s\" is none of x, y, z, swing_x, swing_y and twist", name);
  }
  bool is_in_cone = (joint->flags & JOINT_HAS_CONE) != 0 && (SWING_AXES >> *axis & 1U) != 0;
  return (!is_in_cone && (rows_set(joint->rows, ROWS_LOCKED) >> *axis & 1U) == 0) ||
         status_fail(status, STATUS_INVALID, "axis", "in joint %u, %s is %s", joint->id, name,
                     is_in_cone ? "part of the cone" : "locked");
}

bool joint_desc_read_motors(const Pb(SetMotor) * request, const JointEntry *joint,
                            JointMotors *motors, Status *status) {
  uint32_t axis = joint_main_axis(joint->kind);
  bool has_cone = (joint->flags & JOINT_HAS_CONE) != 0;
  if (request->axis != NULL && !find_axis(request->axis, joint, &axis, status)) {
    return false;
  }
  if (axis == JOINT_AXES && has_cone) {
    return (request->motor == NULL ||
            status_fail(status, STATUS_INVALID, "motor",
                        "joint %u turns about every axis, so it takes a `servo` with a `rotation`",
                        joint->id)) &&
           read_cone_servo(request->servo, joint->given_frame, motors, status);
  }
  if (axis == JOINT_AXES) {
    return joint->kind == JOINT_GENERAL
               ? status_fail(status, STATUS_INVALID, "axis", "a general joint needs it")
               : status_fail(status, STATUS_INVALID, "joint", "joint %u is %s, and has no motor",
                             joint->id, joint->kind == JOINT_GEAR ? "a gear" : "fixed");
  }
  // A motor of the twist replaces a cone's servo, which acts on the twist too.
  *motors = has_cone && axis == AXIS_TWIST
                ? joint_cone_servo(joint->given_frame, joint->given_frame, 0, 0)
                : (JointMotors){.set = 1U << axis};
  return read_motor(request->motor, request->servo, range_of_axis(joint->kind, joint->rows, axis),
                    &motors->axes[axis], status);
}
