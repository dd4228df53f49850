#include "server/replication/own_state.h"

#include "common/defs/space_values.h"

Pb(CollisionFilter) * collision_filter_write(uint32_t bits, Pb(CollisionFilter) * message) {
  *message = (Pb(CollisionFilter))PB(COLLISION_FILTER__INIT);
  message->has_layers = message->has_meets = true;
  message->layers = bits & UINT16_MAX;
  message->meets = bits >> FILTER_BITS;
  return bits != FILTER_DEFAULT ? message : NULL;
}

Pb(OwnState) * own_state_write(const DrivenBodyState *driven, OwnStateStorage *storage) {
  Point center = point_scaled(point_of_position(driven->state.body.position), OWN_FINE_STEPS);
  *storage = (OwnStateStorage){.state = PB(OWN_STATE__INIT),
                               .center = {llrint(center.x), llrint(center.y), llrint(center.z)}};
  OwnNumbers *numbers = &storage->numbers;
  own_numbers_quantize((OwnLayout){driven->controller, driven->wheel_count, driven->mass},
                       &driven->state, numbers);

  Pb(OwnState) *state = &storage->state;
  state->body = driven->body;
  state->input_tick = driven->input_tick;
  state->look = driven->look;
  state->teleports = driven->teleports & UINT8_MAX;
  state->frozen = driven->is_frozen;
  state->locks = write_locks(driven->locks, &storage->locks);
  state->collision = collision_filter_write(driven->filter_bits, &storage->collision);
  state->center = storage->center;
  state->n_center = COUNT_OF(storage->center);
  state->hull_touches = numbers->hull_touches;
  state->distant = numbers->distant;
#define POINT_AT_LIST(list)                                                                        \
  state->list = numbers->list;                                                                     \
  state->n_##list = numbers->n_##list;
  EACH_OWN_LIST(POINT_AT_LIST)
  return state;
}
