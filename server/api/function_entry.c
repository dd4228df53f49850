#include "api/function_entry.h"

#include <stdlib.h>

#include "api/values.h"

static bool name_function(Host *host, const Pb(FunctionEntry) * entry, Status *status) {
  if (!check_name(entry->name, "name", status)) {
    return false;
  }
  for (uint32_t i = 0; i < host->function_count; i++) {
    if (strcmp(host->functions[i], entry->name) == 0) {
      return status_fail(status, STATUS_EXISTS, "name", "a function named \"%s\" exists",
                         entry->name);
    }
  }
  snprintf(host->functions[host->function_count++], sizeof *host->functions, "%s", entry->name);
  return entry->glsl.len > 0 || status_fail(status, STATUS_INVALID, "", "it needs `glsl`");
}

bool function_entries_load(Host *host, const Pb(WorldFile) * file, Status *status) {
  if (file->n_functions > MAX_FUNCTIONS) {
    return status_fail(status, STATUS_TOO_LARGE, "functions", "%zu are over the limit of %d",
                       file->n_functions, MAX_FUNCTIONS);
  }
  const char *sources[MAX_FUNCTIONS];
  for (size_t i = 0; i < file->n_functions; i++) {
    if (!name_function(host, file->functions[i], status)) {
      return status_nest(status, "functions[%zu]", i);
    }
    // The YAML reader ends it with a NUL.
    sources[i] = (const char *)file->functions[i]->glsl.data;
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
