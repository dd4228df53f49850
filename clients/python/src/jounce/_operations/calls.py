"""The request and reply exchanges that operations are built from."""

import itertools
import re
from collections.abc import Generator, Iterable, Mapping
from typing import Any, TypeVar

import numpy.typing as npt

from jounce._errors import Error, read_error
from jounce._operations.requests import request
from jounce._transport.wire import MAX_FRAME_BYTES
from jounce.v1 import protocol_pb2 as pb

R = TypeVar("R")
Operation = Generator[list[pb.Request], list[pb.ServerMessage], R]
Numbers = Iterable[float]

# The largest array that fits in one frame, together with a request's other fields.
INLINE_BYTES = MAX_FRAME_BYTES - 1024
_CHUNK_BYTES = 1 << 19
_PIPELINE_DEPTH = 8


def call(kind: str, /, **fields: object) -> Operation[pb.ServerMessage]:
    """Sends one request and returns its reply. Raises Error if it is refused."""
    (reply,) = yield [request(kind, **fields)]
    if reply.HasField("error"):
        raise read_error(reply.error)
    return reply


def call_many(requests: Iterable[pb.Request]) -> Operation[list[pb.ServerMessage]]:
    """Pipelines requests, and stops soon after a refusal. Pass the replies to `check_replies`."""
    replies: list[pb.ServerMessage] = []
    remaining = iter(requests)
    while group := list(itertools.islice(remaining, _PIPELINE_DEPTH)):
        replies += yield group
        if any(reply.HasField("error") for reply in replies[-len(group) :]):
            break
    return replies


def check_replies(replies: Iterable[pb.ServerMessage], rows_per_request: int = 0) -> None:
    """Raises the first refusal. Each request covered `rows_per_request` of the caller's rows."""
    for number, reply in enumerate(replies):
        if reply.HasField("error"):
            raise rebase_error_row(read_error(reply.error), number * rows_per_request)


def rebase_error_row(error: Error, first_row: int) -> Error:
    """Rebases the row index in an error from one request's rows to the caller's whole array."""
    match = re.match(r"(\w+)\[(\d+)\]", error.field)
    if match is None:
        return error
    row = f"{match[1]}[{int(match[2]) + first_row}]"
    message, field = (text.replace(match[0], row, 1) for text in (error.message, error.field))
    return Error(error.code, message, field)


def call_with_uploads(
    kind: str, blobs: Mapping[str, npt.NDArray[Any] | None], **fields: object
) -> Operation[pb.ServerMessage]:
    """Uploads the arrays before the request, and frees the uploads if anything is refused."""
    given = {
        name: array.reshape(-1).view("u1") for name, array in blobs.items() if array is not None
    }
    try:
        for number, (name, content) in enumerate(given.items(), 1):
            replies = yield from call_many(
                request(
                    "upload", upload=number, offset=at, data=content[at:][:_CHUNK_BYTES].tobytes()
                )
                for at in range(0, max(len(content), 1), _CHUNK_BYTES)
            )
            check_replies(replies)
            fields[name] = {"upload": number}
        return (yield from call(kind, **fields))
    except Error:
        for number in range(1, len(given) + 1):
            yield from call("upload", upload=number)
        raise
