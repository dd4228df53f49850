// The numeric limits of a token's quota, as docs/build-a-game/players.md lists them.
#ifndef JOUNCE_SERVER_AUTH_QUOTA_H
#define JOUNCE_SERVER_AUTH_QUOTA_H

#include "common/wire/schema.h"
#include "jounce/v1/checkpoint.pb-c.h"
#include "server/auth/grant.h"

typedef struct QuotaLimit {
  const char *name; // in a token, and in SavedQuota
  size_t offset;    // in a Grant
  double default_value;
  double min;
  double max;
} QuotaLimit;

extern const QuotaLimit quota_limits[];
extern const size_t quota_limit_count;

static inline double *quota_member(Grant *grant, const QuotaLimit *limit) {
  return (double *)((char *)grant + limit->offset);
}

// Call once all limits are set. Fills in the defaults that depend on other limits.
void quota_finish(Grant *grant);

Pb(SavedQuota) quota_save(Grant grant);
// The grant's role must already be set.
bool quota_restore(const Pb(SavedQuota) * saved, Grant *grant, Status *status);

#endif
