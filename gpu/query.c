#include "gpu/query.h"

#include "gpu/context.h"

QueryExchange *gpu_query_exchange(const Gpu *gpu) {
  return store_host(&gpu->store, BUFFER_QUERY_EXCHANGE);
}

void *gpu_query_rows(const Gpu *gpu) { return store_host(&gpu->store, BUFFER_QUERY_ROWS); }

bool gpu_prepare_query(Gpu *gpu, bool builds_bvh, Status *status) {
  return query_runner_prepare(&gpu->query_runner, builds_bvh, status);
}

bool gpu_run_query(Gpu *gpu, Status *status) {
  bool ok = query_runner_run(&gpu->query_runner, status);
  context_check_loops(gpu);
  return ok;
}
