"""A reader and a writer of recordings, written from docs/recordings.md."""

import io
import struct
import zlib

from google.protobuf import proto

from jounce.v1 import recording_pb2

OPENING = b"\x89JREC\r\n\x1a" + struct.pack("<I", 1)


def read(data):
    assert data.startswith(OPENING)
    file = io.BytesIO(data[len(OPENING) :])
    records = []
    while (record := proto.parse_length_prefixed(recording_pb2.Record, file)) is not None:
        records.append(record)
    return records


def write(records):
    file, check = io.BytesIO(), 0
    for record in records:
        record.ClearField("check")
        record.check = check = zlib.crc32(record.SerializeToString(), check)
        proto.serialize_length_prefixed(record, file)
    return OPENING + file.getvalue()


def of_kind(records, kind):
    return [record for record in records if record.HasField(kind)]


def request_kinds(records):
    return [record.request.WhichOneof("kind") for record in of_kind(records, "request")]
