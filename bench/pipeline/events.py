"""The events in fastavro, arranged so that the peer does the least work.

Features and scores begin with the opening's first fields and later have those added since, so the peer copies those
bytes and encodes only what lies between. The 81 predictors are one fixed, which NumPy reads and writes as it is.
"""

import io
import json
from typing import Any, cast

from fastavro import parse_schema, schemaless_reader, schemaless_writer
from fastavro.schema import fingerprint, to_parsing_canonical_form

from frame import ROOT

Event = dict[str, Any]
HEADER = 10  # bytes before the datum, in the single-object encoding
PACKED = 8 * 81


def declared(name: str) -> Event:
    return dict(json.loads((ROOT / "schemas" / f"{name}.avsc").read_text(encoding="utf-8")))


class Part:
    """A run of a schema's fields."""

    def __init__(self, name: str, start: int = 0, stop: int | None = None) -> None:
        whole = declared(name)
        self.header = b"\xc3\x01" + bytes.fromhex(fingerprint(to_parsing_canonical_form(whole), "CRC-64-AVRO"))
        self.schema = parse_schema(whole | {"fields": whole["fields"][start:stop]})

    def read(self, stream: io.BytesIO) -> Event:
        return cast(Event, schemaless_reader(stream, self.schema))

    def open(self, value: bytes) -> io.BytesIO:
        if not value.startswith(self.header):
            raise ValueError("the event was written with another schema")
        stream = io.BytesIO(value)
        stream.seek(HEADER)
        return stream

    def write(self, event: Event, before: bytes = b"") -> bytes:
        stream = io.BytesIO()
        stream.write(self.header + before)
        schemaless_writer(stream, self.schema, event)
        return stream.getvalue()

    def decode(self, value: bytes) -> Event:
        return self.read(self.open(value))


def place(name: str, field: str) -> int:
    return [f["name"] for f in declared(name)["fields"]].index(field)


SHARED = place("opening", "floor")
ADDED = len(declared("opening")["fields"]) - SHARED
OPENING, SCORE, FLAG = Part("opening", 0, SHARED), Part("score"), Part("flag")
FEATURES, ASSESSMENT = Part("features", SHARED, place("features", "cv")), Part("score", SHARED, place("score", "floor"))
SCORE_END = Part("score", place("score", "floor") + ADDED).write({})[HEADER:]  # its own later fields, by default
IDS = Part("opening", 0, 2)


def read_opening(stream: io.BytesIO) -> Event:
    """An opening's first fields, with their bytes."""
    tender = OPENING.read(stream)
    tender["bytes"] = stream.getvalue()[HEADER : stream.tell()]
    return tender


def read_features(value: bytes) -> tuple[Event, bytes]:
    """A tender's features, with the bytes of the fields added since, and its packed predictors."""
    stream = FEATURES.open(value)
    tender = read_opening(stream) | FEATURES.read(stream)
    packed = stream.read(PACKED)
    tender["added"] = stream.read()
    return tender, packed


def tender_of(value: bytes) -> str:
    """The tender of an opening, its features or its score."""
    return str(IDS.read(io.BytesIO(value[HEADER:]))["tender_id"])
