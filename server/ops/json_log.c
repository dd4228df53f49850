#include "server/ops/json_log.h"

#include <jansson.h>
#include <stdlib.h>

void json_log_write(Bytes *line, const char *time, const char *level, const char *message) {
  json_t *entry = json_pack("{ssssss}", "time", time, "level", level, "message", message);
  char *text = json_dumps(entry, JSON_COMPACT);
  bytes_print(line, "%s\n", text != NULL ? text : "{}");
  free(text);
  json_decref(entry);
}
