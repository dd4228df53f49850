// Threads that help one caller through a list of items.
#ifndef JOUNCE_BASE_CREW_H
#define JOUNCE_BASE_CREW_H

#include <stdint.h>

#include "base/status.h"

#define CREW_MAX_HANDS 64

typedef struct Crew Crew;

// `hand` numbers the thread, from 0 for the caller's.
typedef void CrewTask(void *user, uint32_t item, uint32_t hand);

// The caller counts as one of the hands.
Crew *crew_create(uint32_t hands, Status *status);
void crew_destroy(Crew *crew);

// Returns when every item is done.
void crew_run(Crew *crew, CrewTask *task, void *user, uint32_t count);

#endif
