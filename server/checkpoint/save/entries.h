// The functions that write each kind of checkpoint entry from a capture.
#ifndef JOUNCE_SERVER_CHECKPOINT_SAVE_ENTRIES_H
#define JOUNCE_SERVER_CHECKPOINT_SAVE_ENTRIES_H

#include "server/checkpoint/save/saver.h"

// ---- worlds.c

// Writes the current world with all its entries.
void save_world(Saver *saver);

// ---- scenery.c

void save_scenery(Saver *saver);

// ---- props.c

// Writes a prop's shape and material, unless an equal one of its world has been written. Returns
// the SavedProp's number.
uint32_t save_prop(Saver *saver, const BodyProperties *properties);

// ---- bodies.c

void save_bodies(Saver *saver);

// ---- joints.c

// Iterates over the world's joint indices, oldest first. It starts from and ends at NO_JOINT.
#define NO_JOINT UINT32_MAX
uint32_t save_next_joint(const Saver *saver, uint32_t joint_index);
void save_joints(Saver *saver);

// ---- players.c

void save_players(Saver *saver);

// ---- seats.c

void save_seats(Saver *saver);

// ---- caches.c

void save_caches(Saver *saver);

#endif
