#include "server/protocol/field_functions.h"

#include <stdlib.h>

#include "platform/log.h"
#include "server/protocol/checks.h"

bool field_functions_find(const FieldFunctions *functions, const char *name, uint32_t *number,
                          Status *status) {
  for (*number = 0; *number < functions->count; ++*number) {
    if (strcmp(functions->names[*number], name) == 0) {
      return true;
    }
  }
  return status_fail(
      status, STATUS_NOT_FOUND, "function",
      "the world file's `functions` has none named \"%.128s\"; a client cannot send one", name);
}

static bool register_name(FieldFunctions *functions, const Pb(FunctionEntry) * entry,
                          Status *status) {
  if (!check_name(entry->name, "name", status)) {
    return false;
  }
  uint32_t number = 0;
  if (field_functions_find(functions, entry->name, &number, status)) {
    return status_fail(status, STATUS_EXISTS, "name", "a function named \"%s\" exists",
                       entry->name);
  }
  snprintf(functions->names[functions->count++], sizeof *functions->names, "%s", entry->name);
  return entry->glsl.len > 0 || status_fail(status, STATUS_INVALID, "", "it needs `glsl`");
}

bool field_functions_load(FieldFunctions *functions, Gpu *gpu, const Pb(WorldFile) * file,
                          Status *status) {
  if (functions->count + file->n_functions > MAX_FUNCTIONS) {
    return status_fail(status, STATUS_TOO_LARGE, "functions", "%zu are over the limit of %d",
                       functions->count + file->n_functions, MAX_FUNCTIONS);
  }
  for (size_t i = 0; i < file->n_functions; i++) {
    if (!register_name(functions, file->functions[i], status)) {
      return status_nest(status, "functions[%zu]", i);
    }
    Bytes *source = &functions->sources[functions->count - 1];
    bytes_append(source, file->functions[i]->glsl.data, file->functions[i]->glsl.len);
    bytes_extend_zeroed(source, 1);
    source->size--;
  }
  const char *sources[MAX_FUNCTIONS];
  for (uint32_t i = 0; i < functions->count; i++) {
    sources[i] = (const char *)functions->sources[i].data;
  }
  if (file->n_functions == 0 || gpu_set_functions(gpu, sources, functions->count, status)) {
    return true;
  }
  bool has_number = status->field[0] == '[';
  unsigned long number = has_number ? strtoul(status->field + 1, NULL, 10) : 0;
  status->field[0] = '\0';
  return has_number ? status_nest(status, "functions[%lu].glsl", number)
                    : status_nest(status, "functions");
}

size_t field_functions_write(const FieldFunctions *functions, Pb(FunctionEntry) * entries,
                             Pb(FunctionEntry) * *list) {
  for (uint32_t i = 0; i < functions->count; i++) {
    entries[i] = (Pb(FunctionEntry))PB(FUNCTION_ENTRY__INIT);
    entries[i].name = (char *)functions->names[i];
    entries[i].has_glsl = true;
    entries[i].glsl = (ProtobufCBinaryData){functions->sources[i].size, functions->sources[i].data};
    list[i] = &entries[i];
  }
  return functions->count;
}

bool field_functions_has_source(const FieldFunctions *functions, const Pb(FunctionEntry) * entry) {
  uint32_t number = 0;
  Status absent;
  const Bytes *source = field_functions_find(functions, entry->name, &number, &absent)
                            ? &functions->sources[number]
                            : NULL;
  return source != NULL && source->size == entry->glsl.len &&
         memcmp(source->data, entry->glsl.data, source->size) == 0;
}

bool field_functions_restore(FieldFunctions *functions, Gpu *gpu, Pb(FunctionEntry) * *entries,
                             size_t count, Status *status) {
  Pb(WorldFile) missing = PB(WORLD_FILE__INIT);
  missing.functions = entries;
  for (size_t i = 0; i < count; i++) {
    uint32_t number = 0;
    if (!field_functions_find(functions, entries[i]->name, &number, status)) {
      missing.functions[missing.n_functions++] = entries[i];
    } else if (!field_functions_has_source(functions, entries[i])) {
      log_warning("the world file's function \"%s\" differs from the saved one, and replaces it",
                  entries[i]->name);
    }
  }
  return field_functions_load(functions, gpu, &missing, status);
}

void field_functions_free(FieldFunctions *functions) {
  for (size_t i = 0; i < MAX_FUNCTIONS; i++) {
    bytes_free(&functions->sources[i]);
  }
}
