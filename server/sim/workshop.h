// The thread that cooks meshes, one at a time and alongside the ticks, and the cache of the meshes
// that it has cooked. Equal CookDescs share a mesh, which is freed with its last reference. Any
// thread may call these functions.
#ifndef JOUNCE_SIM_WORKSHOP_H
#define JOUNCE_SIM_WORKSHOP_H

#include "base/queue.h"
#include "sim/shape.h"

#define WORKSHOP_MAX_SHAPE_BYTES (1ULL << 30U)

// The submitter owns the job, and from submitting it until `done` touches only `progress`.
typedef struct Order {
  Link link;
  Recipe recipe;
  Watch watch;
  atomic_bool done;
  Shape *shape; // A reference for the submitter, or NULL if `status` has a failure.
  Status status;
} Order;

typedef struct Workshop {
  const Gpu *gpu;
  void (*on_done)(void *user); // Called on the cooker's thread.
  void *user;
  Mailbox orders;
  Order last_order; // Submitting this job ends the thread.
  pthread_t thread;
  Voxelizer *voxelizer; // Created for the first job, so that a server with no meshes pays nothing.

  pthread_cond_t order_done;
  pthread_mutex_t lock; // Guards the members below.
  Shape *shapes;
  uint32_t shape_count;
  uint64_t shape_bytes;
} Workshop;

bool workshop_init(Workshop *cooker, const Gpu *gpu, void (*on_done)(void *user), void *user,
                   Status *status);
// Waits for the jobs that have been submitted. Every mesh must have been released before
// shape_cooker_deinit.
void workshop_stop(Workshop *cooker);
void workshop_deinit(Workshop *cooker);

void workshop_submit(Workshop *cooker, Order *job);
// Submits a job and waits for it. For when no tick is waiting.
Shape *workshop_make_now(Workshop *cooker, const Recipe *desc, Status *status);
// Returns a new reference to the mesh with an id, or NULL if there is none.
Shape *workshop_hold(Workshop *cooker, const char *id);
void workshop_retain(Shape *mesh);
void workshop_release(Shape *mesh);
uint32_t workshop_shape_count(Workshop *cooker);
// `visit` must call none of these functions.
void workshop_visit(Workshop *cooker, void (*visit)(void *user, const Shape *mesh), void *user);

#endif
