// Lays a convex hull out as shaders/physics/records/convex_layout.h describes.
#ifndef JOUNCE_SERVER_COOKING_HULL_WORDS_H
#define JOUNCE_SERVER_COOKING_HULL_WORDS_H

#include "common/base/memory.h"
#include "server/cooking/convex_hull.h"

// Appends whole quads, with every length multiplied by `scale`. Returns what SdfRef.sides is to be.
uint32_t hull_words_append(const ConvexHull *hull, double scale, Bytes *words);

#endif
