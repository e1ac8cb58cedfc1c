"""Reads a JSON array of releases on each line, and prints what ocdsmerge compiles of them."""

import json
import sys

from ocdsmerge import Merger

# What the schema and its extensions say of the fields that we read. Given no rules, the package fetches the schema.
WHOLE_LISTS = [
    ("parties", "roles"),
    ("bids", "details", "relatedLots"),
    ("awards", "relatedLots"),
    ("awards", "relatedBids"),
    ("tender", "lots", "awardCriteria", "criteria"),
]

merger = Merger(merge_rules=dict.fromkeys(WHOLE_LISTS, "wholeListMerge"))
for line in sys.stdin:
    releases = json.loads(line)
    compiled = merger.create_compiled_release(releases)
    compiled["date"] = min(
        release["date"] for release in releases
    )  # a process is dated by its first release
    print(json.dumps(compiled))
