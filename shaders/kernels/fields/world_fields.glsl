// Loads a world's fields from the store.
#include "shaders/physics/fields/field.h"

Fields world_fields(uint world) { return Fields(worlds[world].fields, worlds[world].terrain); }
