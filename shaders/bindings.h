// The storage buffers of the one descriptor set that every pass uses. lavapipe allows 32, so some
// hold several arrays; see store.glsl.
#ifndef JOUNCE_SHADERS_BINDINGS_H
#define JOUNCE_SHADERS_BINDINGS_H

#define BINDING_TAGS 0
#define BINDING_BODIES 1
#define BINDING_VEHICLES 2
#define BINDING_WHEELS 3
#define BINDING_CONTACTS 4
#define BINDING_CONTROLS 5
#define BINDING_SOLIDS 6
#define BINDING_STANDINGS 7
#define BINDING_CONTACT_CACHE 8
#define BINDING_BOUNDS 9
#define BINDING_CELLS 10
#define BINDING_LISTS 11
#define BINDING_PAIRS 12
#define BINDING_MANIFOLDS 13
#define BINDING_MOVERS 14
#define BINDING_EXTRAS 15
#define BINDING_SHAPES 16
#define BINDING_GATHERED 17
#define BINDING_DEALINGS 18
#define BINDING_PAGES 19
#define BINDING_WORLDS 20
#define BINDING_MODELS 21
#define BINDING_POOL 22
#define BINDING_COUNTERS 23
#define BINDING_ORDERS 24
#define BINDING_REPORTS 25
#define BINDING_INSPECTIONS 26
#define BINDING_FIELDS 27
#define BINDING_FIELD_INDEX 28
#define BINDING_SENSES 29
#define BINDING_QUERIES 30
#define BINDING_JOINTS 31
#define BINDING_COUNT 32

// These take over a buffer for the rest of a tick, once its first use has ended.
#define BINDING_CONTENDERS BINDING_BOUNDS
#define BINDING_POSES BINDING_DEALINGS
// This one borrows a buffer between ticks.
#define BINDING_CACHE_LIST BINDING_MANIFOLDS

#endif
