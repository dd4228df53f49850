#include "server/worldfile/function_entry.h"

#include <stdlib.h>

#include "platform/log.h"
#include "server/requests/support/checks.h"

bool function_find(const ServerState *server, const char *name, uint32_t *number, Status *status) {
  for (*number = 0; *number < server->function_count; ++*number) {
    if (strcmp(server->functions[*number], name) == 0) {
      return true;
    }
  }
  return status_fail(
      status, STATUS_NOT_FOUND, "function",
      "the world file's `functions` has none named \"%.128s\"; a client cannot send one", name);
}

static bool register_name(ServerState *server, const Pb(FunctionEntry) * entry, Status *status) {
  if (!check_name(entry->name, "name", status)) {
    return false;
  }
  uint32_t number = 0;
  if (function_find(server, entry->name, &number, status)) {
    return status_fail(status, STATUS_EXISTS, "name", "a function named \"%s\" exists",
                       entry->name);
  }
  snprintf(server->functions[server->function_count++], sizeof *server->functions, "%s",
           entry->name);
  return entry->glsl.len > 0 || status_fail(status, STATUS_INVALID, "", "it needs `glsl`");
}

bool function_entries_load(ServerState *server, const Pb(WorldFile) * file, Status *status) {
  if (server->function_count + file->n_functions > MAX_FUNCTIONS) {
    return status_fail(status, STATUS_TOO_LARGE, "functions", "%zu are over the limit of %d",
                       server->function_count + file->n_functions, MAX_FUNCTIONS);
  }
  for (size_t i = 0; i < file->n_functions; i++) {
    if (!register_name(server, file->functions[i], status)) {
      return status_nest(status, "functions[%zu]", i);
    }
    Bytes *source = &server->function_sources[server->function_count - 1];
    bytes_append(source, file->functions[i]->glsl.data, file->functions[i]->glsl.len);
    bytes_extend_zeroed(source, 1);
    source->size--;
  }
  const char *sources[MAX_FUNCTIONS];
  for (uint32_t i = 0; i < server->function_count; i++) {
    sources[i] = (const char *)server->function_sources[i].data;
  }
  if (file->n_functions == 0 ||
      gpu_set_functions(server->sim->gpu, sources, server->function_count, status)) {
    return true;
  }
  bool has_number = status->field[0] == '[';
  unsigned long number = has_number ? strtoul(status->field + 1, NULL, 10) : 0;
  status->field[0] = '\0';
  return has_number ? status_nest(status, "functions[%lu].glsl", number)
                    : status_nest(status, "functions");
}

size_t function_entries_write(const ServerState *server, Pb(FunctionEntry) * functions,
                              Pb(FunctionEntry) * *list) {
  for (uint32_t i = 0; i < server->function_count; i++) {
    functions[i] = (Pb(FunctionEntry))PB(FUNCTION_ENTRY__INIT);
    functions[i].name = (char *)server->functions[i];
    functions[i].has_glsl = true;
    functions[i].glsl =
        (ProtobufCBinaryData){server->function_sources[i].size, server->function_sources[i].data};
    list[i] = &functions[i];
  }
  return server->function_count;
}

bool function_has_source(const ServerState *server, const Pb(FunctionEntry) * entry) {
  uint32_t number = 0;
  Status absent;
  const Bytes *source = function_find(server, entry->name, &number, &absent)
                            ? &server->function_sources[number]
                            : NULL;
  return source != NULL && source->size == entry->glsl.len &&
         memcmp(source->data, entry->glsl.data, source->size) == 0;
}

bool function_entries_restore(ServerState *server, Pb(FunctionEntry) * *entries, size_t count,
                              Status *status) {
  Pb(WorldFile) missing = PB(WORLD_FILE__INIT);
  missing.functions = entries;
  for (size_t i = 0; i < count; i++) {
    uint32_t number = 0;
    if (!function_find(server, entries[i]->name, &number, status)) {
      missing.functions[missing.n_functions++] = entries[i];
    } else if (!function_has_source(server, entries[i])) {
      log_warning("the world file's function \"%s\" differs from the saved one, and replaces it",
                  entries[i]->name);
    }
  }
  return function_entries_load(server, &missing, status);
}
