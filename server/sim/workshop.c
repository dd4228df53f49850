#include "sim/workshop.h"

#include <sys/resource.h>
#include <unistd.h>

// On Linux a nice value applies to one thread, and to the threads that it starts. Those include
// lavapipe's workers for the voxelizer, so on the CPU the ticks come first.
enum { NICENESS = 10 };

static Asset *asset_of_desc(const Recipe *desc) {
  const Mesh *mesh = &desc->mesh;
  const uint32_t header[] = {mesh->vertex_count, mesh->triangle_count, desc->resolution,
                             desc->particle_budget};
  Asset *asset = asset_create();
  bytes_append(&asset->parts[0], header, sizeof header);
  bytes_append(&asset->parts[0], &desc->offset, sizeof desc->offset);
  bytes_append(&asset->parts[1], mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices);
  bytes_append(&asset->parts[2], mesh->triangles, mesh->triangle_count * sizeof *mesh->triangles);
  asset_name(asset);
  return asset;
}

Shape *workshop_hold(Workshop *cooker, const char *id) {
  pthread_mutex_lock(&cooker->lock);
  Shape *cooked_mesh = cooker->shapes;
  while (cooked_mesh != NULL && strcmp(cooked_mesh->asset->id, id) != 0) {
    cooked_mesh = cooked_mesh->next;
  }
  if (cooked_mesh != NULL) {
    cooked_mesh->users++;
  }
  pthread_mutex_unlock(&cooker->lock);
  return cooked_mesh;
}

static bool add_to_cache(Workshop *cooker, Shape *cooked_mesh, Status *status) {
  pthread_mutex_lock(&cooker->lock);
  bool fits = cooker->shape_bytes + cooked_mesh_bytes(cooked_mesh) <= WORKSHOP_MAX_SHAPE_BYTES;
  if (fits) {
    cooked_mesh->workshop = cooker;
    cooked_mesh->users = 1;
    cooked_mesh->next = cooker->shapes;
    cooker->shapes = cooked_mesh;
    cooker->shape_count++;
    cooker->shape_bytes += cooked_mesh_bytes(cooked_mesh);
  }
  pthread_mutex_unlock(&cooker->lock);
  return fits || status_fail(status, STATUS_FULL, "",
                             "shapes would take over the limit of %llu bytes; release some",
                             WORKSHOP_MAX_SHAPE_BYTES);
}

static Shape *cook_mesh(Workshop *cooker, Order *job) {
  if (job->recipe.resolution == 0) {
    return shape_create_level(&job->recipe, &job->watch, &job->status);
  }
  if (cooker->voxelizer == NULL) {
    cooker->voxelizer = voxelizer_create(cooker->gpu, &job->status);
  }
  return cooker->voxelizer != NULL
             ? shape_create(cooker->voxelizer, &job->recipe, &job->watch, &job->status)
             : NULL;
}

static Shape *run_job(Workshop *cooker, Order *job) {
  Asset *asset = asset_of_desc(&job->recipe);
  Shape *cooked_mesh = workshop_hold(cooker, asset->id);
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
    shape_destroy(cooked_mesh);
    return NULL;
  }
  return cooked_mesh;
}

static void *run_thread(void *user) {
  Workshop *cooker = user;
  setpriority(PRIO_PROCESS, (id_t)gettid(), NICENESS);
  for (;;) {
    Queue jobs = mailbox_take(&cooker->orders, INT64_MAX);
    for (Order *job = NULL; (job = queue_pop(&jobs)) != NULL;) {
      if (job == &cooker->last_order) {
        return NULL;
      }
      job->shape = run_job(cooker, job);
      pthread_mutex_lock(&cooker->lock);
      atomic_store(&job->done, true);
      pthread_cond_broadcast(&cooker->order_done);
      pthread_mutex_unlock(&cooker->lock);
      cooker->on_done(cooker->user);
    }
  }
}

bool workshop_init(Workshop *cooker, const Gpu *gpu, void (*on_done)(void *user), void *user,
                   Status *status) {
  *cooker = (Workshop){.gpu = gpu, .on_done = on_done, .user = user};
  mailbox_init(&cooker->orders);
  pthread_cond_init(&cooker->order_done, NULL);
  pthread_mutex_init(&cooker->lock, NULL);
  int error = pthread_create(&cooker->thread, NULL, run_thread, cooker);
  return error == 0 ||
         status_fail(status, STATUS_UNAVAILABLE, "", "cannot start a thread: %s", strerror(error));
}

void workshop_stop(Workshop *cooker) {
  workshop_submit(cooker, &cooker->last_order);
  pthread_join(cooker->thread, NULL);
}

void workshop_deinit(Workshop *cooker) {
  if (cooker->voxelizer != NULL) {
    voxelizer_destroy(cooker->voxelizer);
  }
  pthread_cond_destroy(&cooker->order_done);
  pthread_mutex_destroy(&cooker->lock);
  mailbox_deinit(&cooker->orders);
}

void workshop_submit(Workshop *cooker, Order *job) {
  mailbox_post(&cooker->orders, &job->link);
}

Shape *workshop_make_now(Workshop *cooker, const Recipe *desc, Status *status) {
  Order job = {.recipe = *desc};
  workshop_submit(cooker, &job);
  pthread_mutex_lock(&cooker->lock);
  while (!atomic_load(&job.done)) {
    pthread_cond_wait(&cooker->order_done, &cooker->lock);
  }
  pthread_mutex_unlock(&cooker->lock);
  *status = job.status;
  return job.shape;
}

void workshop_retain(Shape *cooked_mesh) {
  pthread_mutex_lock(&cooked_mesh->workshop->lock);
  cooked_mesh->users++;
  pthread_mutex_unlock(&cooked_mesh->workshop->lock);
}

void workshop_release(Shape *cooked_mesh) {
  Workshop *cooker = cooked_mesh->workshop;
  pthread_mutex_lock(&cooker->lock);
  if (--cooked_mesh->users == 0) {
    Shape **link = &cooker->shapes;
    while (*link != cooked_mesh) {
      link = &(*link)->next;
    }
    *link = cooked_mesh->next;
    cooker->shape_count--;
    cooker->shape_bytes -= cooked_mesh_bytes(cooked_mesh);
    shape_destroy(cooked_mesh);
  }
  pthread_mutex_unlock(&cooker->lock);
}

uint32_t workshop_shape_count(Workshop *cooker) {
  pthread_mutex_lock(&cooker->lock);
  uint32_t count = cooker->shape_count;
  pthread_mutex_unlock(&cooker->lock);
  return count;
}

void workshop_visit(Workshop *cooker, void (*visit)(void *user, const Shape *cooked_mesh), void *user) {
  pthread_mutex_lock(&cooker->lock);
  for (const Shape *cooked_mesh = cooker->shapes; cooked_mesh != NULL; cooked_mesh = cooked_mesh->next) {
    visit(user, cooked_mesh);
  }
  pthread_mutex_unlock(&cooker->lock);
}
