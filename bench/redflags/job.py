"""The five red flags beside Cardinal's `indicators`, which must raise them on the very same tenders and firms."""

import json
import os
import random
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from frame import ROOT, Bench, DisagreementError, MissingDataError, Row, paired, seconds

VERSION = "0.0.8"
CODES = ["R018", "R024", "R025", "R028", "R058"]


def cardinal() -> Path:
    """Cardinal's wheel has no indicators, so build its command from the Python package's source."""
    home = ROOT / ".cache" / f"cardinal-{VERSION}"
    program = home / "release" / "ocdscardinal"
    if not program.exists():
        if not shutil.which("cargo"):
            raise MissingDataError("building Cardinal needs cargo")
        download = ["download", "--quiet", "--no-deps", "--no-binary", "ocdscardinal", f"ocdscardinal=={VERSION}"]
        subprocess.run([sys.executable, "-m", "pip", *download, "--dest", str(home)], check=True)
        shutil.unpack_archive(home / f"ocdscardinal-{VERSION}.tar.gz", home)
        manifest = home / f"ocdscardinal-{VERSION}" / "Cargo.toml"
        build = ["build", "--quiet", "--release", "--locked", "--bin", "ocdscardinal", "--target-dir", str(home)]
        python = {"PYO3_PYTHON": sys.executable}  # the one on the path may be too new for it
        subprocess.run(["cargo", *build, "--manifest-path", str(manifest)], check=True, env=os.environ | python)
    return program


def release(rng: random.Random, number: int) -> dict[str, Any]:
    """Gaps and shares of wins keep to narrow bands, since otherwise R024 and R025 have no fence and never show."""
    firms = rng.sample(range(300), 1 if rng.random() < 0.04 else rng.randint(2, 5))
    if rng.random() < 0.2:
        firms.append(rng.randrange(300, 312))  # these bid often, and win only when alone
    price = rng.uniform(1e4, 2e6)
    gap = rng.choice([0, rng.uniform(0, 0.06), rng.uniform(0.14, 0.5)] + [rng.uniform(0.08, 0.12)] * 17)
    amounts = [round(price * (1 + gap + 0.03 * (i - 1) if i else 1), 2) for i in range(len(firms))]
    if len(firms) > 3 and gap > 0.08 and rng.random() < 0.1:
        amounts[-1] = amounts[-2]
    statuses = [
        "valid",
        *rng.choices(["valid", "disqualified", "withdrawn", "pending"], [20, 1, 1, 1], k=len(firms) - 1),
    ]
    winner = 1 if statuses[1:2] == ["valid"] and rng.random() < 0.05 else 0
    if rng.random() < 0.05:  # the lowest bidder bids twice
        firms, amounts, statuses = [*firms, firms[0]], [*amounts, round(price * 1.001, 2)], [*statuses, "valid"]
    parties = [{"id": f"XX-REG-{n + 1}", "name": f"Firm {n + 1}"} for n in firms]
    values = [{"amount": amount, "currency": "EUR"} for amount in amounts]
    bids = [{"id": str(i), "status": s, "tenderers": [parties[i]], "value": values[i]} for i, s in enumerate(statuses)]
    return {
        "ocid": f"ocds-simula-{number}",
        "date": "2024-05-01T10:00:00Z",
        "tag": ["compiled"],
        "tender": {
            "id": str(number),
            "status": "cancelled" if rng.random() < 0.02 else "complete",
            "procurementMethod": "open",
            "numberOfTenderers": len({f for f, s in zip(firms, statuses, strict=True) if s != "withdrawn"}),
        },
        "bids": {"details": rng.sample(bids, len(bids))},
        "awards": [{"id": "1", "status": "active", "suppliers": [parties[winner]], "value": values[winner]}],
    }


def same(what: str, ours: set[Any], theirs: set[Any]) -> None:
    if not theirs or ours != theirs:
        raise DisagreementError(f"{what}: we have {len(ours)}, Cardinal {len(theirs)}; see {list(ours ^ theirs)[:4]}")
    print(f"redflags: {what}: the same {len(ours):,}", file=sys.stderr)


def run(bench: Bench) -> Iterator[Row]:
    path, settings, rng = bench.scratch / "releases.jsonl", bench.scratch / "settings.ini", random.Random(1)
    path.write_text("".join(json.dumps(release(rng, n), separators=(",", ":")) + "\n" for n in range(30_000)))
    settings.write_text("".join(f"[{code}]\n" for code in CODES))
    command = [str(cardinal()), "indicators", "--settings", str(settings), str(path)]
    theirs, ours = json.loads(subprocess.check_output([*command, "--map"])), bench.ours(path)

    def marked(group: str, code: str) -> set[str]:
        return {name for name, codes in theirs[group].items() if code in codes}

    for code in ["R018", "R024", "R028", "R058"]:
        same(f"{code} tenders", set(ours["tenders"].get(code, {})), marked("OCID", code))
    same("R025 firms", set(ours["firms"].get("R025", {})), marked("Tenderer", "R025"))
    for code in ["R024", "R028", "R058"]:
        counts = Counter(firm for firms in theirs["Maps"][f"ocid_tenderer_{code.lower()}"].values() for firm in firms)
        same(f"{code} firms with their counts", set(ours["firms"].get(code, {}).items()), set(counts.items()))
    time_peer = partial(seconds, partial(subprocess.check_output, command))
    for our_time, peer_time in paired(lambda: float(bench.ours(path)["seconds"]), time_peer):
        yield Row("Red flags, 30,000 simulated releases", our_time, peer_time, "Cardinal", 2)
