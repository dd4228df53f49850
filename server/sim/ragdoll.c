#include "server/sim/ragdoll.h"

bool ragdoll_suits_sweeps(const Ragdoll *ragdoll) {
  enum { MAX_DEPTH = 8, MAX_CARRIED_RATIO = 10 };
  uint32_t depths[RAGDOLL_MAX_PARTS] = {0};
  float carried[RAGDOLL_MAX_PARTS] = {0};
  bool suits = true;
  for (uint32_t i = ragdoll->count; i-- > 0;) {
    const RagdollPart *part = &ragdoll->parts[i];
    float mass = part->def.properties.mass;
    if (part->def.properties.body_type == BODY_DYNAMIC) {
      suits = suits && depths[i] < MAX_DEPTH && carried[i] <= MAX_CARRIED_RATIO * mass;
      carried[part->parent] += carried[i] + mass;
      depths[part->parent] =
          depths[i] < depths[part->parent] ? depths[part->parent] : depths[i] + 1;
    }
  }
  return suits;
}

// As much of a rotation as the joint's kind allows.
static Quat allowed_rotation(const JointDef *joint, Quat rotation) {
  uint32_t kind = joint->command.settings.kind;
  float twist = kind == JOINT_HINGE ? joint_twist_of(joint->given_frame, rotation) : 0;
  return kind == JOINT_BALL ? rotation : joint_rotation_of(joint->given_frame, v3(0, 0, twist));
}

static Point moved_point(const Motion *move, Point point) {
  return point_add_scaled(move->position, point_rotate(move->orientation, point), 1);
}

void ragdoll_place(const Ragdoll *ragdoll, const Motion *whole, const Quat *pose, Motion *motions) {
  // Where the skeleton's axes go with each part.
  Motion moves[RAGDOLL_MAX_PARTS];
  for (uint32_t i = 0; i < ragdoll->count; i++) {
    const RagdollPart *part = &ragdoll->parts[i];
    Motion *move = &moves[i];
    *move = i > 0 ? moves[part->parent] : *whole;
    if (i > 0 && pose != NULL) {
      Point anchor = moved_point(move, part->anchor);
      move->orientation =
          quat_unit(quat_multiply(move->orientation, allowed_rotation(&part->joint, pose[i])));
      move->position = point_sub(anchor, point_rotate(move->orientation, part->anchor));
    }
    Motion *motion = &motions[i];
    *motion =
        (Motion){.position = moved_point(move, part->position),
                 .orientation = quat_unit(quat_multiply(move->orientation, part->orientation))};
    if (part->def.properties.body_type != BODY_STATIC) {
      Vec3 arm = v3_sub(vector_of_point(point_sub(motion->position, whole->position)),
                        quat_rotate(motion->orientation, part->def.properties.origin));
      motion->velocity = v3_clamp_length(
          v3_add(whole->velocity, v3_cross(whole->angular_velocity, arm)), MAX_SPEED);
      motion->angular_velocity = whole->angular_velocity;
    }
  }
}

// The anchor and the frame are given in each body's own axes, so they are those of the skeleton's
// own pose, whatever pose it spawns in.
static JointDef joint_of_part(const Ragdoll *ragdoll, uint32_t index, const uint64_t *body_ids) {
  const RagdollPart *part = &ragdoll->parts[index];
  JointDef def = part->joint;
  def.part = index;
  def.command.settings.flags |= ragdoll->is_precise ? 0 : JOINT_IS_SWEPT;
  def.command.flags |= JOINT_COMMAND_IS_LOCAL | JOINT_COMMAND_HAS_OTHER_FRAME |
                       JOINT_COMMAND_HAS_ANCHOR | JOINT_COMMAND_HAS_ANCHOR << 1;
  for (uint32_t side = 0; side < 2; side++) {
    uint32_t end = side == 0 ? index : part->parent;
    Quat to_local = quat_inverse(ragdoll->parts[end].orientation);
    def.bodies[side] = body_ids[end];
    def.command.frames[side] = quat_multiply(to_local, def.given_frame);
    def.command.anchors[side] = position_of_point(
        point_rotate(to_local, point_sub(part->anchor, ragdoll->parts[end].position)));
  }
  return def;
}

void ragdoll_spawn(Sim *sim, World *world, const Ragdoll *ragdoll, const Motion *motions,
                   uint64_t *body_ids, uint32_t *joint_ids) {
  for (uint32_t i = 0; i < ragdoll->count; i++) {
    Status cannot_fail;
    body_spawn(sim, world, &ragdoll->parts[i].def, &motions[i], &body_ids[i], &cannot_fail);
  }
  for (uint32_t i = 1; i < ragdoll->count; i++) {
    JointDef def = joint_of_part(ragdoll, i, body_ids);
    joint_ids[i - 1] = joint_add(sim, world, &def);
  }
}

static void drive_joint(Sim *sim, World *world, JointEntry *joint, const RagdollDrive *drive) {
  float effort = drive->max_torques[joint->part];
  Quat rotation = drive->pose[joint->part];
  JointMotors motors = joint_cone_servo(joint->given_frame, rotation, effort, drive->speed);
  if (joint->kind == JOINT_HINGE) {
    motors = (JointMotors){1U << AXIS_TWIST, .axes[AXIS_TWIST].servo_target = JOINT_UNLIMITED};
    if (effort > 0) {
      motors.axes[AXIS_TWIST] =
          (JointAxis){.motor_speed = drive->speed,
                      .motor_effort = effort,
                      .servo_target = joint_twist_of(joint->given_frame, rotation)};
    }
  }
  if (joint->kind != JOINT_FIXED) {
    joint_set_motors(sim, world, joint, &motors);
  }
}

void ragdoll_drive(Sim *sim, World *world, uint64_t body, const RagdollDrive *drive) {
  uint64_t parts[RAGDOLL_MAX_PARTS] = {body};
  for (uint32_t done = 0, count = 1; done < count; done++) {
    for (uint32_t link = body_record(world, parts[done])->first_joint;
         link != 0 && count < RAGDOLL_MAX_PARTS; link = *joint_next(sim, link)) {
      JointEntry *joint = &sim->joints[joint_link_index(link)];
      if (joint->part != 0 && joint->bodies[1] == parts[done]) {
        drive_joint(sim, world, joint, drive);
        parts[count++] = joint->bodies[0];
      }
    }
  }
}
