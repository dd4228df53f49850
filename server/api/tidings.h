// Turns the simulation's reports (contacts, crossings, removals and so on) into protocol events.
#ifndef JOUNCE_API_TIDINGS_H
#define JOUNCE_API_TIDINGS_H

#include "api/host.h"

SimListener tidings_listener(Host *host);

#endif
