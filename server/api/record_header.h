// The first record of a recording, and of each segment of the log: all that results depend on.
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

Pb(RecordingHeader) * record_header_write(const Host *host, HeaderReport *report);

// Reads a file's first record, which lasts until the next is read. `*header` is NULL if there is
// none.
bool record_header_read(Playback *playback, const Pb(Record) * *header, Status *status);

// Names what keeps this host's results from being those of the header's; NULL if nothing does.
const char *record_header_compare(const Host *host, const Pb(RecordingHeader) * header);
// Whether any of this host's capacities is below the header's.
bool record_header_has_more_room(const Host *host, const Pb(RecordingHeader) * header);

#endif
