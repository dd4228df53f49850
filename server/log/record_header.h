// The first record of a recording or a log segment. It lists everything that results depend on.
#ifndef JOUNCE_SERVER_LOG_RECORD_HEADER_H
#define JOUNCE_SERVER_LOG_RECORD_HEADER_H

#include "server/log/record_reader.h"
#include "server/protocol/field_functions.h"
#include "server/sim/sim.h"

// The parts of a server that its results depend on. They are constant while it serves, so any
// thread may read them.
typedef struct ResultSettings {
  const Sim *sim;
  const char *build_id;
  const FieldFunctions *functions;
} ResultSettings;

// A RecordingHeader with what it points to.
typedef struct RecordHeaderStorage {
  Pb(RecordingHeader) header;
  Pb(Device) device;
  GpuInfo info;
  Pb(FunctionEntry) functions[MAX_FUNCTIONS];
  Pb(FunctionEntry) * list[MAX_FUNCTIONS];
} RecordHeaderStorage;

Pb(RecordingHeader) * record_header_write(ResultSettings settings, RecordHeaderStorage *storage);

// Reads a file's first record, which is valid until the next read. `*header` is NULL if the file
// has no record.
bool record_header_read(RecordReader *reader, const Pb(Record) * *header, Status *status);

// Names the difference that keeps this server from reproducing the header's results, or returns
// NULL.
const char *record_header_compare(ResultSettings settings, const Pb(RecordingHeader) * header);
// Whether any capacity in the header is larger than this server's.
bool record_header_has_larger_capacity(ResultSettings settings, const Pb(RecordingHeader) * header);

#endif
