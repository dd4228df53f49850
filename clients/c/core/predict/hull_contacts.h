// Contacts of a vehicle's hull with levels and fields. A mesh hull is treated as its bounding box.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_HULL_CONTACTS_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_HULL_CONTACTS_H

#include "clients/c/core/predict/contact_solver.h"
#include "clients/c/core/predict/surroundings.h"
#include "shaders/physics/controllers/hover.h"

// Tests the hull's corners against the levels' faces, and the levels' ridges against the hull's
// faces.
void hull_contacts_add_levels(HullSolver *solver, BodyState body, const Surroundings *around);
// Adds a wheeled vehicle's contacts with solid fields.
void hull_contacts_add_fields(HullSolver *solver, BodyState body, const Surroundings *around);
// Adds the contacts of a hover car's skids with the surfaces that its engines have sampled.
void hull_contacts_add_skids(HullSolver *solver, const HoverSamples *samples);

#endif
