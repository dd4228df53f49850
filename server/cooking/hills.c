#include "server/cooking/hills.h"

#include <math.h>

enum { OCTAVES = 3 };

// Each octave has half the wavelength and this much of the height, so finer ones are gentler.
static const double octave_gain = 0.35;
// The share of the way from the border to the middle that the rim covers.
static const double rim_width = 0.2;

// A value from 0 to 1 for each point of the lattice.
static double lattice(uint64_t seed, uint64_t x, uint64_t z) {
  uint64_t mixed = seed;
  const uint64_t words[] = {x, z, 0};
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    mixed = (mixed + words[i] + 1) * 0x9e3779b97f4a7c15ULL;
    mixed ^= mixed >> 32U;
  }
  return (double)(mixed >> 40U) / (double)(1U << 24U);
}

// Ken Perlin's quintic, which leaves no crease in slope or curvature.
static double ease(double t) { return t * t * t * (10 + t * (6 * t - 15)); }

static double blend(double from, double to, double t) { return from + (to - from) * t; }

static double noise(uint64_t seed, double x, double z) {
  uint64_t column = (uint64_t)x;
  uint64_t row = (uint64_t)z;
  double across = ease(x - (double)column);
  return blend(blend(lattice(seed, column, row), lattice(seed, column + 1, row), across),
               blend(lattice(seed, column, row + 1), lattice(seed, column + 1, row + 1), across),
               ease(z - (double)row));
}

static double hill_height(uint32_t seed, double x, double z) {
  double sum = 0;
  double total = 0;
  double weight = 1;
  for (uint32_t octave = 0; octave < OCTAVES; octave++) {
    double frequency = 1U << octave;
    sum += weight * noise(((uint64_t)seed * OCTAVES + octave) << 24U, x * frequency, z * frequency);
    total += weight;
    weight *= octave_gain;
  }
  return sum / total;
}

Image hills_generate(uint32_t size, uint32_t seed, double wavelength, double rim) {
  Image image = {.columns = size,
                 .rows = size,
                 .full_scale = UINT16_MAX,
                 .samples = memory_zeroed((size_t)size * size, sizeof *image.samples)};
  double middle = (size - 1) / 2.0;
  for (uint32_t row = 0; row < size; row++) {
    for (uint32_t column = 0; column < size; column++) {
      double outward = fmax(fabs(column - middle), fabs(row - middle)) / middle;
      double climb = fmax(outward - (1 - rim_width), 0) / rim_width;
      double height =
          blend(hill_height(seed, column / wavelength, row / wavelength), climb * climb, rim);
      image.samples[(size_t)row * size + column] = (uint16_t)(height * UINT16_MAX + 0.5);
    }
  }
  return image;
}
