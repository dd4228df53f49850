// The reports that a tick sends to the host. Their order varies from run to run, and the host sorts
// them.
#ifndef JOUNCE_SHADERS_LOGIC_REPORT_GLSL
#define JOUNCE_SHADERS_LOGIC_REPORT_GLSL

#include "shaders/position.h"

Report report_of(uint slot, uint kind, uint other) {
  return Report(standings[slot].world, kind, standings[slot].index, other, 0,
                Position(Int3(0, 0, 0), vec3(0)), vec3(0), vec3(0));
}

// The host has made room for a report from each pair and joint, and two from each body.
void report_send(Report report) { reports[atomicAdd(counters.report_count, 1)] = report; }

// NO_THRESHOLD if the body reports no contact.
float threshold_of(uint slot) {
  float own = solids[slot].threshold;
  float threshold = own > 0 ? own : worlds[standings[slot].world].contact_threshold;
  return threshold > 0 ? threshold : NO_THRESHOLD;
}

float pair_threshold(Pair pair) {
  return min(threshold_of(pair.a), threshold_of(pair.b < SLOT_FIELDS ? pair.b : pair.a));
}

// `start` is where the body began the tick.
void report_blow(uint slot, uint other_index, Position start, Blow impact, float threshold) {
  if (impact.weight > 0 && length(impact.impulse) >= threshold) {
    Report report = report_of(slot, REPORT_CONTACT, other_index);
    report.point = position_move(start, impact.place / impact.weight);
    report.normal = v3_unit(impact.normal);
    report.impulse = impact.impulse;
    report_send(report);
  }
}

#endif
