// The first record of a recording or a log segment. It lists everything that results depend on.
#ifndef JOUNCE_API_RECORD_HEADER_H
#define JOUNCE_API_RECORD_HEADER_H

#include "api/host.h"
#include "api/playback.h"

// A RecordingHeader with what it points to.
typedef struct HeaderReport {
  Pb(RecordingHeader) header;
  Pb(Device) device;
  GpuInfo info;
  Pb(FunctionEntry) functions[MAX_FUNCTIONS];
  Pb(FunctionEntry) * list[MAX_FUNCTIONS];
} HeaderReport;

Pb(RecordingHeader) * record_header_write(const Host *host, HeaderReport *storage);

// Reads a file's first record, which is valid until the next read. `*header` is NULL if the file
// has no record.
bool record_header_read(Playback *reader, const Pb(Record) * *header, Status *status);

// Names the difference that keeps this server from reproducing the header's results, or returns
// NULL.
const char *record_header_compare(const Host *host, const Pb(RecordingHeader) * header);
// Whether any capacity in the header is larger than this server's.
bool record_header_has_more_room(const Host *host, const Pb(RecordingHeader) * header);

#endif
