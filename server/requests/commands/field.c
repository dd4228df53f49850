// The command that moves a repulsion field.
#include "server/sim/field.h"
#include "common/defs/space_values.h"
#include "server/requests/commands/commands.h"

// What the request leaves out stays as the field has it now. Returns NULL after a refusal.
static FieldEntry *read_move(const CommandScope *scope, const Pb(MoveField) * request,
                             Motion *motion) {
  Status *status = &scope->call->status;
  FieldEntry *entry = field_by_id(scope->world, request->field, status);
  if (entry == NULL) {
    return NULL;
  }
  *motion = field_motion(scope->world, entry);
  return update_motion(request->position, request->orientation, request->velocity,
                       request->angular_velocity, motion, status)
             ? entry
             : NULL;
}

static Progress validate_move_field(const CommandScope *scope, Shadow *shadow, const void *message,
                                    void *decoded) {
  (void)shadow;
  (void)decoded;
  Status *status = &scope->call->status;
  Motion motion;
  const FieldEntry *entry = read_move(scope, message, &motion);
  return command_validated(entry != NULL && (entry->def.field.kind != FIELD_TERRAIN ||
                                             status_fail(status, STATUS_INVALID, "field",
                                                         "a terrain's field cannot move")));
}

static void apply_move_field(const CommandScope *scope, const void *message, const void *decoded,
                             CommandResults *results) {
  (void)decoded;
  (void)results;
  // The move is read again, since an earlier command may have moved the same field.
  Motion motion;
  FieldEntry *entry = read_move(scope, message, &motion);
  field_move(scope->sim, scope->world, entry, &motion);
}

const CommandType move_field_command = {0, validate_move_field, apply_move_field, NULL};
