#include "gpu/context.h"

#include <stdlib.h>

#include "platform/log.h"

void context_count_bytes(Gpu *gpu) {
  gpu->info.device_bytes = buffer_table_device_bytes(&gpu->store.table) + gpu->staging_bytes;
}

void context_check_loops(Gpu *gpu) {
  const ReportHeader *head = store_host(&gpu->store, BUFFER_REPORT_HEADER);
  if (head->has_cut_loop != 0 && !gpu->has_logged_cut_loop) {
    gpu->has_logged_cut_loop = true;
    log_error("%s has cut a kernel's loop short, so some result is wrong; please report this scene",
              gpu->info.name);
    if (gpu->config.validate) {
      abort();
    }
  }
}
