#include "server/protocol/controls.h"

#include "shaders/physics/controllers/hover.h"

bool controls_check(const Pb(Controls) * controls, Status *status) {
  return controls == NULL ||
         (status_check_float(status, "controls.throttle", controls->throttle, -1, 1) &&
          status_check_float(status, "controls.steer", controls->steer, -1, 1) &&
          status_check_float(status, "controls.brake", controls->brake, 0, 1) &&
          status_check_float(status, "controls.handbrake", controls->handbrake, 0, 1) &&
          status_check_float(status, "controls.strafe", controls->strafe, -1, 1));
}

QuantizedControls controls_read(const Pb(Controls) * controls) {
  if (controls == NULL) {
    return (QuantizedControls){0};
  }
  return (QuantizedControls){{.throttle = controls->throttle,
                              .steer = controls->steer,
                              .brake = controls->brake,
                              .handbrake = controls->handbrake,
                              .turbo = controls->turbo,
                              .jump = controls->jump,
                              .self_right = controls->self_right},
                             controls->strafe};
}

Pb(Controls) controls_write(QuantizedControls input) {
  Pb(Controls) controls = PB(CONTROLS__INIT);
  controls.throttle = input.controls.throttle;
  controls.steer = input.controls.steer;
  controls.brake = input.controls.brake;
  controls.handbrake = input.controls.handbrake;
  controls.turbo = input.controls.turbo;
  controls.jump = input.controls.jump;
  controls.self_right = input.controls.self_right;
  controls.strafe = input.strafe;
  return controls;
}

Pb(Controls) controls_of_row(const ControlRow *row) {
  return controls_write((QuantizedControls){{.throttle = row->throttle,
                                             .steer = row->steer,
                                             .brake = row->brake,
                                             .handbrake = row->handbrake,
                                             .turbo = (row->buttons & ROW_TURBO) != 0,
                                             .jump = (row->buttons & ROW_JUMP) != 0,
                                             .self_right = (row->buttons & ROW_SELF_RIGHT) != 0},
                                            row->strafe});
}

ControlRow controls_write_row(uint64_t body, QuantizedControls input) {
  Controls controls = input.controls;
  return (ControlRow){body,
                      controls.throttle,
                      controls.steer,
                      controls.brake,
                      controls.handbrake,
                      input.strafe,
                      (controls.turbo ? ROW_TURBO : 0U) | (controls.jump ? ROW_JUMP : 0U) |
                          (controls.self_right ? ROW_SELF_RIGHT : 0U)};
}

QuantizedControls controls_of_packed(PackedControls packed, uint32_t role) {
  QuantizedControls input = {controls_unpack(packed), 0};
  if (role == ROLE_HOVER) {
    input.strafe = controls_strafe(input.controls);
    input.controls.handbrake = 0;
  }
  return input;
}

PackedControls controls_of_body(const Sim *sim, const World *world, uint64_t id) {
  return sim->tables->controls[world_slot(world, id_index(id))];
}

void controls_apply(Sim *sim, World *world, uint64_t id, QuantizedControls input) {
  bool hovers = body_record(world, id)->role == ROLE_HOVER;
  body_set_controls(sim, world, id,
                    hovers ? controls_with_strafe(input.controls, input.strafe) : input.controls);
}
