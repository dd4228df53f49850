// The device's measured peak rates, which bound how fast a pass can be.
#ifndef JOUNCE_GPU_DEVICE_PEAKS_H
#define JOUNCE_GPU_DEVICE_PEAKS_H

#include "gpu/gpu.h"

typedef struct DevicePeaks {
  double dispatch_ms;         // Of a kernel that does nothing, with its barrier.
  double device_bytes_per_ms; // Bytes read plus written, by a kernel that only copies.
  double bus_bytes_per_ms;    // From the device to the host.
} DevicePeaks;

bool device_peaks_measure(const Gpu *gpu, DevicePeaks *peaks, Status *status);

#endif
