"""Avro's single-object encoding: two marker bytes, the schema's fingerprint, and the datum."""

import io
import json
import math
from pathlib import Path
from typing import Any, cast

import fastavro
from fastavro.schema import fingerprint, to_parsing_canonical_form

SCHEMAS = Path(__file__).resolve().parents[2] / "schemas"


def drop_fields(schema: object, before: float) -> int:
    """Removes the fields added since a version from every record, and returns the newest version that is left."""
    if isinstance(schema, list):
        return max((drop_fields(inner, before) for inner in schema), default=1)
    if not isinstance(schema, dict):
        return 1
    if "fields" in schema:
        schema["fields"] = [field for field in schema["fields"] if field.get("since", 1) < before]
    return max(int(schema.get("since", 1)), drop_fields(list(schema.values()), before))


class Codec:
    def __init__(self, path: Path, before: float = math.inf) -> None:
        source = json.loads(path.read_text(encoding="utf-8"))
        version = drop_fields(source, before)
        self.earlier = Codec(path, version) if version > 1 else None  # a topic keeps what earlier releases wrote
        self.schema = fastavro.parse_schema(source)
        self.header = b"\xc3\x01" + bytes.fromhex(fingerprint(to_parsing_canonical_form(self.schema), "CRC-64-AVRO"))

    def encode(self, event: dict[str, Any]) -> bytes:
        body = io.BytesIO()
        fastavro.schemaless_writer(body, self.schema, event)
        return self.header + body.getvalue()

    def decode(self, value: bytes) -> dict[str, Any]:
        writer = self
        while not value.startswith(writer.header):
            if writer.earlier is None:
                raise ValueError("the event was written with another schema, or not as a single object")
            writer = writer.earlier
        body = io.BytesIO(value[len(writer.header) :])
        return cast(dict[str, Any], fastavro.schemaless_reader(body, writer.schema, self.schema))
