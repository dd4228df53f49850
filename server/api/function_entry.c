#include "api/function_entry.h"

#include <stdlib.h>

#include "api/values.h"
#include "base/log.h"

bool function_find(const Host *host, const char *name, uint32_t *number, Status *status) {
  for (*number = 0; *number < host->function_count; ++*number) {
    if (strcmp(host->functions[*number], name) == 0) {
      return true;
    }
  }
  return status_fail(
      status, STATUS_NOT_FOUND, "function",
      "the world file's `functions` has none named \"%.128s\"; a client cannot send one", name);
}

static bool register_name(Host *host, const Pb(FunctionEntry) * entry, Status *status) {
  if (!check_name(entry->name, "name", status)) {
    return false;
  }
  uint32_t number = 0;
  if (function_find(host, entry->name, &number, status)) {
    return status_fail(status, STATUS_EXISTS, "name", "a function named \"%s\" exists",
                       entry->name);
  }
  snprintf(host->functions[host->function_count++], sizeof *host->functions, "%s", entry->name);
  return entry->glsl.len > 0 || status_fail(status, STATUS_INVALID, "", "it needs `glsl`");
}

bool function_entries_load(Host *host, const Pb(WorldFile) * file, Status *status) {
  if (host->function_count + file->n_functions > MAX_FUNCTIONS) {
    return status_fail(status, STATUS_TOO_LARGE, "functions", "%zu are over the limit of %d",
                       host->function_count + file->n_functions, MAX_FUNCTIONS);
  }
  for (size_t i = 0; i < file->n_functions; i++) {
    if (!register_name(host, file->functions[i], status)) {
      return status_nest(status, "functions[%zu]", i);
    }
    Bytes *source = &host->function_sources[host->function_count - 1];
    bytes_append(source, file->functions[i]->glsl.data, file->functions[i]->glsl.len);
    bytes_extend_zeroed(source, 1);
    source->size--;
  }
  const char *sources[MAX_FUNCTIONS];
  for (uint32_t i = 0; i < host->function_count; i++) {
    sources[i] = (const char *)host->function_sources[i].data;
  }
  if (file->n_functions == 0 ||
      gpu_set_functions(host->sim->gpu, sources, host->function_count, status)) {
    return true;
  }
  bool has_number = status->field[0] == '[';
  unsigned long number = has_number ? strtoul(status->field + 1, NULL, 10) : 0;
  status->field[0] = '\0';
  return has_number ? status_nest(status, "functions[%lu].glsl", number)
                    : status_nest(status, "functions");
}

size_t function_entries_write(const Host *host, Pb(FunctionEntry) * functions,
                              Pb(FunctionEntry) * *list) {
  for (uint32_t i = 0; i < host->function_count; i++) {
    functions[i] = (Pb(FunctionEntry))PB(FUNCTION_ENTRY__INIT);
    functions[i].name = (char *)host->functions[i];
    functions[i].has_glsl = true;
    functions[i].glsl =
        (ProtobufCBinaryData){host->function_sources[i].size, host->function_sources[i].data};
    list[i] = &functions[i];
  }
  return host->function_count;
}

bool function_has_source(const Host *host, const Pb(FunctionEntry) * entry) {
  uint32_t number = 0;
  Status absent;
  const Bytes *source =
      function_find(host, entry->name, &number, &absent) ? &host->function_sources[number] : NULL;
  return source != NULL && source->size == entry->glsl.len &&
         memcmp(source->data, entry->glsl.data, source->size) == 0;
}

bool function_entries_restore(Host *host, Pb(FunctionEntry) * *entries, size_t count,
                              Status *status) {
  Pb(WorldFile) missing = PB(WORLD_FILE__INIT);
  missing.functions = entries;
  for (size_t i = 0; i < count; i++) {
    uint32_t number = 0;
    if (!function_find(host, entries[i]->name, &number, status)) {
      missing.functions[missing.n_functions++] = entries[i];
    } else if (!function_has_source(host, entries[i])) {
      log_warning("the world file's function \"%s\" differs from the saved one, and replaces it",
                  entries[i]->name);
    }
  }
  return function_entries_load(host, &missing, status);
}
