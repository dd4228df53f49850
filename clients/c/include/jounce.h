// libjounce: a game's connection to a Jounce server. docs/reference/c-client.md is its manual.
//
// Units and axes: metres, kilograms, seconds and radians. Right-handed, +Y up, vehicles face +Z.
//
// Threads: a client belongs to one thread at a time, and clients share nothing. Nothing happens
// between calls, and no call waits unless it says so.
//
// Structs: each is passed with its size, `sizeof` as the caller knows it. A later release adds
// fields only at the end. In a struct that you fill, zero is every field's default.
//
// Results: a function that returns int32_t gives JOUNCE_OK or another JounceCode, and after a
// failure jounce_last_error says why.
//
// Pointers: the library copies what it is given. What it gives out is its own, and lasts until the
// next jounce_poll. Text is UTF-8, ends in a zero, and is never NULL.
#ifndef JOUNCE_H
#define JOUNCE_H

#include <stdint.h>

#if defined(_WIN32) && defined(JOUNCE_BUILDING)
#define JOUNCE_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define JOUNCE_API __attribute__((visibility("default")))
#else
#define JOUNCE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Below 100 they are the protocol's ErrorCode, to which a later server may add.
enum JounceCode {
  JOUNCE_OK = 0,
  JOUNCE_INVALID_ARGUMENT = 1,
  JOUNCE_NOT_FOUND = 2,
  JOUNCE_ALREADY_EXISTS = 3,
  JOUNCE_FULL = 4,
  JOUNCE_WRONG_STATE = 5,
  JOUNCE_UNSUPPORTED = 6,
  JOUNCE_MALFORMED = 7,
  JOUNCE_TOO_LARGE = 8,
  JOUNCE_TOO_SLOW = 9,
  JOUNCE_UNAVAILABLE = 10,
  JOUNCE_CANCELLED = 11,
  JOUNCE_UNAUTHENTICATED = 12,
  JOUNCE_FORBIDDEN = 13,
  JOUNCE_TOO_FAST = 14,
  JOUNCE_REPLACED = 15,
  JOUNCE_KICKED = 16,
  JOUNCE_PENDING = 100,   // it has not arrived yet
  JOUNCE_UNTRUSTED = 101, // the server's certificate is not accepted
};

// These two never grow.
typedef struct JounceVec3 {
  double x, y, z;
} JounceVec3;

typedef struct JounceQuat {
  double x, y, z, w;
} JounceQuat;

typedef struct JounceClient JounceClient;

// The library's release, such as "0.1.0".
JOUNCE_API const char *jounce_version(void);

// ---- The connection

enum JounceOptionFlag {
  JOUNCE_NO_UDP = 1,        // everything goes on the stream
  JOUNCE_NO_RECONNECT = 2,  // a lost connection closes the client
  JOUNCE_NO_PREDICTION = 4, // the driven vehicle is interpolated like any other body
  JOUNCE_NO_ASSETS = 8,     // no terrain, mesh or track is fetched, and so nothing is predicted
};

typedef struct JounceOptions {
  const char *address;       // HOST:PORT, tls://HOST:PORT or unix:PATH. Default: 127.0.0.1:7400
  const char *token;         // for a server with a key
  const char *resume_ticket; // in place of a token: that of an earlier client's JounceStatus
  const char *ca_file;       // PEM certificates that TLS trusts, in place of the system's
  double delay;              // how far in the past other bodies are drawn. Default: 0.1
  double timeout;            // of silence, after which a connection counts as lost. Default: 10
  double reconnect_seconds;  // for which a lost connection is tried again. Default: 60
  double smoothing;          // in which a correction fades to 1/e. Default: 0.1
  double input_margin;       // the least by which an input is meant to be early. Default: 1/4 tick
  uint32_t asset_bits_per_second; // Default: the most that the token allows
  uint32_t flags;                 // JounceOptionFlag
} JounceOptions;

// Starts connecting. It never returns NULL: a failure, bad options too, is JOUNCE_EVENT_CLOSED.
JOUNCE_API JounceClient *jounce_connect(const JounceOptions *options, uint32_t size);

// Connects afresh, in any state, to the same world, view and vehicle. With a NULL token it uses the
// resume ticket.
JOUNCE_API int32_t jounce_reconnect(JounceClient *client, const char *token);

// Gives up the seat at once, where otherwise it would wait out its grace period. Poll until the
// client has closed.
JOUNCE_API int32_t jounce_leave(JounceClient *client);

// Accepts NULL. It waits only for the look-up of a host's name, if one is under way.
JOUNCE_API void jounce_destroy(JounceClient *client);

// Sends and receives, and sets the moment that the bodies are drawn at. Call it at the start of
// each frame with a `wait` of 0. A program with no frames may wait up to so many seconds for
// something to arrive. It fails once the client has closed, with the reason.
JOUNCE_API int32_t jounce_poll(JounceClient *client, double wait);

// Why the last call that failed did. It lasts until another fails.
JOUNCE_API const char *jounce_last_error(const JounceClient *client);

enum JounceState {
  JOUNCE_CONNECTING = 1,
  JOUNCE_CONNECTED = 2,
  JOUNCE_RECONNECTING = 3,
  JOUNCE_CLOSED = 4,
};

enum JounceRole { JOUNCE_LOGIC = 1, JOUNCE_PLAYER = 2, JOUNCE_SPECTATOR = 3 };

typedef struct JounceStatus {
  const char *player;        // the token's `sub`
  const char *resume_ticket; // a secret
  double round_trip;
  double server_tick;    // the world's clock, as it reads now on the server
  double drawn_tick;     // the moment at which other bodies are drawn
  double predicted_tick; // and the driven vehicle
  double correction;     // metres by which the last snapshot moved the predicted vehicle
  double correction_angle;
  uint64_t correction_count; // of snapshots that have been compared with a prediction
  uint64_t snapshot_tick;    // of the newest snapshot
  uint64_t input_stamp;      // the tick that is to apply the last controls given
  uint64_t input_tick;  // the stamp of the newest input that the server is known to have applied
  uint64_t late_inputs; // snapshots that have reported one
  uint64_t driven;      // the vehicle that inputs control, or 0
  uint64_t bytes_received;
  uint64_t bytes_sent;
  uint32_t state;          // JounceState
  uint32_t role;           // JounceRole; 0 before the first connection
  uint32_t uses_udp;       // 1 while the lane is up
  uint32_t pending_assets; // looks, assets and tiles that are still to come
} JounceStatus;

JOUNCE_API int32_t jounce_get_status(JounceClient *client, JounceStatus *status, uint32_t size);

// ---- Events

// Each names the fields that it sets. Skip kinds that you do not know.
enum JounceEventKind {
  // The server has admitted the client. `number` is 1 if the seat had an earlier connection.
  JOUNCE_EVENT_CONNECTED = 1,
  // The connection is lost, and is being tried again: `code`, `message`.
  JOUNCE_EVENT_INTERRUPTED = 2,
  // For good, unless jounce_reconnect is called: `code`, `message`. JOUNCE_OK after jounce_leave.
  JOUNCE_EVENT_CLOSED = 3,
  // The world is found, and its snapshots are starting. It comes again after a reconnection.
  JOUNCE_EVENT_JOINED = 4,
  JOUNCE_EVENT_WORLD_ENDED = 5,
  // The one answer to `request`: `code`, `message`, `field`, the `body` that it spawned, and in
  // `data` the encoded ServerMessage, if there was one.
  JOUNCE_EVENT_REPLY = 6,
  // Joining, a view, driving or a fetch has failed: `code`, `message`, `field`.
  JOUNCE_EVENT_ERROR = 7,
  // From game logic: `data`, `tick`, and its `number`, in which a jump shows a loss.
  JOUNCE_EVENT_RELAYED = 8,
  // `data` is an encoded ServerMessage that the library has no use for, such as `events`.
  JOUNCE_EVENT_MESSAGE = 9,
  // `body`, with its look in `number`, has come into view, or has a new look.
  JOUNCE_EVENT_BODY_ENTERED = 10,
  JOUNCE_EVENT_BODY_CHANGED = 11,
  // `body` is out of view, or out of the world.
  JOUNCE_EVENT_BODY_LEFT = 12,
  JOUNCE_EVENT_BODY_REMOVED = 13,
  // The look `number` has arrived, with its mesh if it has one.
  JOUNCE_EVENT_LOOK = 14,
  // The terrain has arrived or changed, in `area`.
  JOUNCE_EVENT_TERRAIN = 15,
  // A field may have been added, moved or removed, or its track has arrived.
  JOUNCE_EVENT_FIELDS = 16,
};

// A rectangle of a terrain's samples. It never grows.
typedef struct JounceArea {
  uint32_t first_column, first_row, columns, rows;
} JounceArea;

typedef struct JounceEvent {
  uint64_t body;
  uint64_t tick;
  uint64_t number;
  const char *message;
  const char *field; // the path of the request's field that is at fault
  const uint8_t *data;
  uint32_t data_size;
  uint32_t kind; // JounceEventKind
  uint32_t request;
  int32_t code;
  JounceArea area;
} JounceEvent;

// Takes the oldest event and returns 1, or returns 0. Events wait until they are taken, and 256 MiB
// of them close the client.
JOUNCE_API uint32_t jounce_next_event(JounceClient *client, JounceEvent *event, uint32_t size);

// ---- The world

// Watches one world, in place of any other. NULL is the token's world, or else "default". Like the
// view and the driven vehicle, it may be set at any time, and outlasts a reconnection.
JOUNCE_API int32_t jounce_join(JounceClient *client, const char *world);

// With no centre the view follows the driven vehicle. docs/reference/protocol.md has the defaults.
typedef struct JounceView {
  JounceVec3 point;
  uint64_t follow; // a body as the centre
  double range;
  uint32_t has_point; // 1 for `point` as the centre
  uint32_t rate;      // snapshots a second
  uint32_t bits_per_second;
  uint32_t position_steps;
} JounceView;

JOUNCE_API int32_t jounce_set_view(JounceClient *client, const JounceView *view, uint32_t size);

typedef struct JounceWorld {
  JounceVec3 gravity;
  JounceVec3 bounds_min;
  JounceVec3 bounds_max;
  uint32_t id; // for the requests that you encode
  uint32_t tick_rate;
  uint32_t body_count; // in view or not
  uint32_t paused;
  const char *name;
} JounceWorld;

JOUNCE_API int32_t jounce_get_world(JounceClient *client, JounceWorld *world, uint32_t size);

// ---- Requests. Each sets `*number`, unless that is NULL, to the `request` that its reply will
// have.

typedef struct JounceSpawn {
  JounceVec3 position;
  JounceQuat orientation;
  JounceVec3 velocity;
  JounceVec3 angular_velocity;
  uint32_t on_ground; // 1 stands it on the terrain, whatever position.y is
  uint32_t drive;     // 1 drives it as soon as it exists
  const char *model;  // "car", the default, "hover", or one that the world defines
} JounceSpawn;

// These two need JOUNCE_EVENT_JOINED to have come.
JOUNCE_API int32_t jounce_spawn_vehicle(JounceClient *client, const JounceSpawn *spawn,
                                        uint32_t size, uint32_t *number);
JOUNCE_API int32_t jounce_remove_body(JounceClient *client, uint64_t body, uint32_t *number);

// Sends up to 8,192 bytes: a player's to game logic, and logic's to all players of the joined
// world. A player's outlast a lost connection, and arrive once and in order.
JOUNCE_API int32_t jounce_relay(JounceClient *client, const uint8_t *data, uint32_t size,
                                uint32_t *number);

// Sends an encoded jounce.v1.Request, whose id is replaced. The kinds that the library makes itself
// are refused.
JOUNCE_API int32_t jounce_request(JounceClient *client, const uint8_t *data, uint32_t size,
                                  uint32_t *number);

// ---- Driving

// Gives the bodies that the player owned at the last JOUNCE_EVENT_CONNECTED. Like every function
// that lists, it fills at most `capacity` items and returns how many there are.
JOUNCE_API uint32_t jounce_get_owned(JounceClient *client, uint64_t *bodies, uint32_t capacity);

// Names the vehicle of the joined world that inputs control. 0 is none.
JOUNCE_API int32_t jounce_drive(JounceClient *client, uint64_t body);

enum JounceButton {
  JOUNCE_TURBO = 1, // a hover car's boost
  JOUNCE_JUMP = 2,  // these two are presses: set them in one frame
  JOUNCE_SELF_RIGHT = 4,
};

typedef struct JounceControls {
  float throttle;   // -1 to 1
  float steer;      // -1 to 1, positive to the driver's right
  float brake;      // 0 to 1
  float handbrake;  // 0 to 1
  float strafe;     // of a hover car: -1 to 1, positive to the driver's right
  uint32_t buttons; // JounceButton
} JounceControls;

// Call it once a frame, after jounce_poll and before reading the bodies. Calls that outrun the
// ticks are merged, and keep each other's presses. After 250 ms with none the controls go neutral.
// While the server has not granted a vehicle, sound controls are accepted and dropped.
JOUNCE_API int32_t jounce_input(JounceClient *client, const JounceControls *controls,
                                uint32_t size);

// ---- Bodies

enum JounceMoment {
  // What to draw in this frame: the driven vehicle predicted, and all else interpolated.
  JOUNCE_DRAWN = 0,
  // Each body as the server last sent it.
  JOUNCE_LATEST = 1,
  // As JOUNCE_DRAWN, but with each correction of the prediction taken at once.
  JOUNCE_UNSMOOTHED = 2,
};

enum JounceBodyFlag { JOUNCE_ASLEEP = 1, JOUNCE_PREDICTED = 2 };

typedef struct JounceBody {
  uint64_t id;
  JounceVec3 position; // of the model's origin
  JounceQuat orientation;
  JounceVec3 velocity; // of the centre of mass
  JounceVec3 angular_velocity;
  double tick;        // that this state is of
  double steer_angle; // positive to the right
  double turbo;       // what the driven vehicle's tank has left, 0 to 1; 0 for other bodies
  uint32_t look;
  uint32_t teleports;   // counted modulo 256; when it changes, cut the camera
  uint32_t flags;       // JounceBodyFlag
  uint32_t wheel_count; // 0 if the server sends none, as for a far vehicle
} JounceBody;

// Lists the bodies in view, in no order. `size` is that of one.
JOUNCE_API uint32_t jounce_get_bodies(JounceClient *client, uint32_t moment, JounceBody *bodies,
                                      uint32_t capacity, uint32_t size);
JOUNCE_API int32_t jounce_get_body(JounceClient *client, uint32_t moment, uint64_t id,
                                   JounceBody *body, uint32_t size);

#define JOUNCE_MAX_WHEELS 8

typedef struct JounceWheel {
  JounceVec3 hub; // where it is now, in the model's axes
  double radius;
  double steer_angle; // positive to the right, which is a turn about -Y
  double spin;        // rad/s, positive rolling forward, which is a turn about +X
  double compression; // as a share of the suspension's travel
  double width;
} JounceWheel;

// Lists a vehicle's wheels, once its look has arrived. Those that the server does not send are
// half compressed, and roll with the vehicle.
JOUNCE_API uint32_t jounce_get_wheels(JounceClient *client, uint32_t moment, uint64_t body,
                                      JounceWheel *wheels, uint32_t capacity, uint32_t size);

// ---- What things look like. The library fetches it all, and events say when it has come.

enum JounceShape {
  JOUNCE_SHAPE_BOX = 1,
  JOUNCE_SHAPE_SPHERE = 2,
  JOUNCE_SHAPE_CAPSULE = 3,  // along Y
  JOUNCE_SHAPE_MESH = 4,     // also the surface of a convex hull or a compound
  JOUNCE_SHAPE_CYLINDER = 5, // along Y
};

enum JounceLookFlag { JOUNCE_STATIC = 1, JOUNCE_KINEMATIC = 2 };

// A prop's shape or a vehicle's hull. Points are in the model's axes.
typedef struct JounceLook {
  JounceVec3 size; // the full extent of any shape but a mesh
  JounceVec3 shape_origin;
  JounceVec3 center_of_mass;
  double scale;      // of a mesh, whose vertex v is at shape_origin + scale * (v + offset)
  const char *mesh;  // for jounce_get_mesh
  const char *model; // empty for a prop
  uint32_t shape;    // JounceShape; 0 for one that this release does not know
  uint32_t flags;    // JounceLookFlag
} JounceLook;

JOUNCE_API int32_t jounce_get_look(JounceClient *client, uint32_t number, JounceLook *look,
                                   uint32_t size);

typedef struct JounceMesh {
  JounceVec3 offset;         // to be added to each vertex
  const float *vertices;     // x, y, z for each
  const uint32_t *triangles; // three indices for each, wound as the mesh's author wound them
  uint32_t vertex_count;
  uint32_t triangle_count;
} JounceMesh;

JOUNCE_API int32_t jounce_get_mesh(JounceClient *client, const char *id, JounceMesh *mesh,
                                   uint32_t size);

// A sample stands at origin + (column * cell_size, its height, row * cell_size). A cell's two
// triangles meet along the diagonal from (row, column) to (row + 1, column + 1).
typedef struct JounceTerrain {
  JounceVec3 origin;
  double cell_size;
  uint32_t columns;
  uint32_t rows;
  const float *heights;     // row after row, with the world's edits
  const uint8_t *materials; // likewise; NULL if all are material 0
  const float *frictions;   // 256, by material
} JounceTerrain;

// JOUNCE_NOT_FOUND if the world has none.
JOUNCE_API int32_t jounce_get_terrain(JounceClient *client, JounceTerrain *terrain, uint32_t size);

enum JounceFieldKind {
  JOUNCE_FIELD_FLOOR = 1, // the plane y = 0
  JOUNCE_FIELD_PANEL = 2,
  JOUNCE_FIELD_SPHERE = 3,
  JOUNCE_FIELD_BOX = 4,
  JOUNCE_FIELD_CYLINDER = 5, // along Y
  JOUNCE_FIELD_TRACK = 6,    // of one or more tubes or ribbons
  JOUNCE_FIELD_TERRAIN = 7,
  JOUNCE_FIELD_FUNCTION = 8, // an operator's, which a client can neither draw nor predict
};

enum JounceFieldFlag { JOUNCE_SOLID = 1, JOUNCE_HOLLOW = 2 };

typedef struct JounceField {
  JounceVec3 position; // at the drawn tick
  JounceQuat orientation;
  JounceVec3 size;    // the full extent, in its own axes
  JounceVec3 spacing; // of its copies along those axes; 0 for none
  JounceVec3 count;   // of its copies; 0 for no end
  double range;
  uint32_t id;
  uint32_t kind;          // JounceFieldKind; 0 for one that this release does not know
  uint32_t flags;         // JounceFieldFlag
  uint32_t section_count; // of a track that has arrived
} JounceField;

JOUNCE_API uint32_t jounce_get_fields(JounceClient *client, JounceField *fields, uint32_t capacity,
                                      uint32_t size);

// A cut across a track, in its field's axes. Join each to the next of the same branch.
typedef struct JounceSection {
  JounceVec3 center;
  JounceVec3 forward;
  JounceVec3 up;
  double size; // a tube's radius, or half a ribbon's width
  uint32_t branch;
  uint32_t is_tube;
} JounceSection;

// Lists a track's sections, branch after branch.
JOUNCE_API uint32_t jounce_get_sections(JounceClient *client, uint32_t field,
                                        JounceSection *sections, uint32_t capacity, uint32_t size);

#ifdef __cplusplus
}
#endif

#endif
