// The records of repulsion fields and hover cars that the host and the device both see.
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_FIELDS_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_FIELDS_H

#include "shaders/physics/records/layout.h"

// The kinds of field. Each is described in its own axes, about its position.
#define FIELD_FLOOR 0u    // the plane y = 0
#define FIELD_BOX 1u      // a panel is one with no height
#define FIELD_SPHERE 2u   // of radius extent.x
#define FIELD_CYLINDER 3u // along Y
#define FIELD_TUBES 4u
#define FIELD_RIBBONS 5u
#define FIELD_TERRAIN 6u
#define FIELD_FUNCTION 7u // the operator's GLSL

#define FIELD_NONE 0xffffffffu
#define FIELD_INDEX_WORDS 2097152u

// m. A field is found from at least this far, whatever its range, so that nothing tunnels through
// it in a tick.
#define FIELD_MIN_REACH 8.0f
// m. A tube or a hollow field pulls back what is up to this far behind its wall, and ignores the
// rest.
#define FIELD_WALL 2.0f
// m. A point of a hull samples solid fields from this far inside the hull.
#define SOLID_INSET 0.3f

STRUCT(Field) {
  uint32_t kind;
  uint32_t hollow;
  uint32_t solid;
  uint32_t function;
  Position position;
  Quat orientation;
  Vec3 velocity;
  Vec3 angular_velocity;
  Vec3 extent;    // half the size
  Vec3 spacing;   // between the field's repeated copies
  Vec3 last_copy; // the number of the last copy along each axis; negative if they never end
  float range;
  float strength;
  float gravity;
  float friction;
  SparseGrid grid; // over a track's pieces, in the shape pool
  uint32_t pieces; // the word of the first piece in the shape pool
  uint32_t padding[3];
};

// One cubic of a spline, from t = 0 to 1: start + chord t + t (1 - t) (lean + t skew).
STRUCT(TrackPiece) {
  Vec3 start;
  Vec3 chord;
  Vec3 lean;
  Vec3 skew;
  Vec3 first_up; // a ribbon's up vector, with its banking
  Vec3 last_up;
  float first_twist; // rad/m
  float last_twist;
  float size; // a tube's radius, or half a ribbon's width
  uint32_t previous;
  uint32_t next;
  uint32_t branch;
};

#define PIECE_WORDS 24u
// These stand in for a neighbouring piece: at an end in the open, and at an end inside another
// branch.
#define END_OPEN 0xffffffffu
#define END_JOINED 0xfffffffeu

// ---- What a body has sampled of the fields in one tick

#define ENGINES 4u
#define HOVER_SAMPLE_POINTS 5u // the engines, then the centre
#define CUSHIONS_PER_ENGINE 2u
#define CUSHION_NONE 1e9f // as a clearance

// The plane that approximates a field's surface near a point of a body.
STRUCT(Cushion) {
  Vec3 normal;
  float clearance; // of the point, at the start of the tick
  float approach;  // the surface's speed along the normal
  float reach;     // the clearance at which its push ends
  float strength;
};

STRUCT(EngineSample) {
  Cushion nearest[CUSHIONS_PER_ENGINE];
  Vec3 other_lift; // from any further surfaces, in units of the car's pull
};

STRUCT(CenterSample) {
  Vec3 down;     // its length, up to 1, is how far the fields replace the world's gravity
  Vec3 velocity; // of the surface that carries the car, times how firmly it does
  Vec3 angular_velocity;
  float friction; // of the nearest surface
};

// What a hover car has sampled. In its pool, a distant car has only the first of `engines`, which
// is sampled at its centre, and `clearance` is unused.
STRUCT(HoverSamples) {
  EngineSample engines[ENGINES];
  CenterSample center;
  float clearance; // the least of the points that were sampled
  uint32_t padding;
};

#define FIELD_CONTACT_POINTS 8u

STRUCT(FieldContact) {
  Vec3 point;
  Vec3 normal;
  float clearance; // CUSHION_NONE if there is no contact
};

// Where a hull touches solid fields. Only the bodies that are near one get this.
STRUCT(FieldContacts) {
  FieldContact points[FIELD_CONTACT_POINTS];
  Vec3 velocity; // this and the friction are of the nearest surface
  float friction;
};

// ---- Queries

// One answer to a field query, in the layout of docs/reference/protocol.md.
STRUCT(FieldAnswer) {
  Vec3 direction;
  float strength;
  Vec3 down;
  float clearance;
  Vec3 normal;
};

#define MAX_FIELD_QUERIES 65536u

STRUCT(FieldQueries) {
  Position points[MAX_FIELD_QUERIES];
  FieldAnswer answers[MAX_FIELD_QUERIES];
};

#endif
