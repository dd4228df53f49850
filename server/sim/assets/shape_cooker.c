#include "server/sim/assets/shape_cooker.h"

#include <sys/resource.h>
#include <unistd.h>

#include "server/sim/assets/exact_shapes.h"

// On Linux a nice value applies to one thread, and to the threads that it starts. Those include
// lavapipe's workers for the voxelizer, so on the CPU the ticks come first.
enum { NICENESS = 10 };

CookedMesh *shape_cooker_acquire(ShapeCooker *cooker, const char *id) {
  pthread_mutex_lock(&cooker->lock);
  CookedMesh *cooked_mesh = cooker->meshes;
  while (cooked_mesh != NULL && strcmp(cooked_mesh->asset->id, id) != 0) {
    cooked_mesh = cooked_mesh->next;
  }
  if (cooked_mesh != NULL) {
    cooked_mesh->users++;
  }
  pthread_mutex_unlock(&cooker->lock);
  return cooked_mesh;
}

CookedMesh *shape_cooker_find(ShapeCooker *cooker, const char *id, const char *field,
                              Status *status) {
  CookedMesh *found = shape_cooker_acquire(cooker, id);
  if (found == NULL) {
    status_fail(status, STATUS_NOT_FOUND, field,
                "there is no mesh with id \"%.100s\"; it may have been released", id);
  }
  return found;
}

static bool add_to_cache(ShapeCooker *cooker, CookedMesh *cooked_mesh, Status *status) {
  pthread_mutex_lock(&cooker->lock);
  bool fits = cooker->mesh_bytes + cooked_mesh_bytes(cooked_mesh) <= SHAPE_COOKER_MAX_BYTES;
  if (fits) {
    cooked_mesh->cooker = cooker;
    cooked_mesh->users = 1;
    cooked_mesh->next = cooker->meshes;
    cooker->meshes = cooked_mesh;
    cooker->mesh_count++;
    cooker->mesh_bytes += cooked_mesh_bytes(cooked_mesh);
  }
  pthread_mutex_unlock(&cooker->lock);
  return fits || status_fail(status, STATUS_FULL, "",
                             "shapes would take over the limit of %llu bytes; release some",
                             SHAPE_COOKER_MAX_BYTES);
}

static CookedMesh *cook_mesh(ShapeCooker *cooker, CookJob *job) {
  if (job->desc.resolution == 0) {
    return exact_shape_cook(&job->desc, &job->progress, &job->status);
  }
  if (cooker->voxelizer == NULL) {
    cooker->voxelizer = voxelizer_create(cooker->gpu, &job->status);
  }
  return cooker->voxelizer != NULL
             ? voxelized_mesh_cook(cooker->voxelizer, &job->desc, &job->progress, &job->status)
             : NULL;
}

static CookedMesh *run_job(ShapeCooker *cooker, CookJob *job) {
  Asset *asset = cook_desc_to_asset(&job->desc);
  CookedMesh *cooked_mesh = shape_cooker_acquire(cooker, asset->id);
  if (cooked_mesh != NULL) {
    asset_release(asset);
    return cooked_mesh;
  }
  cooked_mesh = cook_mesh(cooker, job);
  if (cooked_mesh == NULL) {
    asset_release(asset);
    return NULL;
  }
  cooked_mesh->asset = asset;
  if (!add_to_cache(cooker, cooked_mesh, &job->status)) {
    cooked_mesh_destroy(cooked_mesh);
    return NULL;
  }
  return cooked_mesh;
}

static void *run_thread(void *user) {
  ShapeCooker *cooker = user;
  setpriority(PRIO_PROCESS, (id_t)gettid(), NICENESS);
  for (;;) {
    Queue jobs = mailbox_take(&cooker->jobs, INT64_MAX);
    for (CookJob *job = NULL; (job = queue_pop(&jobs)) != NULL;) {
      if (job == &cooker->stop_job) {
        return NULL;
      }
      job->mesh = run_job(cooker, job);
      pthread_mutex_lock(&cooker->lock);
      atomic_store(&job->done, true);
      pthread_cond_broadcast(&cooker->job_done);
      pthread_mutex_unlock(&cooker->lock);
      cooker->on_done(cooker->user);
    }
  }
}

bool shape_cooker_init(ShapeCooker *cooker, const Gpu *gpu, void (*on_done)(void *user), void *user,
                       Status *status) {
  *cooker = (ShapeCooker){.gpu = gpu, .on_done = on_done, .user = user};
  mailbox_init(&cooker->jobs);
  pthread_cond_init(&cooker->job_done, NULL);
  pthread_mutex_init(&cooker->lock, NULL);
  int error = pthread_create(&cooker->thread, NULL, run_thread, cooker);
  return error == 0 ||
         status_fail(status, STATUS_UNAVAILABLE, "", "cannot start a thread: %s", strerror(error));
}

void shape_cooker_stop(ShapeCooker *cooker) {
  shape_cooker_submit(cooker, &cooker->stop_job);
  pthread_join(cooker->thread, NULL);
}

void shape_cooker_deinit(ShapeCooker *cooker) {
  if (cooker->voxelizer != NULL) {
    voxelizer_destroy(cooker->voxelizer);
  }
  pthread_cond_destroy(&cooker->job_done);
  pthread_mutex_destroy(&cooker->lock);
  mailbox_deinit(&cooker->jobs);
}

void shape_cooker_submit(ShapeCooker *cooker, CookJob *job) {
  mailbox_post(&cooker->jobs, &job->link);
}

CookedMesh *shape_cooker_cook_now(ShapeCooker *cooker, const CookDesc *desc, Status *status) {
  CookJob job = {.desc = *desc};
  shape_cooker_submit(cooker, &job);
  pthread_mutex_lock(&cooker->lock);
  while (!atomic_load(&job.done)) {
    pthread_cond_wait(&cooker->job_done, &cooker->lock);
  }
  pthread_mutex_unlock(&cooker->lock);
  *status = job.status;
  return job.mesh;
}

void shape_cooker_retain(CookedMesh *cooked_mesh) {
  pthread_mutex_lock(&cooked_mesh->cooker->lock);
  cooked_mesh->users++;
  pthread_mutex_unlock(&cooked_mesh->cooker->lock);
}

void shape_cooker_release(CookedMesh *cooked_mesh) {
  ShapeCooker *cooker = cooked_mesh->cooker;
  pthread_mutex_lock(&cooker->lock);
  if (--cooked_mesh->users == 0) {
    CookedMesh **link = &cooker->meshes;
    while (*link != cooked_mesh) {
      link = &(*link)->next;
    }
    *link = cooked_mesh->next;
    cooker->mesh_count--;
    cooker->mesh_bytes -= cooked_mesh_bytes(cooked_mesh);
    cooked_mesh_destroy(cooked_mesh);
  }
  pthread_mutex_unlock(&cooker->lock);
}

uint32_t shape_cooker_mesh_count(ShapeCooker *cooker) {
  pthread_mutex_lock(&cooker->lock);
  uint32_t count = cooker->mesh_count;
  pthread_mutex_unlock(&cooker->lock);
  return count;
}

void shape_cooker_visit(ShapeCooker *cooker,
                        void (*visit)(void *user, const CookedMesh *cooked_mesh), void *user) {
  pthread_mutex_lock(&cooker->lock);
  for (const CookedMesh *cooked_mesh = cooker->meshes; cooked_mesh != NULL;
       cooked_mesh = cooked_mesh->next) {
    visit(user, cooked_mesh);
  }
  pthread_mutex_unlock(&cooker->lock);
}
