// What the host and the query passes hand each other.
#ifndef JOUNCE_GPU_QUERY_EXCHANGE_H
#define JOUNCE_GPU_QUERY_EXCHANGE_H

#include "shaders/physics/records/query_layout.h"

// Host memory that a query is passed through. The caller fills in `query` and `pages`.
// gpu_run_query updates `query`, and leaves in `words` the rows of the reply, or the sorted overlap
// results with the unconfirmed ones last.
typedef struct QueryExchange {
  QueryHeader query;
  uint8_t padding[QUERY_HEAD_BYTES - sizeof(QueryHeader)];
  uint32_t words[QUERY_MAX_RAYS * SAMPLE_WORDS];
  PageRecord pages[]; // The pages of the queried world.
} QueryExchange;

#endif
