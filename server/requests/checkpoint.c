// The requests that save state: taking a checkpoint, and recording a world from its current state.
#include "server/changes/recorder.h"
#include "server/checkpoint/checkpointer.h"
#include "server/requests/handlers.h"

Progress handle_take_checkpoint(ServerState *server, Call *call) {
  if (server->wal == NULL) {
    status_fail(&call->status, STATUS_WRONG_STATE, "",
                "this server keeps no checkpoints; start it with --state-dir");
    return PROGRESS_FAILED;
  }
  if (call->session->grant.world != 0) {
    status_fail(&call->status, STATUS_FORBIDDEN, "",
                "a checkpoint is of all worlds, and this token is for one");
    return PROGRESS_FAILED;
  }
  uint64_t *attempt = call_state(call, sizeof *attempt, NULL);
  if (*attempt == 0) {
    *attempt = checkpointer_request(server->checkpointer);
  }
  const CheckpointResult *outcome = checkpointer_last_result(server->checkpointer);
  if (outcome->attempt < *attempt || server->wal->stage == WAL_RESUMING) {
    call->is_parked = true;
    return PROGRESS_AGAIN;
  }
  call->status = outcome->status;
  if (call->status.code != STATUS_OK) {
    return PROGRESS_FAILED;
  }
  Pb(CheckpointInfo) info = PB(CHECKPOINT_INFO__INIT);
  info.file = (char *)outcome->file.text;
  info.bytes = outcome->bytes;
  info.seconds = outcome->seconds;
  info.worlds = outcome->worlds;
  info.bodies = outcome->bodies;
  SERVER_MESSAGE(message, CHECKPOINT, checkpoint, &info);
  return call_reply(call, &message);
}

Progress handle_set_recording(ServerState *server, Call *call) {
  const Pb(SetRecording) *request = call->request->set_recording;
  World *world = world_by_id(server->sim, request->world, &call->status);
  if (world == NULL || !recorder_check(server, request->record, &call->status)) {
    return PROGRESS_FAILED;
  }
  if (!request->record) {
    recorder_end(server, world);
    return reply_world(server, call, world);
  }
  if (call->turns == 0) {
    recorder_request(server, world);
  }
  if (recorder_is_starting(&server->recorder, world)) {
    call->is_parked = true;
    return PROGRESS_AGAIN;
  }
  if (!recorder_has(&server->recorder, world)) {
    status_fail(&call->status, STATUS_UNAVAILABLE, "",
                "the recording has ended as it began; the server's log says why");
    return PROGRESS_FAILED;
  }
  return reply_world(server, call, world);
}
