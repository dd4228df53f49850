// The first record of a recording or a log segment. It lists everything that results depend on.
#ifndef JOUNCE_SERVER_LOG_RECORD_HEADER_H
#define JOUNCE_SERVER_LOG_RECORD_HEADER_H

#include "server/log/record_reader.h"
#include "server/session/server_state.h"

// A RecordingHeader with what it points to.
typedef struct RecordHeaderStorage {
  Pb(RecordingHeader) header;
  Pb(Device) device;
  GpuInfo info;
  Pb(FunctionEntry) functions[MAX_FUNCTIONS];
  Pb(FunctionEntry) * list[MAX_FUNCTIONS];
} RecordHeaderStorage;

Pb(RecordingHeader) * record_header_write(const ServerState *server, RecordHeaderStorage *storage);

// Reads a file's first record, which is valid until the next read. `*header` is NULL if the file
// has no record.
bool record_header_read(RecordReader *reader, const Pb(Record) * *header, Status *status);

// Names the difference that keeps this server from reproducing the header's results, or returns
// NULL.
const char *record_header_compare(const ServerState *server, const Pb(RecordingHeader) * header);
// Whether any capacity in the header is larger than this server's.
bool record_header_has_larger_capacity(const ServerState *server,
                                       const Pb(RecordingHeader) * header);

#endif
