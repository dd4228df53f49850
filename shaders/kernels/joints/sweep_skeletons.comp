#version 460
// Reads the joints and solver bodies of the skeletons, which are the first `count` joint islands.
// Sweeps them for one stage of a substep, and writes impulses and velocities. An invocation handles
// one joint, and each skeleton takes `first` consecutive invocations.
//
// A skeleton is a small tree whose limits and friction change their state all the time, so a direct
// solve would mostly be in vain. Here a joint's rows are made once and stay in registers, and the
// sweeps exchange only velocities, through shared memory.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/joints/joint.glsl"

#include "shaders/kernels/joints/sweep.glsl"

layout(local_size_x = SKELETON_MAX_JOINTS) in;

// A joint's first body is its own part, which has the cell of its invocation. The cells after those
// are for the roots.
shared uint part_slots[SKELETON_MAX_JOINTS];
shared vec3 velocities[2 * SKELETON_MAX_JOINTS];
shared vec3 spins[2 * SKELETON_MAX_JOINTS];
shared uint most_colours;

uint find_parent_cell(uint slot, uint first_cell, uint count) {
  uint cell = SKELETON_MAX_JOINTS + first_cell;
  KEEP_LOOP for (uint other = first_cell; other < first_cell + count; other++) {
    cell = part_slots[other] == slot ? other : cell;
  }
  return cell;
}

void read_cell(inout JointBody body, uint cell) {
  if (body.rigid.inverse_mass > 0) {
    body.rigid.velocity = velocities[cell];
    body.rigid.angular_velocity = spins[cell];
  }
}

void write_cell(JointBody body, uint cell) {
  if (body.rigid.inverse_mass > 0) {
    velocities[cell] = body.rigid.velocity;
    spins[cell] = body.rigid.angular_velocity;
  }
}

void store_cell(JointBody body, uint cell, uint slot) {
  if (body.rigid.inverse_mass > 0) {
    read_cell(body, cell);
    solver_body_store_velocity(slot, body.rigid);
  }
}

// Every invocation takes part in the barriers. One that has no joint to solve repeats the work of
// its skeleton's first, and writes nothing.
void sweep_skeleton(JointIsland island, uint place, bool has_joint) {
  uint at = island.first + (has_joint ? place : 0);
  uint joint_index = listed_joint(at);
  bool is_active = has_joint && JOINT.activity == JOINT_IS_ACTIVE;
  JointSettings settings = JOINT.settings;
  uint cell = gl_LocalInvocationID.x;
  barrier();
  part_slots[cell] = settings.slots[0];
  most_colours = 0;
  barrier();
  if (is_active) {
    atomicMax(most_colours, island.colours);
  }
  barrier();
  uint colours = most_colours;
  if (colours == 0) {
    return;
  }
  // These joints all hold a point, and have no motor. Saying so lets the compiler drop the rest.
  settings.kind = JOINT_BALL;
  settings.rows &= ANGULAR_AXES << ROWS_LOCKED | ANGULAR_AXES << ROWS_PASSIVE | ROWS_HOLD_AXIS;
  settings.rows |= ROWS_HOLD_POINT | LINEAR_AXES;
  uint parent_cell = find_parent_cell(settings.slots[1], cell - place, island.count);
  JointBody a = joint_body_load(joint_index, 0);
  JointBody b = joint_body_load(joint_index, 1);
  if (is_active) {
    write_cell(a, cell);
    write_cell(b, parent_cell);
  }
  JointRows rows = joint_rows(joint_index, settings, JOINT_RIGID, a, b);
  eliminate_locked_rows(rows);
  RowValues impulses = joint_load_impulses(joint_index, settings, rows.basis);
  vec2 limits = breaking_impulses(settings, rows.linear);
  bool is_overloaded = false;
  uint own_colour = is_active ? listed_colour(at) : JOINT_COLOURS;
  barrier();
  KEEP_LOOP for (uint turn = 0; turn < SKELETON_SWEEPS * colours; turn++) {
    if (turn % colours == own_colour) {
      read_cell(a, cell);
      read_cell(b, parent_cell);
      RowValues after =
          solve_rows(rows, impulses, row_speeds(rows, a.rigid, b.rigid, impulses), limits.y, 1);
      is_overloaded = limit_to_breaking(after, limits);
      if (is_finite(dot(after.linear + after.angular, vec3(1)))) {
        joint_push(a, b, rows.linear, after.linear - impulses.linear,
                   rows.torques * (after.angular - impulses.angular));
        impulses = after;
        write_cell(a, cell);
        write_cell(b, parent_cell);
      }
    }
    barrier();
  }
  if (is_active) {
    store_cell(a, cell, settings.slots[0]);
    store_cell(b, parent_cell, settings.slots[1]);
    JOINT.impulse = impulses.linear;
    JOINT.is_overloaded = uint(is_overloaded);
    angular_impulses_store(joint_index, settings, rows.basis, impulses.angular);
  }
}

void main() {
  uint per_group = SKELETON_MAX_JOINTS / parameters.first;
  uint place = gl_LocalInvocationID.x % parameters.first;
  KEEP_LOOP for (uint first = gl_WorkGroupID.x * per_group; first < parameters.count;
                 first += gl_NumWorkGroups.x * per_group) {
    uint index = first + gl_LocalInvocationID.x / parameters.first;
    JointIsland island = joint_islands[min(index, parameters.count - 1)];
    sweep_skeleton(island, place, index < parameters.count && place < island.count);
  }
}
