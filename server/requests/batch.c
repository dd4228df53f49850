#include "server/requests/batch.h"

#include <inttypes.h>

#include "server/protocol/checks.h"
#include "server/requests/commands/command_list.h"
#include "server/state/shape_values.h"

enum { MAX_BATCH_COMMANDS = 16384 };

static bool check_batch(const Pb(Batch) * batch, const World *world, Status *status) {
  if (batch->tick != 0 && batch->tick < world->tick) {
    return status_fail(status, STATUS_WRONG_STATE, "tick",
                       "%" PRIu64 " has passed: world \"%s\" is at %" PRIu64, batch->tick,
                       world->name, world->tick);
  }
  return batch->n_commands <= MAX_BATCH_COMMANDS ||
         status_fail(status, STATUS_TOO_LARGE, "commands", "%zu are over the limit of %d",
                     batch->n_commands, MAX_BATCH_COMMANDS);
}

// Returns NULL if the command has no kind.
static const ProtobufCFieldDescriptor *command_kind(const Pb(Command) * command) {
  return protobuf_c_message_descriptor_get_field(command->base.descriptor, command->kind_case);
}

static Progress add_command(CommandList *list, const Pb(Command) * command, CommandFinder *find) {
  Status *status = &list->scope.call->status;
  const ProtobufCFieldDescriptor *kind = command_kind(command);
  if (kind == NULL) {
    status_fail(status, STATUS_INVALID, "", "the command has no kind");
    return PROGRESS_FAILED;
  }
  const ProtobufCMessage *content =
      *(ProtobufCMessage **)schema_member(&command->base, kind->offset);
  return check_inner_world(*request_content_world(kind->id, content), list->scope.world, status)
             ? command_list_add(list, find(kind->id), content)
             : PROGRESS_FAILED;
}

// Puts the command's place in the batch in front of the refused field.
static Progress refuse_command(Call *call, size_t index) {
  const ProtobufCFieldDescriptor *kind = command_kind(call->request->batch->commands[index]);
  if (kind != NULL) {
    status_nest(&call->status, "%s", kind->name);
  }
  status_nest(&call->status, "commands[%zu]", index);
  return PROGRESS_FAILED;
}

static Progress validate_all(CommandList *list, CommandFinder *find) {
  Call *call = list->scope.call;
  const Pb(Batch) *batch = call->request->batch;
  for (size_t i = 0; i < batch->n_commands; i++) {
    Progress progress = add_command(list, batch->commands[i], find);
    call_keep_mesh(list->scope.sim, call);
    if (progress != PROGRESS_DONE) {
      return progress == PROGRESS_FAILED ? refuse_command(call, i) : progress;
    }
  }
  return PROGRESS_DONE;
}

// A batch that waits keeps its request and its meshes, and is validated again at its tick.
static Progress apply_or_schedule(CommandList *list, Bytes *colliders) {
  const CommandScope *scope = &list->scope;
  Call *call = scope->call;
  uint64_t tick = call->request->batch->tick;
  bool waits = tick > scope->world->tick;
  Pb(BatchResult) result = PB(BATCH_RESULT__INIT);
  if (waits && !batch_scheduler_add(&scope->server->batch_scheduler, call, scope->world, colliders,
                                    &result.number)) {
    return PROGRESS_FAILED;
  }
  if (!waits && !command_list_apply(list)) {
    return refuse_command(call, list->applied_count);
  }
  const CommandResults *results = &list->results;
  result.tick = waits ? tick : scope->world->tick;
  result.bodies = (uint64_t *)results->bodies.data;
  result.n_bodies = results->bodies.size / sizeof *result.bodies;
  result.joints = (uint32_t *)results->joints.data;
  result.n_joints = results->joints.size / sizeof *result.joints;
  result.triggers = (uint32_t *)results->triggers.data;
  result.n_triggers = results->triggers.size / sizeof *result.triggers;
  SERVER_MESSAGE(message, BATCH, batch, &result);
  return call_reply(call, &message);
}

// If a mesh takes several turns to upload, validation starts over in each turn, since ticks come in
// between. Only the references to the meshes are kept.
Progress batch_serve(ServerState *server, Call *call, CommandFinder *find) {
  const Pb(Batch) *batch = call->request->batch;
  World *world = world_by_id(server->sim, batch->world, &call->status);
  if (world == NULL || !check_batch(batch, world, &call->status)) {
    return PROGRESS_FAILED;
  }
  CommandList list;
  command_list_init(&list, server, call, world, true);
  Progress progress = validate_all(&list, find);
  if (progress == PROGRESS_DONE) {
    progress = apply_or_schedule(&list, call_kept_colliders(call));
  }
  command_list_deinit(&list);
  return progress;
}
