// Formats the log as one JSON object per line.
#ifndef JOUNCE_SERVER_OPS_JSON_LOG_H
#define JOUNCE_SERVER_OPS_JSON_LOG_H

#include "common/base/memory.h"

// A LogWriter.
void json_log_write(Bytes *line, const char *time, const char *level, const char *message);

#endif
