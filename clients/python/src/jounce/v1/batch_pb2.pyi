from jounce.v1 import body_pb2 as _body_pb2
from jounce.v1 import command_pb2 as _command_pb2
from jounce.v1 import error_pb2 as _error_pb2
from jounce.v1 import field_pb2 as _field_pb2
from jounce.v1 import joint_pb2 as _joint_pb2
from jounce.v1 import player_pb2 as _player_pb2
from jounce.v1 import prop_pb2 as _prop_pb2
from jounce.v1 import ragdoll_pb2 as _ragdoll_pb2
from jounce.v1 import terrain_pb2 as _terrain_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Batch(_message.Message):
    __slots__ = ["commands", "tick", "world"]
    COMMANDS_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    commands: _containers.RepeatedCompositeFieldContainer[Command]
    tick: int
    world: int
    def __init__(self, world: _Optional[int] = ..., tick: _Optional[int] = ..., commands: _Optional[_Iterable[_Union[Command, _Mapping]]] = ...) -> None: ...

class BatchResult(_message.Message):
    __slots__ = ["bodies", "error", "joints", "number", "tick", "triggers"]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    TRIGGERS_FIELD_NUMBER: _ClassVar[int]
    bodies: _containers.RepeatedScalarFieldContainer[int]
    error: _error_pb2.Error
    joints: _containers.RepeatedScalarFieldContainer[int]
    number: int
    tick: int
    triggers: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, tick: _Optional[int] = ..., number: _Optional[int] = ..., bodies: _Optional[_Iterable[int]] = ..., joints: _Optional[_Iterable[int]] = ..., triggers: _Optional[_Iterable[int]] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ...) -> None: ...

class Command(_message.Message):
    __slots__ = ["add_impulse", "add_joint", "add_trigger", "configure_body", "configure_player", "drive_ragdoll", "edit_terrain", "explode", "hide_bodies", "move_field", "remove_body", "remove_joint", "remove_trigger", "retune", "set_controls", "set_force", "set_many_controls", "set_motor", "set_owner", "set_velocity", "spawn_many", "spawn_prop", "spawn_ragdoll", "spawn_vehicle", "teleport"]
    ADD_IMPULSE_FIELD_NUMBER: _ClassVar[int]
    ADD_JOINT_FIELD_NUMBER: _ClassVar[int]
    ADD_TRIGGER_FIELD_NUMBER: _ClassVar[int]
    CONFIGURE_BODY_FIELD_NUMBER: _ClassVar[int]
    CONFIGURE_PLAYER_FIELD_NUMBER: _ClassVar[int]
    DRIVE_RAGDOLL_FIELD_NUMBER: _ClassVar[int]
    EDIT_TERRAIN_FIELD_NUMBER: _ClassVar[int]
    EXPLODE_FIELD_NUMBER: _ClassVar[int]
    HIDE_BODIES_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_FIELD_NUMBER: _ClassVar[int]
    REMOVE_BODY_FIELD_NUMBER: _ClassVar[int]
    REMOVE_JOINT_FIELD_NUMBER: _ClassVar[int]
    REMOVE_TRIGGER_FIELD_NUMBER: _ClassVar[int]
    RETUNE_FIELD_NUMBER: _ClassVar[int]
    SET_CONTROLS_FIELD_NUMBER: _ClassVar[int]
    SET_FORCE_FIELD_NUMBER: _ClassVar[int]
    SET_MANY_CONTROLS_FIELD_NUMBER: _ClassVar[int]
    SET_MOTOR_FIELD_NUMBER: _ClassVar[int]
    SET_OWNER_FIELD_NUMBER: _ClassVar[int]
    SET_VELOCITY_FIELD_NUMBER: _ClassVar[int]
    SPAWN_MANY_FIELD_NUMBER: _ClassVar[int]
    SPAWN_PROP_FIELD_NUMBER: _ClassVar[int]
    SPAWN_RAGDOLL_FIELD_NUMBER: _ClassVar[int]
    SPAWN_VEHICLE_FIELD_NUMBER: _ClassVar[int]
    TELEPORT_FIELD_NUMBER: _ClassVar[int]
    add_impulse: _command_pb2.AddImpulse
    add_joint: _joint_pb2.AddJoint
    add_trigger: _command_pb2.AddTrigger
    configure_body: _command_pb2.ConfigureBody
    configure_player: _player_pb2.ConfigurePlayer
    drive_ragdoll: _ragdoll_pb2.DriveRagdoll
    edit_terrain: _terrain_pb2.EditTerrain
    explode: _command_pb2.Explode
    hide_bodies: _player_pb2.HideBodies
    move_field: _field_pb2.MoveField
    remove_body: _body_pb2.RemoveBody
    remove_joint: _joint_pb2.RemoveJoint
    remove_trigger: _command_pb2.RemoveTrigger
    retune: _command_pb2.Retune
    set_controls: _body_pb2.SetControls
    set_force: _command_pb2.SetForce
    set_many_controls: _command_pb2.SetManyControls
    set_motor: _joint_pb2.SetMotor
    set_owner: _body_pb2.SetOwner
    set_velocity: _command_pb2.SetVelocity
    spawn_many: _body_pb2.SpawnMany
    spawn_prop: _prop_pb2.SpawnProp
    spawn_ragdoll: _ragdoll_pb2.SpawnRagdoll
    spawn_vehicle: _body_pb2.SpawnVehicle
    teleport: _body_pb2.Teleport
    def __init__(self, set_controls: _Optional[_Union[_body_pb2.SetControls, _Mapping]] = ..., spawn_vehicle: _Optional[_Union[_body_pb2.SpawnVehicle, _Mapping]] = ..., remove_body: _Optional[_Union[_body_pb2.RemoveBody, _Mapping]] = ..., spawn_prop: _Optional[_Union[_prop_pb2.SpawnProp, _Mapping]] = ..., move_field: _Optional[_Union[_field_pb2.MoveField, _Mapping]] = ..., set_owner: _Optional[_Union[_body_pb2.SetOwner, _Mapping]] = ..., teleport: _Optional[_Union[_body_pb2.Teleport, _Mapping]] = ..., edit_terrain: _Optional[_Union[_terrain_pb2.EditTerrain, _Mapping]] = ..., set_velocity: _Optional[_Union[_command_pb2.SetVelocity, _Mapping]] = ..., add_impulse: _Optional[_Union[_command_pb2.AddImpulse, _Mapping]] = ..., set_force: _Optional[_Union[_command_pb2.SetForce, _Mapping]] = ..., explode: _Optional[_Union[_command_pb2.Explode, _Mapping]] = ..., configure_body: _Optional[_Union[_command_pb2.ConfigureBody, _Mapping]] = ..., retune: _Optional[_Union[_command_pb2.Retune, _Mapping]] = ..., spawn_many: _Optional[_Union[_body_pb2.SpawnMany, _Mapping]] = ..., set_many_controls: _Optional[_Union[_command_pb2.SetManyControls, _Mapping]] = ..., add_joint: _Optional[_Union[_joint_pb2.AddJoint, _Mapping]] = ..., set_motor: _Optional[_Union[_joint_pb2.SetMotor, _Mapping]] = ..., remove_joint: _Optional[_Union[_joint_pb2.RemoveJoint, _Mapping]] = ..., add_trigger: _Optional[_Union[_command_pb2.AddTrigger, _Mapping]] = ..., remove_trigger: _Optional[_Union[_command_pb2.RemoveTrigger, _Mapping]] = ..., configure_player: _Optional[_Union[_player_pb2.ConfigurePlayer, _Mapping]] = ..., hide_bodies: _Optional[_Union[_player_pb2.HideBodies, _Mapping]] = ..., spawn_ragdoll: _Optional[_Union[_ragdoll_pb2.SpawnRagdoll, _Mapping]] = ..., drive_ragdoll: _Optional[_Union[_ragdoll_pb2.DriveRagdoll, _Mapping]] = ...) -> None: ...
