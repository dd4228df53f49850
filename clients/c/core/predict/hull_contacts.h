// Contacts of a vehicle's hull with levels and fields. A mesh hull is treated as its bounding box.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_HULL_CONTACTS_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_HULL_CONTACTS_H

#include "clients/c/core/predict/contact_set.h"
#include "clients/c/core/predict/surroundings.h"
#include "shaders/physics/controllers/hover.h"

// Tests the hull's corners against the levels' faces, and the levels' ridges against the hull's
// faces.
void hull_contacts_add_levels(ContactSet *set, BodyState body, const Surroundings *around);
// Adds the contacts with solid fields of a vehicle that has no hover engines.
void hull_contacts_add_fields(ContactSet *set, BodyState body, const Surroundings *around);
// Adds the contacts of a hover car's skids with the surfaces that its engines have sampled.
void hull_contacts_add_skids(ContactSet *set, const HoverSamples *samples);

#endif
