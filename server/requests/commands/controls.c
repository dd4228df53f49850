// The commands that set vehicles' controls.
#include "server/protocol/controls.h"
#include "server/protocol/checks.h"
#include "server/requests/commands/commands.h"

static Progress validate_set_controls(const CommandScope *scope, Shadow *shadow,
                                      const void *message, void *decoded) {
  (void)decoded;
  const Pb(SetControls) *request = message;
  Status *status = &scope->call->status;
  for (size_t i = 0; i < request->n_bodies; i++) {
    ShadowBody vehicle;
    if (!shadow_find_vehicle(shadow, request->bodies[i]->body, &vehicle) ||
        !controls_check(request->bodies[i]->controls, status)) {
      status_nest(status, "bodies[%zu]", i);
      return PROGRESS_FAILED;
    }
  }
  return PROGRESS_DONE;
}

static void apply_set_controls(const CommandScope *scope, const void *message, const void *decoded,
                               CommandResults *results) {
  (void)decoded;
  const Pb(SetControls) *request = message;
  const Session *session = scope->call->session;
  for (size_t i = 0; i < request->n_bodies; i++) {
    uint64_t id = command_body_id(results, request->bodies[i]->body);
    body_set_controls(scope->sim, scope->world, id, controls_read(request->bodies[i]->controls));
    if (session->grant.access != ACCESS_LOGIC) {
      seat_lease_controls(session->seat, scope->world, id);
    }
  }
}

const CommandType set_controls_command = {0, validate_set_controls, apply_set_controls, NULL};

static Progress validate_set_many_controls(const CommandScope *scope, Shadow *shadow,
                                           const void *message, void *decoded) {
  (void)decoded;
  const Pb(SetManyControls) *request = message;
  Status *status = &scope->call->status;
  const ControlRow *rows = (const ControlRow *)request->rows.data;
  uint32_t count = 0;
  if (!check_rows(request->rows, "rows", sizeof *rows, MAX_CONTROL_ROWS, &count, status)) {
    return PROGRESS_FAILED;
  }
  for (uint32_t i = 0; i < count; i++) {
    Pb(Controls) controls = controls_of_row(&rows[i]);
    ShadowBody vehicle;
    if (!shadow_find_vehicle(shadow, rows[i].body, &vehicle) ||
        !controls_check(&controls, status) ||
        !status_check_range(status, "buttons", rows[i].buttons, 0, NAMED_BUTTONS)) {
      status_nest(status, "rows[%u]", i);
      return PROGRESS_FAILED;
    }
  }
  return PROGRESS_DONE;
}

static void apply_set_many_controls(const CommandScope *scope, const void *message,
                                    const void *decoded, CommandResults *results) {
  (void)decoded;
  const Pb(SetManyControls) *request = message;
  const ControlRow *rows = (const ControlRow *)request->rows.data;
  for (size_t i = 0; i < request->rows.len / sizeof *rows; i++) {
    Pb(Controls) controls = controls_of_row(&rows[i]);
    body_set_controls(scope->sim, scope->world, command_body_id(results, rows[i].body),
                      controls_read(&controls));
  }
}

const CommandType set_many_controls_command = {0, validate_set_many_controls,
                                               apply_set_many_controls, NULL};
