// The requests that save state: taking a checkpoint, and recording a world from its current state.
#include "api/handlers.h"
#include "api/keeper.h"

Progress handle_take_checkpoint(Host *host, Call *call) {
  if (host->wal == NULL) {
    status_fail(&call->status, STATUS_WRONG_STATE, "",
                "this server keeps no checkpoints; start it with --state-dir");
    return PROGRESS_FAILED;
  }
  if (call->session->grant.world != 0) {
    status_fail(&call->status, STATUS_FORBIDDEN, "",
                "a checkpoint is of all worlds, and this token is for one");
    return PROGRESS_FAILED;
  }
  if (call->awaited_checkpoint == 0) {
    call->awaited_checkpoint = keeper_ask(host->keeper);
  }
  const Outcome *outcome = keeper_outcome(host->keeper);
  if (outcome->attempt < call->awaited_checkpoint || host->wal->stage == WAL_RESUMING) {
    call->waits = true;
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

Progress handle_set_recording(Host *host, Call *call) {
  const Pb(SetRecording) *request = call->request->set_recording;
  World *world = world_by_id(host->sim, request->world, &call->status);
  if (world == NULL || !recorder_check(host, request->record, &call->status)) {
    return PROGRESS_FAILED;
  }
  if (!request->record) {
    recorder_end(host, world);
    return reply_world(host, call, world);
  }
  if (call->turns == 0) {
    recorder_ask(host, world);
  }
  if (recorder_is_starting(host, world)) {
    call->waits = true;
    return PROGRESS_AGAIN;
  }
  if (!recorder_has(host, world)) {
    status_fail(&call->status, STATUS_UNAVAILABLE, "",
                "the recording has ended as it began; the server's log says why");
    return PROGRESS_FAILED;
  }
  return reply_world(host, call, world);
}
