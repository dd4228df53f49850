"""The operations on one body."""

import time
from collections.abc import Mapping

from jounce._operations.calls import Numbers, Operation, call
from jounce._operations.handles import Handle
from jounce._replication.clock import Clock
from jounce._replication.driver import Driver
from jounce._types.values import Locks, State, read_state


def collision(layers: int | None, meets: int | None) -> Mapping[str, object] | None:
    return None if layers is None and meets is None else {"layers": layers, "meets": meets}


class BodyOperations(Handle):
    _kind = "body"

    def _control(
        self,
        throttle: float = 0.0,
        steer: float = 0.0,
        brake: float = 0.0,
        handbrake: float = 0.0,
        turbo: bool = False,
        jump: bool = False,
        self_right: bool = False,
        *,
        strafe: float = 0.0,
        boost: bool = False,
    ) -> Operation[None]:
        """Replaces all the controls, from the next tick until they are changed.

        A player's controls expire after 250 ms. `throttle` and `steer` run from -1 to 1, and
        positive steer is to the driver's right. The brakes run from 0 to 1. `jump` and `self_right`
        are presses, which act once. A hover car also takes `strafe`, from -1 to 1; its `brake`
        works its air brakes, and `boost` is its name for `turbo`.
        """
        controls = {
            "throttle": throttle,
            "steer": steer,
            "brake": brake,
            "handbrake": float(handbrake),
            "turbo": bool(turbo or boost),
            "strafe": strafe,
            "jump": bool(jump),
            "self_right": bool(self_right),
        }
        bodies = [{"body": self.id, "controls": controls}]
        yield from call("set_controls", world=self._world_id, bodies=bodies)

    def _drive(self) -> Operation[Driver]:
        """Makes this the one vehicle that the connection drives by tick-stamped inputs."""
        client = self._client
        client._core.set_driver(None)
        world = (yield from call("drive", world=self._world_id, body=self.id)).world
        clock = Clock(client.server.tick_rate, world.tick, world.paused, time.monotonic())
        driver = Driver(self._world_id, self.id, clock, client._pump)
        client._core.set_driver(driver)
        return driver

    def _teleport(
        self,
        position: Numbers,
        orientation: Numbers | None = None,
        velocity: Numbers | None = None,
        angular_velocity: Numbers | None = None,
    ) -> Operation[None]:
        """Moves the body to `position`. By default it keeps its orientation and comes to rest."""
        yield from call(
            "teleport",
            world=self._world_id,
            body=self.id,
            position=position,
            orientation=orientation,
            velocity=velocity,
            angular_velocity=angular_velocity,
        )

    def _set_owner(self, player: str | None) -> Operation[None]:
        """Gives the body to a player who has a seat in its world. None removes its owner."""
        yield from call("set_owner", world=self._world_id, body=self.id, player=player)

    def _state(self) -> Operation[State]:
        """Reads the body from the device, at full precision."""
        reply = yield from call("get_states", world=self._world_id, bodies=[self.id])
        return read_state(reply.states.bodies[0])

    def _remove(self) -> Operation[None]:
        """Takes the body out of its world. Its id is never valid again."""
        yield from call("remove_body", world=self._world_id, body=self.id)

    def _command(self, kind: str, /, **fields: object) -> Operation[None]:
        yield from call(kind, world=self._world_id, body=self.id, **fields)

    def _set_velocity(
        self, velocity: Numbers | None = None, angular_velocity: Numbers | None = None
    ) -> Operation[None]:
        """Replaces the given velocities. A kinematic body keeps them until the next call."""
        return self._command("set_velocity", velocity=velocity, angular_velocity=angular_velocity)

    def _add_impulse(
        self,
        impulse: Numbers | None = None,
        angular_impulse: Numbers | None = None,
        point: Numbers | None = None,
        local: bool = False,
    ) -> Operation[None]:
        """Applies an impulse in N s, and an angular impulse in N m s.

        The impulse acts at `point`, or else at the centre of mass. With `local` all three vectors
        are in the body's own axes, and otherwise in the world's.
        """
        return self._command(
            "add_impulse",
            impulse=impulse,
            angular_impulse=angular_impulse,
            point=point,
            local=bool(local),
        )

    def _set_force(
        self,
        force: Numbers | None = None,
        torque: Numbers | None = None,
        point: Numbers | None = None,
        local: bool = False,
        ticks: int = 1,
    ) -> Operation[None]:
        """Replaces the body's applied force for `ticks` ticks or, with 0, until the next call.

        `point` is always in the body's own axes. With `local` the force and the torque are too.
        """
        return self._command(
            "set_force", force=force, torque=torque, point=point, local=bool(local), ticks=ticks
        )

    def _configure(
        self,
        tag: int | None = None,
        lifetime: float | None = None,
        contact_threshold: float | None = None,
        frozen: bool | None = None,
        *,
        layers: int | None = None,
        meets: int | None = None,
        locks: Locks | None = None,
    ) -> Operation[None]:
        """Changes the given settings, as for `World.spawn`. `lifetime` counts from now."""
        return self._command(
            "configure_body",
            tag=tag,
            lifetime=lifetime,
            contact_threshold=contact_threshold,
            frozen=None if frozen is None else bool(frozen),
            collision=collision(layers, meets),
            locks=locks,
        )

    def _freeze(self) -> Operation[None]:
        """Holds the body still, as if it were static."""
        return self._configure(frozen=True)

    def _thaw(self) -> Operation[None]:
        """Releases a frozen body, which starts at rest."""
        return self._configure(frozen=False)

    def _retune(self, model: str) -> Operation[None]:
        """Changes a vehicle to another model of its kind. It keeps its id, motion and controls."""
        return self._command("retune", model=model)
