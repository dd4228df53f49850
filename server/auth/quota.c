#include "server/auth/quota.h"

static const double default_player_range = 250;

#define LIMIT(name, default_value, min, max) {#name, offsetof(Grant, name), default_value, min, max}

const QuotaLimit quota_limits[] = {
    LIMIT(budget, DEFAULT_BUDGET_BITS, MIN_BUDGET_BITS, 4e9),
    LIMIT(asset_budget, 2e6, MIN_BUDGET_BITS, 4e9),
    LIMIT(range, INFINITY, 1, 4 * MAX_COORDINATE),
    LIMIT(free_view, 0, 0, 1),
    LIMIT(vehicles, 0, 0, 4096),
    LIMIT(props, 0, 0, 4096),
    LIMIT(prop_size, 10, 0.01, 2000),
    LIMIT(prop_mass, 1e6, 1e-6, 1e11),
    LIMIT(particles, 16384, 0, 1e9),
    LIMIT(spawn_range, 100, 0, 4 * MAX_COORDINATE),
    LIMIT(drop_range, 20, 0, 4 * MAX_COORDINATE),
    LIMIT(spawn_speed, 15, 0, 1e9),
    LIMIT(spawn_overlap, 0, 0, 1e9),
    LIMIT(spawn_rate, 10, 0.001, 1e9),
    LIMIT(meshes, 0, 0, 1e6),
    LIMIT(triangles, 100000, 1, MESH_MAX_TRIANGLES),
};

const size_t quota_limit_count = COUNT_OF(quota_limits);

void quota_finish(Grant *grant) {
  if (grant->access == ACCESS_PLAYER && grant->free_view == 0 && isinf(grant->range)) {
    grant->range = default_player_range;
  }
}

static const ProtobufCFieldDescriptor *saved_field(const QuotaLimit *limit) {
  return protobuf_c_message_descriptor_get_field_by_name(&jounce__v1__saved_quota__descriptor,
                                                         limit->name);
}

// Returns the field's `has_` flag, or NULL for a required field.
static protobuf_c_boolean *presence_of(const Pb(SavedQuota) * saved, const QuotaLimit *limit) {
  const ProtobufCFieldDescriptor *field = saved_field(limit);
  return field->label == PROTOBUF_C_LABEL_OPTIONAL
             ? schema_member(&saved->base, field->quantifier_offset)
             : NULL;
}

Pb(SavedQuota) quota_save(Grant grant) {
  Pb(SavedQuota) saved = PB(SAVED_QUOTA__INIT);
  for (const QuotaLimit *limit = quota_limits; limit < quota_limits + quota_limit_count; limit++) {
    *(double *)schema_member(&saved.base, saved_field(limit)->offset) =
        *quota_member(&grant, limit);
    if (presence_of(&saved, limit) != NULL) {
      *presence_of(&saved, limit) = true;
    }
  }
  return saved;
}

bool quota_restore(const Pb(SavedQuota) * saved, Grant *grant, Status *status) {
  for (const QuotaLimit *limit = quota_limits; limit < quota_limits + quota_limit_count; limit++) {
    const protobuf_c_boolean *is_present = presence_of(saved, limit);
    double value = is_present == NULL || *is_present
                       ? *(const double *)schema_member(&saved->base, saved_field(limit)->offset)
                       : limit->default_value;
    if (value != limit->default_value &&
        !status_check_range(status, limit->name, value, limit->min, limit->max)) {
      return status_nest(status, "quota");
    }
    *quota_member(grant, limit) = value;
  }
  quota_finish(grant);
  return true;
}
