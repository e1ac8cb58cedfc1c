"""Prints a Parquet file's columns with their types, and then its rows as JSON Lines."""

import json
import sys

import pyarrow.parquet as pq

table = pq.read_table(sys.argv[1])
print(", ".join(f"{field.name} {field.type}" for field in table.schema))
for row in table.to_pylist():
    print(
        json.dumps(
            {name: "" if value is None else value for name, value in row.items()},
            default=str,
        )
    )
