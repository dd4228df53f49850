#include "common/defs/own_numbers.h"

#include <assert.h>

#include "common/base/memory.h"
#include "common/defs/field_rows.h"
#include "common/geometry/point.h"

// One direction of conversion.
typedef struct OwnCodec {
  bool writes;
  float mass;
  size_t first; // The entry of a list from which the rows count, which is not 0 for a later wheel.
} OwnCodec;

static int32_t quantize(float value, float steps) {
  return (int32_t)lrintf(clamp_float(value * steps, -2e9f, 2e9f));
}

static void code_steps(const OwnCodec *codec, FieldValue value, int32_t *list, size_t *count,
                       size_t at, float steps) {
  float *floats = value.numbers;
  at += codec->first;
  for (size_t i = 0; i < value.count; i++) {
    if (codec->writes) {
      list[at + i] = quantize(floats[i], steps);
    } else {
      floats[i] = clamp_float((float)list[at + i] / steps, value.low, value.high);
    }
  }
  if (codec->writes && *count < at + value.count) {
    *count = at + value.count;
  }
}

// No impulse of one substep changes the vehicle's speed by more than the speed limit.
static void code_per_mass(const OwnCodec *codec, FieldValue value, int32_t *list, size_t *count,
                          size_t at) {
  value.high = MAX_SPEED * codec->mass;
  value.low = -value.high;
  code_steps(codec, value, list, count, at, OWN_FINE_STEPS / codec->mass);
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and parts of lists
#define FORM_NONE FIELD_IGNORED
#define FORM_BY_HAND FIELD_IGNORED
#define FORM_STEPS(list, at, steps) CODE_STEPS, list, at, steps
#define FORM_SPARSE(list, steps) CODE_SPARSE, list, steps
#define FORM_PER_MASS(list, at) CODE_PER_MASS, list, at
#define FORM_FLAG(field) CODE_FLAG, field
#define FORM_PRESENCE(list) CODE_PRESENCE, list

#define LIST_AT(list, at, member) \
  static_assert((at) * sizeof(int32_t) + sizeof member <= sizeof numbers->list, #list " has room");
#define CODE_STEPS(list, at, steps, member, range) \
  LIST_AT(list, at, member) \
  code_steps(&codec, FIELD_VALUE(member, range), numbers->list, &numbers->n_##list, at, steps);
#define CODE_SPARSE(list, steps, member, range) \
  if (!codec.writes || v3_length(member) > 0) { \
    CODE_STEPS(list, 0, steps, member, range) \
  }
#define CODE_PER_MASS(list, at, member, range) \
  LIST_AT(list, at, member) \
  code_per_mass(&codec, FIELD_VALUE(member, range), numbers->list, &numbers->n_##list, at);
#define CODE_FLAG(field, member, range) \
  if (codec.writes) { \
    numbers->field = member != 0; \
  } else { \
    member = numbers->field; \
  }
#define CODE_PRESENCE(list, member, range) \
  if (!codec.writes) { \
    member = numbers->n_##list > 0; \
  } else if (member == 0) { \
    numbers->n_##list = 0; \
  }

#define CODE_FIELD(member, lifetime, range, checkpoint, reply, own) \
  FIELD_BINDING(FORM_##own, record->member, range)
// Runs a table over one record.
#define CODE_RECORD(FIELDS, address) \
  { \
    __typeof__(address) record = address; \
    FIELDS(CODE_FIELD) \
  }
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#define CODE_STATE(NAME, name, State) CODE_RECORD(NAME##_STATE_FIELDS, &state->name)

static void code_state(OwnLayout layout, bool writes, VehicleState *state, OwnNumbers *numbers) {
  OwnCodec codec = {writes, layout.mass, .first = 0};
  uint32_t controller = layout.controller;
  CODE_RECORD(BODY_STATE_FIELDS, &state->body)
  FOR_KIND(CODE_STATE)
  for (uint32_t i = 0; i < layout.wheel_count; i++, codec.first += OWN_WHEEL_NUMBERS) {
    CODE_RECORD(WHEEL_FIELDS, &state->wheels[i])
  }
}

// Each direction writes only its own side, so the casts are safe.
void own_numbers_quantize(OwnLayout layout, const VehicleState *state, OwnNumbers *numbers) {
  *numbers = (OwnNumbers){.n_driver = OWN_MIN_DRIVER_NUMBERS};
  code_state(layout, true, (VehicleState *)state, numbers);
}

void own_numbers_dequantize(OwnLayout layout, const OwnNumbers *numbers, VehicleState *state) {
  code_state(layout, false, state, (OwnNumbers *)numbers);
}
