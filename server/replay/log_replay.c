#include "server/replay/log_replay.h"

#include <inttypes.h>

#include "server/changes/recorder.h"
#include "server/log/record_header.h"
#include "server/protocol/field_functions.h"
#include "server/replay/restore/restore.h"
#include "server/sim/queries/state_hash.h"

static bool fail_at_record(const RecordReader *reader, Status *status) {
  return status_fail(status, status->code, "", "cannot replay the record at byte %td of %s: %s%s%s",
                     reader->last - reader->start, reader->path, status->field,
                     status->field[0] ? ": " : "", status->message);
}

bool log_replay_load_functions(ServerState *server, const char *path, bool *has_header,
                               Status *status) {
  RecordReader reader;
  const Pb(Record) *first = NULL;
  bool ok = record_reader_open(&reader, path, RECORD_FILE_LOG, status) &&
            record_header_read(&reader, &first, status) &&
            (first == NULL ||
             field_functions_restore(&server->functions, server->sim->gpu, first->header->functions,
                                     first->header->n_functions, status) ||
             fail_at_record(&reader, status));
  *has_header = first != NULL;
  record_reader_close(&reader);
  return ok;
}

static bool advance_sequence(ChangeLog *log, const Pb(Record) * record, Status *status) {
  if (record->sequence != log->sequence + 1) {
    return status_fail(status, STATUS_MALFORMED, "",
                       "it is record %" PRIu64 ", and the one before it is %" PRIu64
                       ", so a checkpoint or a part of the log is missing",
                       record->sequence, log->sequence);
  }
  log->sequence++;
  return true;
}

static bool apply_header(Replayer *replayer, const Pb(Record) * record, Status *status) {
  ServerState *server = replayer->server;
  ChangeLog *log = &server->change_log;
  const Pb(RecordingHeader) *header = record->header;
  log->id = log->sequence == 0 ? header->log : log->id;
  if (!advance_sequence(log, record, status) ||
      !restore_check_tick_rate(server, header->tick_rate, status)) {
    return false;
  }
  if (header->log != log->id) {
    return status_fail(status, STATUS_MALFORMED, "", "it is not the log of this checkpoint");
  }
  if (replayer->difference == NULL) {
    replayer->difference = record_header_compare(server_result_settings(server), header);
  }
  replayer->had_larger_capacity =
      record_header_has_larger_capacity(server_result_settings(server), header);
  replay_assets_reset(&replayer->assets, server);
  if (header->restarted) {
    restore_retire_journals(server);
    replayer_clear_id_remaps(replayer);
  }
  return true;
}

// A resumed recording must not contain a hash that its own records do not reproduce.
static bool check_hash(Replayer *replayer, const World *world, uint64_t logged, Status *status) {
  uint64_t hash = logged;
  if (replayer->difference == NULL && !world_hash(replayer->server->sim, world, &hash, status)) {
    return false;
  }
  replayer->difference = hash != logged ? "result" : replayer->difference;
  return true;
}

static bool apply_record(Replayer *replayer, const RecordReader *reader, Pb(Record) * record,
                         Status *status) {
  ServerState *server = replayer->server;
  Pb(Record__KindCase) kind = record->kind_case;
  const Pb(Change) *change = kind == PB(RECORD__KIND_CHANGE) ? record->change : NULL;
  if (kind == PB(RECORD__KIND_HEADER) || kind == PB(RECORD__KIND_END) ||
      (change != NULL && change->kind_case == PB(CHANGE__KIND_STATE))) {
    return status_fail(status, STATUS_MALFORMED, "", "it is out of place");
  }
  bool has_sequence = kind != PB(RECORD__KIND_ASSET) && kind != PB(RECORD__KIND_SYNCED);
  if ((has_sequence && !advance_sequence(&server->change_log, record, status)) ||
      !replayer_apply(replayer, record, status)) {
    return false;
  }
  const World *world = has_sequence ? replayer_world(replayer, record) : NULL;
  if (world == NULL) {
    return true;
  }
  if (change != NULL && change->kind_case == PB(CHANGE__KIND_RECORDING)) {
    if (change->recording[0] == '\0') {
      recorder_expect_end(server, world);
      return true;
    }
    return recorder_expect(server, world, change->recording, record->sequence, status);
  }
  Bytes packed = {(uint8_t *)reader->last, (size_t)(reader->next - reader->last), 0};
  recorder_append(&server->recorder, world, &packed, record->sequence, &replayer->asset_uses);
  return kind != PB(RECORD__KIND_HASH) || check_hash(replayer, world, record->hash, status);
}

static bool replay_records(Replayer *replayer, RecordReader *reader, ReplayedSegment *segment,
                           Status *status) {
  const Pb(Record) *first = NULL;
  if (!record_header_read(reader, &first, status)) {
    return false;
  }
  if (first != NULL && !apply_header(replayer, first, status)) {
    return fail_at_record(reader, status);
  }
  uint64_t start = replayer->server->change_log.sequence;
  Pb(Record) *record = NULL;
  do {
    if (!record_reader_next(reader, &record, status)) {
      return false;
    }
    if (record != NULL && !apply_record(replayer, reader, record, status)) {
      return fail_at_record(reader, status);
    }
  } while (record != NULL);
  // A torn tail may have cut off an asset's last pieces along with the request that used it.
  bytes_free(&replayer->assets.content);
  segment->records = replayer->server->change_log.sequence - start;
  segment->intact_bytes = (uint64_t)(reader->end - reader->start);
  segment->torn_bytes = reader->size - segment->intact_bytes;
  return true;
}

bool log_replay_segment(Replayer *replayer, const char *path, ReplayedSegment *segment,
                        Status *status) {
  RecordReader reader;
  bool ok = record_reader_open(&reader, path, RECORD_FILE_LOG, status) &&
            replay_records(replayer, &reader, segment, status);
  record_reader_close(&reader);
  return ok;
}
