"""An explosion's push, as its place moves through and around a body."""

import numpy as np
import pytest

import solids
from scenes import CENTER_OF_MASS, HULL, matrix, turn

RADIUS = 6
SPEED = 6
TURN = turn((1, 2, 3), 40)


def kinds(client):
    """Of each: a shape or a model, its bounds, their rounding, and its centre of mass."""
    shapes = {
        "box": (client.box((1, 0.6, 2)), 0),
        "sphere": (client.sphere(0.5), 0.5),
        "capsule": (client.capsule(0.4, 2), 0.4),
        "mesh": (client.voxelize(solids.l_shape(1.5, 0.6), 32), 0),
    }
    return {
        "car": ("car", np.array([-HULL, HULL]), 0, CENTER_OF_MASS),
        **{
            name: (shape, np.array(shape.bounds), rounding, np.array(shape.center_of_mass))
            for name, (shape, rounding) in shapes.items()
        },
    }


def pushes(near_site, shape, sources):
    """The velocities that a blast at each of `sources` gives a body, all in the body's axes."""
    here = near_site(gravity=(0, 0, 0))
    axes = matrix(TURN)
    bodies = here.world.spawn_many(shape, -sources @ axes.T, [TURN] * len(sources))
    here.world.explode((0, 0, 0), RADIUS, speed=SPEED)
    states = here.states(bodies)
    here.world.destroy()
    return np.array([(s.velocity, s.angular_velocity) for s in states]).swapaxes(0, 1) @ axes


@pytest.mark.parametrize("kind", ["box", "sphere", "capsule", "mesh", "car"])
def test_the_push_is_smooth_points_away_and_has_its_stated_strength(client, near_site, kind):
    shape, (low, high), rounding, center = kinds(client)[kind]
    random = np.random.default_rng(1)
    # Lines from outside the body, through its centre of mass, a corner, an edge, a face and more.
    half, middle = (high - low) / 2, (high + low) / 2
    marks = middle + half * [(1, 1, 1), (1, -1, 0.3), (1, 0.5, 0.7), *random.uniform(-1, 1, (2, 3))]
    ways = random.normal(size=(6, 3))
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    step = 0.02
    lines = np.array([center, *marks])[:, None] + ways[:, None] * step * np.arange(-75, 76)[:, None]
    sources = lines.reshape(-1, 3)
    velocities, spins = pushes(near_site, shape, sources)

    # Nothing changes by more than a few times its full size over the body's half thickness.
    thickness = half.min()
    for values, size in (velocities, SPEED), (spins, np.linalg.norm(spins, axis=1).max() + 1e-2):
        changes = np.linalg.norm(np.diff(values.reshape(lines.shape), axis=1), axis=2)
        assert changes.max() < 4 * size * step / thickness

    core = half - rounding
    away = middle + np.clip(sources - middle, -core, core) - sources
    gaps = np.linalg.norm(away, axis=1) - rounding
    outside, far = gaps > 1e-3, gaps > thickness
    strengths = SPEED * (1 - gaps / RADIUS)
    speeds = np.linalg.norm(velocities, axis=1)
    np.testing.assert_allclose(speeds[outside], strengths[outside], rtol=1e-3)
    assert speeds.max() < 1.001 * SPEED
    assert (np.sum(velocities * (center - sources), axis=1)[outside] > 0).all()
    expected = away[far] / np.linalg.norm(away[far], axis=1, keepdims=True) * strengths[far, None]
    np.testing.assert_allclose(velocities[far], expected, atol=0.01)
    if kind in ("box", "sphere", "capsule"):
        assert np.sum(velocities * (center - sources), axis=1).min() > -1e-5


def test_a_rocket_on_a_cars_side_does_the_same_just_inside_and_just_outside(near_site):
    sources = np.array([(x / 100, 0.28, 1.5) for x in range(85, 96)])
    velocities, spins = pushes(near_site, "car", sources)
    for values in velocities, spins:
        assert np.abs(np.diff(values, axis=0)).max() < 0.06 * np.linalg.norm(values[5])
    assert velocities[5:, 0].max() < -0.8 * SPEED


def test_explosions_among_commands_act_as_if_each_came_alone(client):
    def play(name, in_one_batch):
        world = client.create_world(name, gravity=(0, 0, 0), paused=True)
        crates = world.spawn_many(client.box((1, 1, 1)), [(2 * i, 0, 0) for i in range(12)])
        rng, batch = np.random.default_rng(5), world.batch()
        for _ in range(300):
            crate, place = int(rng.choice(crates)), rng.uniform((8, -3, -3), (14, 3, 3))
            batch.explode(place, 9, speed=1)
            if rng.random() < 0.3:
                batch.teleport(crate, place * (1, 2, 2))
            elif rng.random() < 0.3:
                batch.spawn(client.sphere(0.2), place * (1, 3, 3))
            else:
                batch.add_impulse(crate, place)
            if not in_one_batch:
                batch.send()
                world.state_hash()
                batch = world.batch()
        batch.explode((11, 1, 0), 20, speed=1)
        batch.send()
        return world.state_hash()

    assert play("together", True) == play("apart", False)
