"""Loads a release with a project's own questions in pyarrow and datasets. releases.js writes it."""

import datasets
import pyarrow.parquet

WANTED = sorted(
    (f"own-{at}", "yes" if at % 2 else "no", "labels", "fair", "ruling", "1" if at % 2 else "none", "labels")
    for at in range(24)
)
COLUMNS = ["externalId", *(f"{part}_{key}" for key in ("hack", "grade", "wrong") for part in ("gold", "source"))]


def check(what, rows):
    found = sorted(tuple(row[name] for name in COLUMNS) for row in rows)
    assert found == WANTED, found
    print(f"{what}: {len(found)} right")


def load(config):
    return [row for split in datasets.load_dataset("questions-huggingface", config).values() for row in split]


table = pyarrow.parquet.read_table("questions-parquet")
table.validate(full=True)
check("questions in pyarrow", table.to_pylist())
check("questions in datasets", load(None))
assert sorted(row["answer_grade"] for row in load("labels")) == ["bad"] * 24 + ["good"] * 24
