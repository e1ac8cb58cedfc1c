"""Writes the same bids into a folder as CSV, and as Parquet in many types and layouts."""

import csv
import random
import sys
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.parquet as pq

folder = Path(sys.argv[1])
draw = random.Random(1)
rows: list[dict[str, Any]] = [
    {
        "tender_id": 3_000_000_000 + tender,
        "date": date(2023, 1, 1) + timedelta(days=tender),
        "buyer": draw.choice(["大阪市", "Málaga"])
        if tender % 7 == 0 and place == 0
        else None,
        "estimate": None if tender % 3 else 1200 + tender,
        "bidder_id": f"F{firm}",
        "members": [f"F{firm}a", f"F{firm}b"] if firm == 0 else None,
        "amount": None
        if tender == 5 and place == 1
        else Decimal(draw.randrange(1000, 1300)) + Decimal("0.125"),
        "winner": place == 0,
    }
    for tender in range(60)
    for place, firm in enumerate(draw.sample(range(8), 4))
]

with (folder / "bids.csv").open("w", encoding="utf-8", newline="") as file:
    writer = csv.DictWriter(file, list(rows[0]))
    writer.writeheader()
    for row in rows:
        amount = (
            row["amount"] and f"{row['amount']:.4f}"
        )  # three decimals could be thousands
        writer.writerow(
            row | {"members": "|".join(row["members"] or []), "amount": amount}
        )

table = pa.Table.from_pylist(rows)


def write(name: str, columns: dict[str, Any], **options: Any) -> None:
    changed = table
    for column, values in columns.items():
        array = (
            table[column].cast(values) if isinstance(values, pa.DataType) else values
        )
        changed = changed.set_column(
            changed.schema.get_field_index(column), column, array
        )
    pq.write_table(changed, folder / f"{name}.parquet", **options)


def midnights(unit: str, zone: str | None, named: str | None = None) -> Any:
    local = ZoneInfo(zone) if zone else None
    moments = [
        datetime.combine(row["date"], datetime.min.time(), local) for row in rows
    ]
    return pa.array(moments, pa.timestamp(unit, named or zone))


floats = [float(row["amount"] or "nan") for row in rows]
write("plain", {})
write(
    "floats",
    {
        "amount": pa.array(floats),
        "tender_id": pa.float64(),
        "date": midnights("ns", None),
    },
)
write(
    "narrow",
    {
        "amount": pa.array(floats, pa.float32()),
        "tender_id": pa.uint32(),
        "winner": pa.int8(),
    },
)
write(
    "integer-decimals",
    {"amount": pa.decimal128(9, 3)},
    store_decimal_as_integer=True,
    compression="gzip",
)
write(
    "wide-decimals",
    {"amount": pa.decimal256(60, 20)},
    compression="zstd",
    data_page_version="2.0",
)
write(
    "zoned",
    {"date": midnights("ms", "Asia/Tokyo")},
    compression="brotli",
    row_group_size=7,
)
write(
    "offset",
    {"date": midnights("us", "Asia/Tokyo", "+09:00")},
    compression="lz4",
    use_dictionary=False,
)
write(
    "spark",
    {"date": midnights("ns", None)},
    flavor="spark",
    use_compliant_nested_type=False,
    store_schema=False,
)
write(
    "categories",
    {"bidder_id": table["bidder_id"].dictionary_encode()},
    compression="none",
    data_page_size=64,
)
extras = table.append_column("empty", pa.nulls(len(rows))).append_column(
    "blob", pa.array([b"\xff"] * len(rows))
)
pq.write_table(
    extras.append_column("site", pa.array([{"x": 1, "y": [2]}] * len(rows))),
    folder / "extras.parquet",
)
