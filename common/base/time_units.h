// Conversions between units of time.
#ifndef JOUNCE_COMMON_BASE_TIME_UNITS_H
#define JOUNCE_COMMON_BASE_TIME_UNITS_H

#define NS_PER_SECOND 1000000000ULL
#define NS_PER_MS 1000000ULL

#endif
