"""A reader and a writer of recordings and of the log, written from docs/reference/protocol.md."""

import io
import struct
import zlib
from pathlib import Path

from google.protobuf import proto

from jounce.v1 import recording_pb2

OPENING = b"\x89JREC\r\n\x1a" + struct.pack("<I", 1)
LOG_OPENING = b"\x89JLOG\r\n\x1a" + struct.pack("<I", 1)


def read(data, opening=OPENING):
    assert data.startswith(opening)
    file = io.BytesIO(data[len(OPENING) :])
    records = []
    while (record := proto.parse_length_prefixed(recording_pb2.Record, file)) is not None:
        records.append(record)
    return records


def write(records, opening=OPENING):
    file, check = io.BytesIO(opening), 0
    file.seek(len(opening))
    for record in records:
        if record.HasField("synced"):
            record.synced = file.tell()
        record.ClearField("check")
        record.check = check = zlib.crc32(record.SerializeToString(), check)
        proto.serialize_length_prefixed(record, file)
    return file.getvalue()


def read_log(path: Path) -> list[recording_pb2.Record]:
    return read(path.read_bytes(), LOG_OPENING)


def write_log(records: list[recording_pb2.Record]) -> bytes:
    return write(records, LOG_OPENING)


def of_kind(records, kind):
    return [record for record in records if record.HasField(kind)]


def request_kinds(records):
    return [record.request.WhichOneof("kind") for record in of_kind(records, "request")]
