// Generated terrain, so that a world needs no file: rolling hills inside a raised rim.
#ifndef JOUNCE_SERVER_COOKING_HILLS_H
#define JOUNCE_SERVER_COOKING_HILLS_H

#include "server/import/image.h"

// Returns a square 16-bit image. `wavelength` is in samples, and `rim` is the share of the range of
// heights that the rim takes. Only integers and the four basic operations are used, so a seed gives
// the same terrain everywhere.
Image hills_generate(uint32_t size, uint32_t seed, double wavelength, double rim);

#endif
