from jounce.v1 import batch_pb2 as _batch_pb2
from jounce.v1 import body_pb2 as _body_pb2
from jounce.v1 import command_pb2 as _command_pb2
from jounce.v1 import error_pb2 as _error_pb2
from jounce.v1 import event_pb2 as _event_pb2
from jounce.v1 import field_pb2 as _field_pb2
from jounce.v1 import input_pb2 as _input_pb2
from jounce.v1 import joint_pb2 as _joint_pb2
from jounce.v1 import player_pb2 as _player_pb2
from jounce.v1 import prop_pb2 as _prop_pb2
from jounce.v1 import query_pb2 as _query_pb2
from jounce.v1 import ragdoll_pb2 as _ragdoll_pb2
from jounce.v1 import scene_pb2 as _scene_pb2
from jounce.v1 import shape_pb2 as _shape_pb2
from jounce.v1 import space_pb2 as _space_pb2
from jounce.v1 import stream_pb2 as _stream_pb2
from jounce.v1 import terrain_pb2 as _terrain_pb2
from jounce.v1 import world_pb2 as _world_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
ROLE_LOGIC: Role
ROLE_PLAYER: Role
ROLE_SPECTATOR: Role
ROLE_UNSPECIFIED: Role

class CancelJob(_message.Message):
    __slots__ = ["job"]
    JOB_FIELD_NUMBER: _ClassVar[int]
    job: int
    def __init__(self, job: _Optional[int] = ...) -> None: ...

class CheckpointInfo(_message.Message):
    __slots__ = ["bodies", "bytes", "file", "seconds", "worlds"]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    BYTES_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    WORLDS_FIELD_NUMBER: _ClassVar[int]
    bodies: int
    bytes: int
    file: str
    seconds: float
    worlds: int
    def __init__(self, file: _Optional[str] = ..., bytes: _Optional[int] = ..., seconds: _Optional[float] = ..., worlds: _Optional[int] = ..., bodies: _Optional[int] = ...) -> None: ...

class ConvexHullInfo(_message.Message):
    __slots__ = ["face_count", "vertices"]
    FACE_COUNT_FIELD_NUMBER: _ClassVar[int]
    VERTICES_FIELD_NUMBER: _ClassVar[int]
    face_count: int
    vertices: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, vertices: _Optional[_Iterable[float]] = ..., face_count: _Optional[int] = ...) -> None: ...

class Device(_message.Message):
    __slots__ = ["driver", "gpu", "name"]
    DRIVER_FIELD_NUMBER: _ClassVar[int]
    GPU_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    driver: str
    gpu: bool
    name: str
    def __init__(self, name: _Optional[str] = ..., driver: _Optional[str] = ..., gpu: bool = ...) -> None: ...

class Done(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class GetStatus(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Hello(_message.Message):
    __slots__ = ["protocol_version", "relayed", "resume_ticket", "token", "wants_lane"]
    PROTOCOL_VERSION_FIELD_NUMBER: _ClassVar[int]
    RELAYED_FIELD_NUMBER: _ClassVar[int]
    RESUME_TICKET_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    WANTS_LANE_FIELD_NUMBER: _ClassVar[int]
    protocol_version: int
    relayed: int
    resume_ticket: str
    token: str
    wants_lane: bool
    def __init__(self, protocol_version: _Optional[int] = ..., token: _Optional[str] = ..., resume_ticket: _Optional[str] = ..., wants_lane: bool = ..., relayed: _Optional[int] = ...) -> None: ...

class JobStarted(_message.Message):
    __slots__ = ["job"]
    JOB_FIELD_NUMBER: _ClassVar[int]
    job: int
    def __init__(self, job: _Optional[int] = ...) -> None: ...

class JobUpdate(_message.Message):
    __slots__ = ["error", "job", "percent", "shape"]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    JOB_FIELD_NUMBER: _ClassVar[int]
    PERCENT_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    error: _error_pb2.Error
    job: int
    percent: int
    shape: ShapeInfo
    def __init__(self, job: _Optional[int] = ..., percent: _Optional[int] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., shape: _Optional[_Union[ShapeInfo, _Mapping]] = ...) -> None: ...

class Lane(_message.Message):
    __slots__ = ["client_key", "id", "server_key"]
    CLIENT_KEY_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    SERVER_KEY_FIELD_NUMBER: _ClassVar[int]
    client_key: bytes
    id: int
    server_key: bytes
    def __init__(self, id: _Optional[int] = ..., client_key: _Optional[bytes] = ..., server_key: _Optional[bytes] = ...) -> None: ...

class Leave(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Limits(_message.Message):
    __slots__ = ["max_angular_speed", "max_bodies", "max_connections", "max_coordinate", "max_frame_bytes", "max_mesh_triangles", "max_name_bytes", "max_query_points", "max_speed", "max_state_bodies", "max_step_ticks", "max_terrain_side", "max_upload_bytes", "max_worlds", "shape_bytes", "terrain_bytes"]
    MAX_ANGULAR_SPEED_FIELD_NUMBER: _ClassVar[int]
    MAX_BODIES_FIELD_NUMBER: _ClassVar[int]
    MAX_CONNECTIONS_FIELD_NUMBER: _ClassVar[int]
    MAX_COORDINATE_FIELD_NUMBER: _ClassVar[int]
    MAX_FRAME_BYTES_FIELD_NUMBER: _ClassVar[int]
    MAX_MESH_TRIANGLES_FIELD_NUMBER: _ClassVar[int]
    MAX_NAME_BYTES_FIELD_NUMBER: _ClassVar[int]
    MAX_QUERY_POINTS_FIELD_NUMBER: _ClassVar[int]
    MAX_SPEED_FIELD_NUMBER: _ClassVar[int]
    MAX_STATE_BODIES_FIELD_NUMBER: _ClassVar[int]
    MAX_STEP_TICKS_FIELD_NUMBER: _ClassVar[int]
    MAX_TERRAIN_SIDE_FIELD_NUMBER: _ClassVar[int]
    MAX_UPLOAD_BYTES_FIELD_NUMBER: _ClassVar[int]
    MAX_WORLDS_FIELD_NUMBER: _ClassVar[int]
    SHAPE_BYTES_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_BYTES_FIELD_NUMBER: _ClassVar[int]
    max_angular_speed: float
    max_bodies: int
    max_connections: int
    max_coordinate: float
    max_frame_bytes: int
    max_mesh_triangles: int
    max_name_bytes: int
    max_query_points: int
    max_speed: float
    max_state_bodies: int
    max_step_ticks: int
    max_terrain_side: int
    max_upload_bytes: int
    max_worlds: int
    shape_bytes: int
    terrain_bytes: int
    def __init__(self, max_frame_bytes: _Optional[int] = ..., max_bodies: _Optional[int] = ..., max_worlds: _Optional[int] = ..., max_connections: _Optional[int] = ..., max_terrain_side: _Optional[int] = ..., terrain_bytes: _Optional[int] = ..., max_upload_bytes: _Optional[int] = ..., max_name_bytes: _Optional[int] = ..., max_step_ticks: _Optional[int] = ..., max_state_bodies: _Optional[int] = ..., max_coordinate: _Optional[float] = ..., max_speed: _Optional[float] = ..., max_angular_speed: _Optional[float] = ..., max_mesh_triangles: _Optional[int] = ..., shape_bytes: _Optional[int] = ..., max_query_points: _Optional[int] = ...) -> None: ...

class ListPlayers(_message.Message):
    __slots__ = ["world"]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    world: int
    def __init__(self, world: _Optional[int] = ...) -> None: ...

class PassTime(_message.Message):
    __slots__ = ["ms", "name"]
    MS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ms: float
    name: str
    def __init__(self, name: _Optional[str] = ..., ms: _Optional[float] = ...) -> None: ...

class Player(_message.Message):
    __slots__ = ["bodies", "connected", "name", "team"]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    CONNECTED_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    bodies: _containers.RepeatedScalarFieldContainer[int]
    connected: bool
    name: str
    team: str
    def __init__(self, name: _Optional[str] = ..., connected: bool = ..., bodies: _Optional[_Iterable[int]] = ..., team: _Optional[str] = ...) -> None: ...

class Players(_message.Message):
    __slots__ = ["players"]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    players: _containers.RepeatedCompositeFieldContainer[Player]
    def __init__(self, players: _Optional[_Iterable[_Union[Player, _Mapping]]] = ...) -> None: ...

class ReleaseShape(_message.Message):
    __slots__ = ["shape"]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    shape: str
    def __init__(self, shape: _Optional[str] = ...) -> None: ...

class ReleaseTerrain(_message.Message):
    __slots__ = ["terrain"]
    TERRAIN_FIELD_NUMBER: _ClassVar[int]
    terrain: str
    def __init__(self, terrain: _Optional[str] = ...) -> None: ...

class Request(_message.Message):
    __slots__ = ["add_field", "add_impulse", "add_joint", "add_trigger", "batch", "cancel_job", "cast", "configure_body", "configure_player", "create_compound", "create_convex_hull", "create_level", "create_terrain", "create_world", "define_vehicle", "describe_shape", "destroy_world", "drive", "drive_ragdoll", "edit_terrain", "explode", "fetch_asset", "fetch_tiles", "find_ground", "find_world", "follow_events", "get_joints", "get_looks", "get_scene", "get_states", "get_status", "hash_world", "hello", "hide_bodies", "id", "input", "kick", "leave", "list_players", "list_worlds", "move_field", "overlap", "query_fields", "relay", "release_shape", "release_terrain", "remove_body", "remove_field", "remove_joint", "remove_trigger", "reset_world", "retune", "set_controls", "set_force", "set_many_controls", "set_motor", "set_owner", "set_paused", "set_recording", "set_velocity", "set_viewers", "spawn_many", "spawn_prop", "spawn_ragdoll", "spawn_vehicle", "step", "subscribe", "take_checkpoint", "teleport", "unfollow_events", "unsubscribe", "upload", "voxelize"]
    ADD_FIELD_FIELD_NUMBER: _ClassVar[int]
    ADD_IMPULSE_FIELD_NUMBER: _ClassVar[int]
    ADD_JOINT_FIELD_NUMBER: _ClassVar[int]
    ADD_TRIGGER_FIELD_NUMBER: _ClassVar[int]
    BATCH_FIELD_NUMBER: _ClassVar[int]
    CANCEL_JOB_FIELD_NUMBER: _ClassVar[int]
    CAST_FIELD_NUMBER: _ClassVar[int]
    CONFIGURE_BODY_FIELD_NUMBER: _ClassVar[int]
    CONFIGURE_PLAYER_FIELD_NUMBER: _ClassVar[int]
    CREATE_COMPOUND_FIELD_NUMBER: _ClassVar[int]
    CREATE_CONVEX_HULL_FIELD_NUMBER: _ClassVar[int]
    CREATE_LEVEL_FIELD_NUMBER: _ClassVar[int]
    CREATE_TERRAIN_FIELD_NUMBER: _ClassVar[int]
    CREATE_WORLD_FIELD_NUMBER: _ClassVar[int]
    DEFINE_VEHICLE_FIELD_NUMBER: _ClassVar[int]
    DESCRIBE_SHAPE_FIELD_NUMBER: _ClassVar[int]
    DESTROY_WORLD_FIELD_NUMBER: _ClassVar[int]
    DRIVE_FIELD_NUMBER: _ClassVar[int]
    DRIVE_RAGDOLL_FIELD_NUMBER: _ClassVar[int]
    EDIT_TERRAIN_FIELD_NUMBER: _ClassVar[int]
    EXPLODE_FIELD_NUMBER: _ClassVar[int]
    FETCH_ASSET_FIELD_NUMBER: _ClassVar[int]
    FETCH_TILES_FIELD_NUMBER: _ClassVar[int]
    FIND_GROUND_FIELD_NUMBER: _ClassVar[int]
    FIND_WORLD_FIELD_NUMBER: _ClassVar[int]
    FOLLOW_EVENTS_FIELD_NUMBER: _ClassVar[int]
    GET_JOINTS_FIELD_NUMBER: _ClassVar[int]
    GET_LOOKS_FIELD_NUMBER: _ClassVar[int]
    GET_SCENE_FIELD_NUMBER: _ClassVar[int]
    GET_STATES_FIELD_NUMBER: _ClassVar[int]
    GET_STATUS_FIELD_NUMBER: _ClassVar[int]
    HASH_WORLD_FIELD_NUMBER: _ClassVar[int]
    HELLO_FIELD_NUMBER: _ClassVar[int]
    HIDE_BODIES_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    INPUT_FIELD_NUMBER: _ClassVar[int]
    KICK_FIELD_NUMBER: _ClassVar[int]
    LEAVE_FIELD_NUMBER: _ClassVar[int]
    LIST_PLAYERS_FIELD_NUMBER: _ClassVar[int]
    LIST_WORLDS_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_FIELD_NUMBER: _ClassVar[int]
    OVERLAP_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELDS_FIELD_NUMBER: _ClassVar[int]
    RELAY_FIELD_NUMBER: _ClassVar[int]
    RELEASE_SHAPE_FIELD_NUMBER: _ClassVar[int]
    RELEASE_TERRAIN_FIELD_NUMBER: _ClassVar[int]
    REMOVE_BODY_FIELD_NUMBER: _ClassVar[int]
    REMOVE_FIELD_FIELD_NUMBER: _ClassVar[int]
    REMOVE_JOINT_FIELD_NUMBER: _ClassVar[int]
    REMOVE_TRIGGER_FIELD_NUMBER: _ClassVar[int]
    RESET_WORLD_FIELD_NUMBER: _ClassVar[int]
    RETUNE_FIELD_NUMBER: _ClassVar[int]
    SET_CONTROLS_FIELD_NUMBER: _ClassVar[int]
    SET_FORCE_FIELD_NUMBER: _ClassVar[int]
    SET_MANY_CONTROLS_FIELD_NUMBER: _ClassVar[int]
    SET_MOTOR_FIELD_NUMBER: _ClassVar[int]
    SET_OWNER_FIELD_NUMBER: _ClassVar[int]
    SET_PAUSED_FIELD_NUMBER: _ClassVar[int]
    SET_RECORDING_FIELD_NUMBER: _ClassVar[int]
    SET_VELOCITY_FIELD_NUMBER: _ClassVar[int]
    SET_VIEWERS_FIELD_NUMBER: _ClassVar[int]
    SPAWN_MANY_FIELD_NUMBER: _ClassVar[int]
    SPAWN_PROP_FIELD_NUMBER: _ClassVar[int]
    SPAWN_RAGDOLL_FIELD_NUMBER: _ClassVar[int]
    SPAWN_VEHICLE_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    SUBSCRIBE_FIELD_NUMBER: _ClassVar[int]
    TAKE_CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    TELEPORT_FIELD_NUMBER: _ClassVar[int]
    UNFOLLOW_EVENTS_FIELD_NUMBER: _ClassVar[int]
    UNSUBSCRIBE_FIELD_NUMBER: _ClassVar[int]
    UPLOAD_FIELD_NUMBER: _ClassVar[int]
    VOXELIZE_FIELD_NUMBER: _ClassVar[int]
    add_field: _field_pb2.AddField
    add_impulse: _command_pb2.AddImpulse
    add_joint: _joint_pb2.AddJoint
    add_trigger: _command_pb2.AddTrigger
    batch: _batch_pb2.Batch
    cancel_job: CancelJob
    cast: _query_pb2.Cast
    configure_body: _command_pb2.ConfigureBody
    configure_player: _player_pb2.ConfigurePlayer
    create_compound: _shape_pb2.CreateCompound
    create_convex_hull: _shape_pb2.CreateConvexHull
    create_level: _shape_pb2.CreateLevel
    create_terrain: _terrain_pb2.CreateTerrain
    create_world: _world_pb2.CreateWorld
    define_vehicle: _body_pb2.DefineVehicle
    describe_shape: _shape_pb2.DescribeShape
    destroy_world: _world_pb2.DestroyWorld
    drive: _input_pb2.Drive
    drive_ragdoll: _ragdoll_pb2.DriveRagdoll
    edit_terrain: _terrain_pb2.EditTerrain
    explode: _command_pb2.Explode
    fetch_asset: _scene_pb2.FetchAsset
    fetch_tiles: _scene_pb2.FetchTiles
    find_ground: _query_pb2.FindGround
    find_world: _world_pb2.FindWorld
    follow_events: _event_pb2.FollowEvents
    get_joints: _joint_pb2.GetJoints
    get_looks: _scene_pb2.GetLooks
    get_scene: _scene_pb2.GetScene
    get_states: _body_pb2.GetStates
    get_status: GetStatus
    hash_world: _world_pb2.HashWorld
    hello: Hello
    hide_bodies: _player_pb2.HideBodies
    id: int
    input: _input_pb2.Input
    kick: _event_pb2.Kick
    leave: Leave
    list_players: ListPlayers
    list_worlds: _world_pb2.ListWorlds
    move_field: _field_pb2.MoveField
    overlap: _query_pb2.Overlap
    query_fields: _field_pb2.QueryFields
    relay: _event_pb2.Relay
    release_shape: ReleaseShape
    release_terrain: ReleaseTerrain
    remove_body: _body_pb2.RemoveBody
    remove_field: _field_pb2.RemoveField
    remove_joint: _joint_pb2.RemoveJoint
    remove_trigger: _command_pb2.RemoveTrigger
    reset_world: _world_pb2.ResetWorld
    retune: _command_pb2.Retune
    set_controls: _body_pb2.SetControls
    set_force: _command_pb2.SetForce
    set_many_controls: _command_pb2.SetManyControls
    set_motor: _joint_pb2.SetMotor
    set_owner: _body_pb2.SetOwner
    set_paused: _world_pb2.SetPaused
    set_recording: _world_pb2.SetRecording
    set_velocity: _command_pb2.SetVelocity
    set_viewers: _field_pb2.SetViewers
    spawn_many: _body_pb2.SpawnMany
    spawn_prop: _prop_pb2.SpawnProp
    spawn_ragdoll: _ragdoll_pb2.SpawnRagdoll
    spawn_vehicle: _body_pb2.SpawnVehicle
    step: _world_pb2.Step
    subscribe: _stream_pb2.Subscribe
    take_checkpoint: TakeCheckpoint
    teleport: _body_pb2.Teleport
    unfollow_events: _event_pb2.UnfollowEvents
    unsubscribe: _stream_pb2.Unsubscribe
    upload: Upload
    voxelize: _shape_pb2.Voxelize
    def __init__(self, id: _Optional[int] = ..., hello: _Optional[_Union[Hello, _Mapping]] = ..., set_controls: _Optional[_Union[_body_pb2.SetControls, _Mapping]] = ..., input: _Optional[_Union[_input_pb2.Input, _Mapping]] = ..., get_status: _Optional[_Union[GetStatus, _Mapping]] = ..., create_world: _Optional[_Union[_world_pb2.CreateWorld, _Mapping]] = ..., find_world: _Optional[_Union[_world_pb2.FindWorld, _Mapping]] = ..., list_worlds: _Optional[_Union[_world_pb2.ListWorlds, _Mapping]] = ..., destroy_world: _Optional[_Union[_world_pb2.DestroyWorld, _Mapping]] = ..., set_paused: _Optional[_Union[_world_pb2.SetPaused, _Mapping]] = ..., step: _Optional[_Union[_world_pb2.Step, _Mapping]] = ..., hash_world: _Optional[_Union[_world_pb2.HashWorld, _Mapping]] = ..., upload: _Optional[_Union[Upload, _Mapping]] = ..., create_terrain: _Optional[_Union[_terrain_pb2.CreateTerrain, _Mapping]] = ..., release_terrain: _Optional[_Union[ReleaseTerrain, _Mapping]] = ..., define_vehicle: _Optional[_Union[_body_pb2.DefineVehicle, _Mapping]] = ..., spawn_vehicle: _Optional[_Union[_body_pb2.SpawnVehicle, _Mapping]] = ..., remove_body: _Optional[_Union[_body_pb2.RemoveBody, _Mapping]] = ..., get_states: _Optional[_Union[_body_pb2.GetStates, _Mapping]] = ..., subscribe: _Optional[_Union[_stream_pb2.Subscribe, _Mapping]] = ..., unsubscribe: _Optional[_Union[_stream_pb2.Unsubscribe, _Mapping]] = ..., voxelize: _Optional[_Union[_shape_pb2.Voxelize, _Mapping]] = ..., cancel_job: _Optional[_Union[CancelJob, _Mapping]] = ..., release_shape: _Optional[_Union[ReleaseShape, _Mapping]] = ..., describe_shape: _Optional[_Union[_shape_pb2.DescribeShape, _Mapping]] = ..., spawn_prop: _Optional[_Union[_prop_pb2.SpawnProp, _Mapping]] = ..., add_field: _Optional[_Union[_field_pb2.AddField, _Mapping]] = ..., move_field: _Optional[_Union[_field_pb2.MoveField, _Mapping]] = ..., remove_field: _Optional[_Union[_field_pb2.RemoveField, _Mapping]] = ..., query_fields: _Optional[_Union[_field_pb2.QueryFields, _Mapping]] = ..., set_viewers: _Optional[_Union[_field_pb2.SetViewers, _Mapping]] = ..., drive: _Optional[_Union[_input_pb2.Drive, _Mapping]] = ..., leave: _Optional[_Union[Leave, _Mapping]] = ..., list_players: _Optional[_Union[ListPlayers, _Mapping]] = ..., set_owner: _Optional[_Union[_body_pb2.SetOwner, _Mapping]] = ..., teleport: _Optional[_Union[_body_pb2.Teleport, _Mapping]] = ..., get_looks: _Optional[_Union[_scene_pb2.GetLooks, _Mapping]] = ..., get_scene: _Optional[_Union[_scene_pb2.GetScene, _Mapping]] = ..., fetch_asset: _Optional[_Union[_scene_pb2.FetchAsset, _Mapping]] = ..., reset_world: _Optional[_Union[_world_pb2.ResetWorld, _Mapping]] = ..., create_level: _Optional[_Union[_shape_pb2.CreateLevel, _Mapping]] = ..., create_convex_hull: _Optional[_Union[_shape_pb2.CreateConvexHull, _Mapping]] = ..., create_compound: _Optional[_Union[_shape_pb2.CreateCompound, _Mapping]] = ..., edit_terrain: _Optional[_Union[_terrain_pb2.EditTerrain, _Mapping]] = ..., set_velocity: _Optional[_Union[_command_pb2.SetVelocity, _Mapping]] = ..., add_impulse: _Optional[_Union[_command_pb2.AddImpulse, _Mapping]] = ..., set_force: _Optional[_Union[_command_pb2.SetForce, _Mapping]] = ..., explode: _Optional[_Union[_command_pb2.Explode, _Mapping]] = ..., configure_body: _Optional[_Union[_command_pb2.ConfigureBody, _Mapping]] = ..., retune: _Optional[_Union[_command_pb2.Retune, _Mapping]] = ..., spawn_many: _Optional[_Union[_body_pb2.SpawnMany, _Mapping]] = ..., set_many_controls: _Optional[_Union[_command_pb2.SetManyControls, _Mapping]] = ..., batch: _Optional[_Union[_batch_pb2.Batch, _Mapping]] = ..., add_joint: _Optional[_Union[_joint_pb2.AddJoint, _Mapping]] = ..., set_motor: _Optional[_Union[_joint_pb2.SetMotor, _Mapping]] = ..., remove_joint: _Optional[_Union[_joint_pb2.RemoveJoint, _Mapping]] = ..., get_joints: _Optional[_Union[_joint_pb2.GetJoints, _Mapping]] = ..., add_trigger: _Optional[_Union[_command_pb2.AddTrigger, _Mapping]] = ..., remove_trigger: _Optional[_Union[_command_pb2.RemoveTrigger, _Mapping]] = ..., follow_events: _Optional[_Union[_event_pb2.FollowEvents, _Mapping]] = ..., unfollow_events: _Optional[_Union[_event_pb2.UnfollowEvents, _Mapping]] = ..., relay: _Optional[_Union[_event_pb2.Relay, _Mapping]] = ..., kick: _Optional[_Union[_event_pb2.Kick, _Mapping]] = ..., cast: _Optional[_Union[_query_pb2.Cast, _Mapping]] = ..., find_ground: _Optional[_Union[_query_pb2.FindGround, _Mapping]] = ..., overlap: _Optional[_Union[_query_pb2.Overlap, _Mapping]] = ..., fetch_tiles: _Optional[_Union[_scene_pb2.FetchTiles, _Mapping]] = ..., take_checkpoint: _Optional[_Union[TakeCheckpoint, _Mapping]] = ..., set_recording: _Optional[_Union[_world_pb2.SetRecording, _Mapping]] = ..., configure_player: _Optional[_Union[_player_pb2.ConfigurePlayer, _Mapping]] = ..., hide_bodies: _Optional[_Union[_player_pb2.HideBodies, _Mapping]] = ..., spawn_ragdoll: _Optional[_Union[_ragdoll_pb2.SpawnRagdoll, _Mapping]] = ..., drive_ragdoll: _Optional[_Union[_ragdoll_pb2.DriveRagdoll, _Mapping]] = ...) -> None: ...

class ServerMessage(_message.Message):
    __slots__ = ["added", "asset", "asset_chunk", "batch", "challenge", "checkpoint", "done", "error", "event", "events", "field_added", "field_samples", "following", "goodbye", "ground", "hash", "hits", "job_started", "job_update", "joints", "looks", "overlaps", "players", "pong", "relayed", "request_id", "scene", "shape", "snapshot", "spawned", "spawned_many", "spawned_ragdoll", "states", "status", "subscribed", "terrain", "tile_assets", "welcome", "world", "worlds"]
    ADDED_FIELD_NUMBER: _ClassVar[int]
    ASSET_CHUNK_FIELD_NUMBER: _ClassVar[int]
    ASSET_FIELD_NUMBER: _ClassVar[int]
    BATCH_FIELD_NUMBER: _ClassVar[int]
    CHALLENGE_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    EVENT_FIELD_NUMBER: _ClassVar[int]
    FIELD_ADDED_FIELD_NUMBER: _ClassVar[int]
    FIELD_SAMPLES_FIELD_NUMBER: _ClassVar[int]
    FOLLOWING_FIELD_NUMBER: _ClassVar[int]
    GOODBYE_FIELD_NUMBER: _ClassVar[int]
    GROUND_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    HITS_FIELD_NUMBER: _ClassVar[int]
    JOB_STARTED_FIELD_NUMBER: _ClassVar[int]
    JOB_UPDATE_FIELD_NUMBER: _ClassVar[int]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    LOOKS_FIELD_NUMBER: _ClassVar[int]
    OVERLAPS_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    PONG_FIELD_NUMBER: _ClassVar[int]
    RELAYED_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    SCENE_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    SPAWNED_FIELD_NUMBER: _ClassVar[int]
    SPAWNED_MANY_FIELD_NUMBER: _ClassVar[int]
    SPAWNED_RAGDOLL_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    SUBSCRIBED_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_FIELD_NUMBER: _ClassVar[int]
    TILE_ASSETS_FIELD_NUMBER: _ClassVar[int]
    WELCOME_FIELD_NUMBER: _ClassVar[int]
    WORLDS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    added: _command_pb2.Added
    asset: _scene_pb2.AssetInfo
    asset_chunk: _scene_pb2.AssetChunk
    batch: _batch_pb2.BatchResult
    challenge: _input_pb2.Challenge
    checkpoint: CheckpointInfo
    done: Done
    error: _error_pb2.Error
    event: _event_pb2.Event
    events: _event_pb2.Events
    field_added: _field_pb2.FieldAdded
    field_samples: _field_pb2.FieldSamples
    following: _event_pb2.Following
    goodbye: _error_pb2.Error
    ground: _query_pb2.Ground
    hash: _world_pb2.WorldHash
    hits: _query_pb2.Hits
    job_started: JobStarted
    job_update: JobUpdate
    joints: _joint_pb2.JointStates
    looks: _scene_pb2.Looks
    overlaps: _query_pb2.Overlaps
    players: Players
    pong: _input_pb2.Pong
    relayed: _event_pb2.Relayed
    request_id: int
    scene: _scene_pb2.Scene
    shape: ShapeInfo
    snapshot: _stream_pb2.Snapshot
    spawned: _body_pb2.Spawned
    spawned_many: _body_pb2.SpawnedMany
    spawned_ragdoll: _ragdoll_pb2.SpawnedRagdoll
    states: _body_pb2.States
    status: ServerStatus
    subscribed: _stream_pb2.Subscribed
    terrain: _world_pb2.TerrainInfo
    tile_assets: _scene_pb2.TileAssets
    welcome: Welcome
    world: _world_pb2.WorldInfo
    worlds: _world_pb2.WorldList
    def __init__(self, request_id: _Optional[int] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., done: _Optional[_Union[Done, _Mapping]] = ..., snapshot: _Optional[_Union[_stream_pb2.Snapshot, _Mapping]] = ..., event: _Optional[_Union[_event_pb2.Event, _Mapping]] = ..., goodbye: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., job_update: _Optional[_Union[JobUpdate, _Mapping]] = ..., pong: _Optional[_Union[_input_pb2.Pong, _Mapping]] = ..., challenge: _Optional[_Union[_input_pb2.Challenge, _Mapping]] = ..., asset_chunk: _Optional[_Union[_scene_pb2.AssetChunk, _Mapping]] = ..., events: _Optional[_Union[_event_pb2.Events, _Mapping]] = ..., relayed: _Optional[_Union[_event_pb2.Relayed, _Mapping]] = ..., welcome: _Optional[_Union[Welcome, _Mapping]] = ..., status: _Optional[_Union[ServerStatus, _Mapping]] = ..., world: _Optional[_Union[_world_pb2.WorldInfo, _Mapping]] = ..., worlds: _Optional[_Union[_world_pb2.WorldList, _Mapping]] = ..., hash: _Optional[_Union[_world_pb2.WorldHash, _Mapping]] = ..., terrain: _Optional[_Union[_world_pb2.TerrainInfo, _Mapping]] = ..., spawned: _Optional[_Union[_body_pb2.Spawned, _Mapping]] = ..., states: _Optional[_Union[_body_pb2.States, _Mapping]] = ..., job_started: _Optional[_Union[JobStarted, _Mapping]] = ..., shape: _Optional[_Union[ShapeInfo, _Mapping]] = ..., field_added: _Optional[_Union[_field_pb2.FieldAdded, _Mapping]] = ..., field_samples: _Optional[_Union[_field_pb2.FieldSamples, _Mapping]] = ..., subscribed: _Optional[_Union[_stream_pb2.Subscribed, _Mapping]] = ..., players: _Optional[_Union[Players, _Mapping]] = ..., looks: _Optional[_Union[_scene_pb2.Looks, _Mapping]] = ..., scene: _Optional[_Union[_scene_pb2.Scene, _Mapping]] = ..., asset: _Optional[_Union[_scene_pb2.AssetInfo, _Mapping]] = ..., added: _Optional[_Union[_command_pb2.Added, _Mapping]] = ..., spawned_many: _Optional[_Union[_body_pb2.SpawnedMany, _Mapping]] = ..., batch: _Optional[_Union[_batch_pb2.BatchResult, _Mapping]] = ..., joints: _Optional[_Union[_joint_pb2.JointStates, _Mapping]] = ..., following: _Optional[_Union[_event_pb2.Following, _Mapping]] = ..., hits: _Optional[_Union[_query_pb2.Hits, _Mapping]] = ..., ground: _Optional[_Union[_query_pb2.Ground, _Mapping]] = ..., overlaps: _Optional[_Union[_query_pb2.Overlaps, _Mapping]] = ..., tile_assets: _Optional[_Union[_scene_pb2.TileAssets, _Mapping]] = ..., checkpoint: _Optional[_Union[CheckpointInfo, _Mapping]] = ..., spawned_ragdoll: _Optional[_Union[_ragdoll_pb2.SpawnedRagdoll, _Mapping]] = ...) -> None: ...

class ServerStatus(_message.Message):
    __slots__ = ["bodies", "connections", "device_bytes", "dropped_pairs", "late_ticks", "passes", "refused_datagrams", "resident_bytes", "shape_bytes_used", "shapes", "terrain_bytes_used", "tick_max_ms", "tick_median_ms", "tick_p99_ms", "ticks", "upload_bytes", "uptime_seconds", "worlds"]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    CONNECTIONS_FIELD_NUMBER: _ClassVar[int]
    DEVICE_BYTES_FIELD_NUMBER: _ClassVar[int]
    DROPPED_PAIRS_FIELD_NUMBER: _ClassVar[int]
    LATE_TICKS_FIELD_NUMBER: _ClassVar[int]
    PASSES_FIELD_NUMBER: _ClassVar[int]
    REFUSED_DATAGRAMS_FIELD_NUMBER: _ClassVar[int]
    RESIDENT_BYTES_FIELD_NUMBER: _ClassVar[int]
    SHAPES_FIELD_NUMBER: _ClassVar[int]
    SHAPE_BYTES_USED_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_BYTES_USED_FIELD_NUMBER: _ClassVar[int]
    TICKS_FIELD_NUMBER: _ClassVar[int]
    TICK_MAX_MS_FIELD_NUMBER: _ClassVar[int]
    TICK_MEDIAN_MS_FIELD_NUMBER: _ClassVar[int]
    TICK_P99_MS_FIELD_NUMBER: _ClassVar[int]
    UPLOAD_BYTES_FIELD_NUMBER: _ClassVar[int]
    UPTIME_SECONDS_FIELD_NUMBER: _ClassVar[int]
    WORLDS_FIELD_NUMBER: _ClassVar[int]
    bodies: int
    connections: int
    device_bytes: int
    dropped_pairs: int
    late_ticks: int
    passes: _containers.RepeatedCompositeFieldContainer[PassTime]
    refused_datagrams: int
    resident_bytes: int
    shape_bytes_used: int
    shapes: int
    terrain_bytes_used: int
    tick_max_ms: float
    tick_median_ms: float
    tick_p99_ms: float
    ticks: int
    upload_bytes: int
    uptime_seconds: float
    worlds: int
    def __init__(self, uptime_seconds: _Optional[float] = ..., connections: _Optional[int] = ..., worlds: _Optional[int] = ..., bodies: _Optional[int] = ..., ticks: _Optional[int] = ..., late_ticks: _Optional[int] = ..., tick_median_ms: _Optional[float] = ..., tick_p99_ms: _Optional[float] = ..., tick_max_ms: _Optional[float] = ..., passes: _Optional[_Iterable[_Union[PassTime, _Mapping]]] = ..., device_bytes: _Optional[int] = ..., terrain_bytes_used: _Optional[int] = ..., shapes: _Optional[int] = ..., upload_bytes: _Optional[int] = ..., shape_bytes_used: _Optional[int] = ..., dropped_pairs: _Optional[int] = ..., resident_bytes: _Optional[int] = ..., refused_datagrams: _Optional[int] = ...) -> None: ...

class ShapeInfo(_message.Message):
    __slots__ = ["bounds", "center_of_mass", "child_count", "convex_hull", "hull_error", "id", "inertia", "level", "mass", "volume", "voxels"]
    BOUNDS_FIELD_NUMBER: _ClassVar[int]
    CENTER_OF_MASS_FIELD_NUMBER: _ClassVar[int]
    CHILD_COUNT_FIELD_NUMBER: _ClassVar[int]
    CONVEX_HULL_FIELD_NUMBER: _ClassVar[int]
    HULL_ERROR_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    INERTIA_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    MASS_FIELD_NUMBER: _ClassVar[int]
    VOLUME_FIELD_NUMBER: _ClassVar[int]
    VOXELS_FIELD_NUMBER: _ClassVar[int]
    bounds: _space_pb2.Bounds
    center_of_mass: _space_pb2.Vec3
    child_count: int
    convex_hull: ConvexHullInfo
    hull_error: float
    id: str
    inertia: _containers.RepeatedScalarFieldContainer[float]
    level: bool
    mass: float
    volume: float
    voxels: Voxels
    def __init__(self, id: _Optional[str] = ..., volume: _Optional[float] = ..., center_of_mass: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., inertia: _Optional[_Iterable[float]] = ..., bounds: _Optional[_Union[_space_pb2.Bounds, _Mapping]] = ..., voxels: _Optional[_Union[Voxels, _Mapping]] = ..., level: bool = ..., convex_hull: _Optional[_Union[ConvexHullInfo, _Mapping]] = ..., child_count: _Optional[int] = ..., mass: _Optional[float] = ..., hull_error: _Optional[float] = ...) -> None: ...

class TakeCheckpoint(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Units(_message.Message):
    __slots__ = ["angle", "forward", "length", "mass", "right_handed", "time", "up"]
    ANGLE_FIELD_NUMBER: _ClassVar[int]
    FORWARD_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    MASS_FIELD_NUMBER: _ClassVar[int]
    RIGHT_HANDED_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    UP_FIELD_NUMBER: _ClassVar[int]
    angle: str
    forward: _space_pb2.Vec3
    length: str
    mass: str
    right_handed: bool
    time: str
    up: _space_pb2.Vec3
    def __init__(self, length: _Optional[str] = ..., mass: _Optional[str] = ..., time: _Optional[str] = ..., angle: _Optional[str] = ..., up: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., forward: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., right_handed: bool = ...) -> None: ...

class Upload(_message.Message):
    __slots__ = ["data", "offset", "upload"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    UPLOAD_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    offset: int
    upload: int
    def __init__(self, upload: _Optional[int] = ..., offset: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class Voxels(_message.Message):
    __slots__ = ["closed", "particles", "shell", "voxel_size"]
    CLOSED_FIELD_NUMBER: _ClassVar[int]
    PARTICLES_FIELD_NUMBER: _ClassVar[int]
    SHELL_FIELD_NUMBER: _ClassVar[int]
    VOXEL_SIZE_FIELD_NUMBER: _ClassVar[int]
    closed: bool
    particles: bytes
    shell: bool
    voxel_size: float
    def __init__(self, voxel_size: _Optional[float] = ..., closed: bool = ..., shell: bool = ..., particles: _Optional[bytes] = ...) -> None: ...

class Welcome(_message.Message):
    __slots__ = ["bodies", "device", "grace_seconds", "lane", "limits", "player", "protocol_version", "relays_taken", "resume_ticket", "resumed", "role", "server_version", "substeps", "tick_rate", "units", "world"]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    DEVICE_FIELD_NUMBER: _ClassVar[int]
    GRACE_SECONDS_FIELD_NUMBER: _ClassVar[int]
    LANE_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    PROTOCOL_VERSION_FIELD_NUMBER: _ClassVar[int]
    RELAYS_TAKEN_FIELD_NUMBER: _ClassVar[int]
    RESUMED_FIELD_NUMBER: _ClassVar[int]
    RESUME_TICKET_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    SERVER_VERSION_FIELD_NUMBER: _ClassVar[int]
    SUBSTEPS_FIELD_NUMBER: _ClassVar[int]
    TICK_RATE_FIELD_NUMBER: _ClassVar[int]
    UNITS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    bodies: _containers.RepeatedScalarFieldContainer[int]
    device: Device
    grace_seconds: int
    lane: Lane
    limits: Limits
    player: str
    protocol_version: int
    relays_taken: int
    resume_ticket: str
    resumed: bool
    role: Role
    server_version: str
    substeps: int
    tick_rate: int
    units: Units
    world: _world_pb2.WorldInfo
    def __init__(self, protocol_version: _Optional[int] = ..., server_version: _Optional[str] = ..., units: _Optional[_Union[Units, _Mapping]] = ..., tick_rate: _Optional[int] = ..., substeps: _Optional[int] = ..., limits: _Optional[_Union[Limits, _Mapping]] = ..., device: _Optional[_Union[Device, _Mapping]] = ..., role: _Optional[_Union[Role, str]] = ..., world: _Optional[_Union[_world_pb2.WorldInfo, _Mapping]] = ..., resume_ticket: _Optional[str] = ..., grace_seconds: _Optional[int] = ..., player: _Optional[str] = ..., bodies: _Optional[_Iterable[int]] = ..., lane: _Optional[_Union[Lane, _Mapping]] = ..., resumed: bool = ..., relays_taken: _Optional[int] = ...) -> None: ...

class Role(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
