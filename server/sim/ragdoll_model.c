#include "server/sim/ragdoll_model.h"

#include "server/sim/assets/shape_def.h"

enum { PELVIS, BELLY, CHEST, HEAD, FIRST_LIMB };
enum { UPPER_ARM = FIRST_LIMB, FOREARM, THIGH, SHIN, FOOT, ROW_COUNT };
enum { LIMB_PARTS = ROW_COUNT - FIRST_LIMB };

// A capsule and its joint, in metres, kilograms, radians and newton metres.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is the table's
typedef struct PartRow {
  const char *names[2]; // on the left, which is +X, and on the right
  uint32_t parent;
  Point center;
  char along; // the axis that the capsule lies along
  double radius;
  double length;
  double mass;
  Point anchor;
  float swing; // of a ball's cone about Y, or 0 for a hinge about X
  float low;   // the limits of the twist
  float high;
  float friction;
} PartRow;

// It stands with its arms at its sides. No two parts overlap but those that share a joint.
static const PartRow rows[ROW_COUNT] = {
    [PELVIS] = {{"pelvis"}, 0, {0, 0.98, 0}, 'x', 0.11, 0.33, .mass = 12},
    [BELLY] =
        {{"belly"}, PELVIS, {0, 1.17, 0}, 'x', 0.105, 0.3, 10, {0, 1.07, 0}, 0.5f, -0.3f, 0.3f, 6},
    [CHEST] =
        {{"chest"}, BELLY, {0, 1.39, 0}, 'x', 0.125, 0.36, 18, {0, 1.27, 0}, 0.4f, -0.3f, 0.3f, 6},
    [HEAD] = {{"head"}, CHEST, {0, 1.67, 0}, 'y', 0.1, 0.26, 6, {0, 1.53, 0}, 0.7f, -1, 1, 1.5f},
    [UPPER_ARM] = {{"left_upper_arm", "right_upper_arm"},
                   CHEST,
                   {0.245, 1.31, 0},
                   'y',
                   0.05,
                   0.34,
                   2.4,
                   {0.245, 1.44, 0},
                   1.5f,
                   -1,
                   1,
                   1.5f},
    [FOREARM] = {{"left_forearm", "right_forearm"},
                 UPPER_ARM,
                 {0.245, 0.98, 0},
                 'y',
                 0.045,
                 0.42,
                 1.9,
                 {0.245, 1.16, 0},
                 0,
                 -2.4f,
                 0,
                 1},
    [THIGH] = {{"left_thigh", "right_thigh"},
               PELVIS,
               {0.1, 0.72, 0},
               'y',
               0.075,
               0.52,
               7.6,
               {0.1, 0.93, 0},
               1.2f,
               -0.5f,
               0.5f,
               4},
    [SHIN] = {{"left_shin", "right_shin"},
              THIGH,
              {0.1, 0.3, 0},
              'y',
              0.055,
              0.48,
              3.6,
              {0.1, 0.5, 0},
              0,
              0,
              2.3f,
              2},
    [FOOT] = {{"left_foot", "right_foot"},
              SHIN,
              {0.1, 0.05, 0.06},
              'z',
              0.05,
              0.26,
              1.5,
              {0.1, 0.09, 0},
              0,
              -0.4f,
              0.8f,
              1}};

static Quat capsule_orientation(char along) {
  Vec3 axis = v3((float)(along == 'z'), 0, (float)(along == 'x'));
  return quat_unit(quat_of(axis, 1));
}

static JointDef joint_of_row(const PartRow *row, float torque_scale) {
  JointDef def = joint_def_of_kind(row->swing > 0 ? JOINT_BALL : JOINT_HINGE);
  joint_def_set_axis(&def, row->swing > 0 ? v3(0, 1, 0) : v3(1, 0, 0));
  def.command.axes[AXIS_TWIST] = joint_axis_between(row->low, row->high);
  if (row->swing > 0) {
    joint_def_set_cone(&def, row->swing);
  }
  def.command.axes[row->swing > 0 ? AXIS_SWING_X : AXIS_TWIST].friction =
      row->friction * torque_scale;
  return def;
}

const char *ragdoll_model_part_name(uint32_t part) {
  return part < ROW_COUNT ? rows[part].names[0] : rows[part - LIMB_PARTS].names[1];
}

Ragdoll ragdoll_model(double scale, double mass, RagdollPart *parts) {
  const float surface_friction = 0.6f;
  double mass_scale = mass / RAGDOLL_MODEL_MASS;
  for (uint32_t i = 0; i < RAGDOLL_MODEL_PARTS; i++) {
    uint32_t is_right = i >= ROW_COUNT;
    const PartRow *row = &rows[i - is_right * LIMB_PARTS];
    Point half_size = {row->radius, row->length / 2, row->radius};
    ShapeDef capsule = {.shape_type = SHAPE_CAPSULE, .extent = point_scaled(half_size, scale)};
    RagdollPart *part = &parts[i];
    *part = (RagdollPart){
        .name = ragdoll_model_part_name(i),
        .def.properties = body_properties_of_shape(capsule, row->mass * mass_scale),
        .position = point_scaled(row->center, scale),
        .orientation = capsule_orientation(row->along),
        .parent = row->parent + (row->parent >= FIRST_LIMB ? is_right * LIMB_PARTS : 0),
        .anchor = point_scaled(row->anchor, scale),
        .joint = joint_of_row(row, (float)(mass_scale * scale))};
    part->def.properties.friction = surface_friction;
    part->position.x *= is_right ? -1 : 1;
    part->anchor.x *= is_right ? -1 : 1;
  }
  return (Ragdoll){parts, RAGDOLL_MODEL_PARTS, .is_precise = false};
}
