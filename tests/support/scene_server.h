// The server inside the test's process. scene_server.c is the only file of the fixture that knows
// the server's internals; the others speak the schema through these functions.
#ifndef JOUNCE_TESTS_SUPPORT_SCENE_SERVER_H
#define JOUNCE_TESTS_SUPPORT_SCENE_SERVER_H

#include <stdbool.h>

#include "common/wire/schema.h"

// The daemon's flags of the same names. Zero is the default, which is the daemon's unless given.
typedef struct SceneOptions {
  char unused; // lets a macro's list of members be empty
  bool raster; // --gatherer raster
  // No test has used the server before. Otherwise its pools may have grown, and it may hold meshes.
  bool fresh_server;
  uint32_t tick_rate;
  double max_step_seconds;
  uint32_t max_bodies;  // 4,096
  uint32_t max_worlds;  // 64
  uint32_t terrain_mib; // 64
  uint32_t shape_mib;
  uint32_t contacts_per_body;
} SceneOptions;

void scene_server_start(SceneOptions options);
// Forgets the messages, the events and the log so far. The server keeps its cooked meshes.
void scene_server_forget(void);
// Does nothing if no server is running.
void scene_server_stop(void);

// Serves requests side by side, as if each came from a connection of its own, so Step requests
// share their ticks. Returns the replies, which may be errors, until the test ends.
Pb(ServerMessage) * *scene_server_serve(const Pb(Request) * requests, int count);

// Waits for the job that was started last, and returns the update that has its outcome.
const Pb(JobUpdate) * scene_server_finish_job(void);

// Takes the oldest event of a followed world that has not been taken yet. NULL if there is none.
const Pb(Event) * scene_server_take_event(uint32_t world_id);

// Reads a message from YAML, written as in a world file. It lasts until the test ends.
ProtobufCMessage *scene_server_parse(const ProtobufCMessageDescriptor *descriptor,
                                     const char *yaml);

// Reads a mesh file as the daemon does: three floats a vertex, and three indices a triangle.
void scene_server_read_mesh(const char *path, ProtobufCBinaryData *vertices,
                            ProtobufCBinaryData *triangles);

// The messages that the server has logged, one a line.
const char *scene_log(void);

#endif
