#include "gpu/pipelines/pipelines.h"

#include "gpu/pipelines/field_compiler.h"

bool pipelines_init(Pipelines *pipelines, const Store *store, Gatherer gatherer, Status *status) {
  const Spirv *const kernels[KERNEL_COUNT] = {EACH_KERNEL(KERNEL_CODE)};
  ProgramDef def = {&store->table, sizeof(Parameters), kernels, KERNEL_COUNT};
  *pipelines = (Pipelines){.has_raster = gatherer == GATHERER_RASTER};
  return program_init(&pipelines->program, &def, status) &&
         (!pipelines->has_raster || raster_gatherer_init(&pipelines->raster, store, status));
}

bool pipelines_set_functions(Pipelines *pipelines, const char *const *functions, uint32_t count,
                             Status *status) {
#define KERNEL_TEXT(name, file) glsl_##file,
  const Kernel kernels[] = {EACH_FIELD_KERNEL(KERNEL_ENUMERATOR)};
  const char *const sources[] = {EACH_FIELD_KERNEL(KERNEL_TEXT)};
  Program *program = &pipelines->program;
  bool ok = true;
  for (size_t i = 0; ok && i < COUNT_OF(kernels); i++) {
    Bytes code = {0};
    ok = field_compiler_compile(sources[i], functions, count, &code, status);
    Spirv kernel = {(const uint32_t *)code.data, code.size,
                    program->kernels[kernels[i]].code->name};
    ok = ok && program_replace_kernel(program, kernels[i], &kernel, status);
    bytes_free(&code);
  }
  return ok;
}

void pipelines_rebind(const Pipelines *pipelines) {
  program_rebind(&pipelines->program);
  descriptor_set_write(&pipelines->raster.descriptors, pipelines->program.table);
}

void pipelines_deinit(Pipelines *pipelines, const Device *device) {
  raster_gatherer_deinit(&pipelines->raster, device);
  program_deinit(&pipelines->program);
}
