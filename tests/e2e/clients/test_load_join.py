"""The load tester's wait for its bots."""

import asyncio
import multiprocessing

from jounce._load.coordinator import count_joined
from jounce._load.counters import Counters
from jounce._load.worker import Interval


class NonBlockingPipe:
    """A pipe that fails a read which would block."""

    def __init__(self, pipe):
        self.poll, self._recv = pipe.poll, pipe.recv

    def recv(self):
        assert self.poll(), "this would have stopped the traffic"
        return self._recv()


def test_other_tasks_run_until_the_last_process_has_joined():
    ours, theirs = zip(*(multiprocessing.Pipe() for _ in range(3)), strict=True)

    async def join_in_turn():
        counting = asyncio.create_task(count_joined(list(map(NonBlockingPipe, ours))))
        for driving, pipe in zip((5, 7, 11), theirs, strict=True):
            await asyncio.sleep(0.05)
            assert not counting.done()
            pipe.send(Interval(Counters(), driving, 0))
        return await counting

    assert asyncio.run(join_in_turn()) == 23
