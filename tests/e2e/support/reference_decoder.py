"""A snapshot decoder written from docs/reference/protocol.md alone, in plain integers."""

import math

SLOPES = [0] + [1] * 7 + [3] * 7


def nearest(dividend, divisor):
    return (2 * dividend + divisor) // (2 * divisor)


def signed(value):
    return -(value + 1) // 2 if value % 2 else value // 2


def read_block(data, rows, columns, share=lambda row, column: 0):
    """Gives the values, and the bytes after them."""
    if rows == 0:
        return [], data
    bits, at = int.from_bytes(data, "little"), 0

    def take(count):
        nonlocal at
        at += count
        assert at <= 8 * len(data)
        return bits >> at - count & (1 << count) - 1

    orders = [take(4) for _ in range(columns)]
    cells = [
        (row, column) for row in range(rows) for column in range(columns) if orders[column] != 15
    ]
    zeros = dict.fromkeys(cells, 0)
    for cell in cells:
        while take(1) == 0:
            zeros[cell] += 1
    values = [[0] * columns for _ in range(rows)]
    for row, column in cells:
        order, count = orders[column] + share(row, column), zeros[row, column]
        width = order + count - 1
        values[row][column] = take(order) if count == 0 else 2**width + take(width)
    return values, data[(at + 7) // 8 :]


def read_rows(data, count, least_age):
    heads, data = read_block(data, count, 3)
    ages = [least_age + head[1] for head in heads]
    boosts = [min(age.bit_length() - least_age.bit_length(), 8) for age in ages]
    states, rest = read_block(
        data, count, 15, lambda row, column: boosts[row] * SLOPES[column] // 2
    )
    assert rest == b""
    handle = -1
    for head, age, state in zip(heads, ages, states, strict=True):
        handle += head[0] + 1
        yield handle, age, head[2], list(map(signed, state))


def predicted(base, residuals, age, steps, tick_rate):
    state = [old + change for old, change in zip(base, residuals, strict=True)]
    ticks = age if age <= 4 * tick_rate else 0
    sweep = [(base[i] + state[i]) * ticks for i in range(2, 8)]
    for i in range(3):
        state[8 + i] += nearest(sweep[i] * steps, 32 * tick_rate)
    a, b, c = (nearest(part * 1024, 32 * tick_rate) for part in sweep[3:])
    x, y, z, w = base[11:]
    product = [
        a * w + b * z - c * y,
        b * w + c * x - a * z,
        c * w + a * y - b * x,
        -a * x - b * y - c * z,
    ]
    square = a * a + b * b + c * c
    for i in range(4):
        turned = nearest((2**24 - square) * base[11 + i] + 8192 * product[i], 2**24 + square)
        state[11 + i] = turned + residuals[11 + i]
    return state


class Mirror:
    def __init__(self, steps, tick_rate, history):
        self._scale, self._history = (steps, tick_rate), history
        self.bodies = {}
        self.sequence = 0

    def apply(self, snapshot):
        """Applies a snapshot. Returns the ages, in ticks, of the baselines that it used."""
        if snapshot.sequence <= self.sequence:
            return set()
        self.sequence = snapshot.sequence
        for handle in (*snapshot.left, *snapshot.removed):
            self.bodies.pop(handle, None)
        updates = list(read_rows(snapshot.updates, snapshot.update_count, snapshot.least_age))
        for handle, age, _, residuals in updates:
            base = self.bodies[handle]["states"][snapshot.tick - age]
            self._store(handle, snapshot.tick, predicted(base, residuals, age, *self._scale))
        new = snapshot.arrivals
        arrivals = list(read_rows(new.states, len(new.bodies), 0))
        for (handle, _, _, state), body, look in zip(arrivals, new.bodies, new.looks, strict=True):
            if self.bodies.get(handle, {}).get("id") != body:
                self.bodies[handle] = {"id": body, "look": look, "states": {}}
            state[8:11] = map(sum, zip(state[8:11], new.anchor, strict=True))
            self._store(handle, snapshot.tick, state)
        wheels, _ = read_block(snapshot.wheels, sum(row[2] for row in updates + arrivals), 2)
        for handle, _, count, _ in updates + arrivals:
            own, wheels = wheels[:count], wheels[count:]
            self.bodies[handle]["wheels"] = [[share, signed(slip)] for share, slip in own]
        return {age for _, age, _, _ in updates}

    def _store(self, handle, tick, state):
        states = self.bodies[handle]["states"]
        states[tick] = state
        self.bodies[handle]["states"] = dict(sorted(states.items())[-self._history :])

    def state_of(self, body):
        (states,) = (each["states"] for each in self.bodies.values() if each["id"] == body)
        return states[max(states)]


def quantized(state, steps):
    """The last 13 columns for a state that was read at full precision."""
    rates = [round(16 * value) for value in (*state.velocity, *state.angular_velocity)]
    position = [math.floor(steps * value + 0.5) for value in state.position]
    return rates + position + [round(512 * value) for value in state.orientation]
