// The device's measured peak rates, which bound how fast a pass can be.
#ifndef JOUNCE_GPU_FLOORS_H
#define JOUNCE_GPU_FLOORS_H

#include "gpu/gpu.h"

typedef struct Floors {
  double dispatch_ms; // Of a kernel that does nothing, with its barrier.
  double device_bytes_per_ms; // Bytes read plus written, by a kernel that only copies.
  double bus_bytes_per_ms; // From the device to the host.
} Floors;

bool floors_measure(const Gpu *gpu, Floors *peaks, Status *status);

#endif
