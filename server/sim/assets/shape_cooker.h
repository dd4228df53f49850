// The thread that cooks meshes, one at a time and alongside the ticks, and the cache of the meshes
// that it has cooked. Equal CookDescs share a mesh, which is freed with its last reference. Any
// thread may call these functions.
#ifndef JOUNCE_SERVER_SIM_ASSETS_SHAPE_COOKER_H
#define JOUNCE_SERVER_SIM_ASSETS_SHAPE_COOKER_H

#include "platform/mailbox.h"
#include "server/sim/assets/voxelized_mesh.h"

#define SHAPE_COOKER_MAX_BYTES (1ULL << 30U)

// The submitter owns the job, and from submitting it until `done` touches only `progress`.
typedef struct CookJob {
  QueueLink link;
  CookDesc desc;
  CookProgress progress;
  atomic_bool done;
  CookedMesh *mesh; // A reference for the submitter, or NULL if `status` has a failure.
  Status status;
} CookJob;

typedef struct ShapeCooker {
  const Gpu *gpu;
  void (*on_done)(void *user); // Called on the cooker's thread.
  void *user;
  Mailbox jobs;
  CookJob stop_job; // Submitting this job ends the thread.
  pthread_t thread;
  Voxelizer *voxelizer; // Created for the first job, so that a server with no meshes pays nothing.

  pthread_cond_t job_done;
  pthread_mutex_t lock; // Guards the members below.
  CookedMesh *meshes;
  uint32_t mesh_count;
  uint64_t mesh_bytes;
} ShapeCooker;

bool shape_cooker_init(ShapeCooker *cooker, const Gpu *gpu, void (*on_done)(void *user), void *user,
                       Status *status);
// Waits for the jobs that have been submitted. Every mesh must have been released before
// shape_cooker_deinit.
void shape_cooker_stop(ShapeCooker *cooker);
void shape_cooker_deinit(ShapeCooker *cooker);

void shape_cooker_submit(ShapeCooker *cooker, CookJob *job);
// Submits a job and waits for it. For when no tick is waiting.
CookedMesh *shape_cooker_cook_now(ShapeCooker *cooker, const CookDesc *desc, Status *status);
// Returns a new reference to the mesh with an id, or NULL if there is none.
CookedMesh *shape_cooker_acquire(ShapeCooker *cooker, const char *id);
// The same, for an id that a client has given in `field`.
CookedMesh *shape_cooker_find(ShapeCooker *cooker, const char *id, const char *field,
                              Status *status);
void shape_cooker_retain(CookedMesh *mesh);
void shape_cooker_release(CookedMesh *mesh);
uint32_t shape_cooker_mesh_count(ShapeCooker *cooker);
// `visit` must call none of these functions.
void shape_cooker_visit(ShapeCooker *cooker, void (*visit)(void *user, const CookedMesh *mesh),
                        void *user);

#endif
