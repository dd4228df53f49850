// The table of the kinds of controller, and their traits. A dynamic body may have one controller,
// which makes it a vehicle. Code outside a kind's own files does not compare kinds. It asks for a
// trait here, or calls one of the hooks that physics/controllers/hooks.h lists.
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_CONTROLLER_TABLE_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_CONTROLLER_TABLE_H

#include "shaders/physics/math/prelude.h"

// Each of these two traits has buffers of its own in one kind's pool, so only that kind can have
// it.
//
// The body has sprung wheels, which are cast at what is under them.
#define CONTROLLER_HAS_WHEELS 1u
// The body has hover engines. They sample all fields and are cast at floors, and their skids stand
// in for the hull's contacts with solid fields.
#define CONTROLLER_HAS_ENGINES 2u

// After an argument that is passed on, the columns are:
// - The name, in both cases. It is the prefix of the kind's tables and hooks, and the kind's field
//   in the schema's DefineVehicle and Look.
// - The number, which state hashes hold. Numbers run from 1 with no gaps.
// - The record of its state.
// - How the many-body solver steps it. GENERIC is through its hooks. The solver's kernels know an
//   OWN kind, whose state is therefore declared in this folder.
// - How its model is read and written. PLAIN is a hull, a mass and its table of parameters. An OWN
//   kind has functions in common/defs.
// - The traits.
// clang-format off
#define CONTROLLER_TABLE(ROW, ARG) \
  ROW(ARG, WHEELED, wheeled, 1u, WheeledState, OWN,     OWN, CONTROLLER_HAS_WHEELS) \
  ROW(ARG, HOVER,   hover,   2u, HoverState,   GENERIC, OWN, CONTROLLER_HAS_ENGINES)

// EACH_KIND expands BODY(NAME, name, State) for every kind. FOR_KIND makes a statement of it that
// runs only for the kind in the variable `controller`.
#define EACH_KIND(BODY) CONTROLLER_TABLE(KIND_BODY, BODY)
#define EACH_OWN_KIND(BODY) CONTROLLER_TABLE(KIND_BODY_IF_OWN, BODY)
#define EACH_GENERIC_KIND(BODY) CONTROLLER_TABLE(KIND_BODY_IF_GENERIC, BODY)
#define FOR_KIND(BODY) CONTROLLER_TABLE(KIND_CASE, BODY)
#define FOR_GENERIC_KIND(BODY) CONTROLLER_TABLE(KIND_CASE_IF_GENERIC, BODY)

#define KIND_BODY(BODY, NAME, name, number, State, STEPPING, MODELS, traits) BODY(NAME, name, State)
#define KIND_BODY_IF_OWN(BODY, NAME, name, number, State, STEPPING, MODELS, traits) \
  IF_OWN_##STEPPING(BODY, NAME, name, State)
#define KIND_BODY_IF_GENERIC(BODY, NAME, name, number, State, STEPPING, MODELS, traits) \
  IF_GENERIC_##STEPPING(BODY, NAME, name, State)
#define KIND_CASE(BODY, NAME, name, number, State, STEPPING, MODELS, traits) \
  if (controller == (number)) { BODY(NAME, name, State) }
#define KIND_CASE_IF_GENERIC(BODY, NAME, name, number, State, STEPPING, MODELS, traits) \
  if (controller == (number)) { IF_GENERIC_##STEPPING(BODY, NAME, name, State) }
#define IF_OWN_OWN(BODY, NAME, name, State) BODY(NAME, name, State)
#define IF_OWN_GENERIC(BODY, NAME, name, State)
#define IF_GENERIC_OWN(BODY, NAME, name, State)
#define IF_GENERIC_GENERIC(BODY, NAME, name, State) BODY(NAME, name, State)

// These define CONTROLLER_WHEELED and so on.
#ifdef VULKAN
#define KIND_NUMBER(ARG, NAME, name, number, State, STEPPING, MODELS, traits) \
  const uint CONTROLLER_##NAME = number;
const uint CONTROLLER_NONE = 0u;
CONTROLLER_TABLE(KIND_NUMBER, NOTHING)
#else
#define KIND_NUMBER(ARG, NAME, name, number, ...) CONTROLLER_##NAME = (number),
typedef enum ControllerKind {
  CONTROLLER_NONE,
  CONTROLLER_TABLE(KIND_NUMBER, NOTHING)
  CONTROLLER_COUNT // It includes CONTROLLER_NONE.
} ControllerKind;
#endif

#define KIND_HAS(wanted, NAME, name, number, State, STEPPING, MODELS, traits) \
  found = ((traits) & (wanted)) != 0u ? found || controller == (number) : found;
#define KIND_IS_FOUND(NAME, name, State) found = true;
// clang-format on

// Whether the kind has any of the traits. With constant traits, this compiles to one comparison for
// each kind that has them.
SHARED bool controller_has(uint32_t controller, uint32_t wanted) {
  bool found = false;
  CONTROLLER_TABLE(KIND_HAS, wanted)
  return found;
}

SHARED bool controller_is_generic(uint32_t controller) {
  bool found = false;
  FOR_GENERIC_KIND(KIND_IS_FOUND)
  return found;
}

#endif
