"""Read every column of a bids file with Polars, group the rows by tender, and print the counts and the time taken.

It is a program of its own, since Polars fixes its number of threads when it is imported.
"""

import json
import sys
import time

import polars as pl


def count(path: str) -> list[int]:
    """The rows, the tenders, and those with at least two bids that all have an amount."""
    rows = pl.read_csv(path)
    assessable = (pl.len() > 1) & (pl.col("amount").min() > 0) & (pl.col("amount").null_count() == 0)
    tenders = rows.group_by("market", "tender_id").agg(assessable=assessable)
    return [len(rows), len(tenders), int(tenders["assessable"].sum())]


if __name__ == "__main__":
    start = time.perf_counter()
    counts = count(sys.argv[1])
    json.dump({"seconds": time.perf_counter() - start, "counts": counts}, sys.stdout)
