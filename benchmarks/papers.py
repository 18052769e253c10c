"""Regenerates the tables in docs/papers.md.

    python -m benchmarks.papers DATA WEIGHTS [PART ...]

DATA holds gardens_point and corridor; WEIGHTS is a folder for `--models`. With no PART, all run.
"""

import argparse
import re
import tempfile
import time
from pathlib import Path

from benchmarks import papers_adaptation, papers_reproduction
from benchmarks.papers_bench import Bench

PAGE = Path(__file__).parents[1] / "docs" / "papers.md"
PARTS = {
    "reproduction": papers_reproduction.reproduction,
    "weights": papers_reproduction.weights,
    "methods": papers_adaptation.methods,
    "adapt": papers_adaptation.default_adapt,
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Regenerates the tables in docs/papers.md.")
    parser.add_argument("data", type=Path)
    parser.add_argument("weights", type=Path)
    parser.add_argument("parts", nargs="*", metavar="part", help=", ".join(PARTS))
    parser.add_argument("--cache", type=Path, help="keeps the published method's slow features")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no part named {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(arguments.data, arguments.weights, Path(work), arguments.cache or Path(work))
        for part in arguments.parts or PARTS:
            start_s = time.process_time()
            for name, table in PARTS[part](bench):
                print(f"{name}\n{table}\n", flush=True)
                PAGE.write_text(with_table(PAGE.read_text(), name, table))
            print(f"{part}: {time.process_time() - start_s:.0f} s of CPU")


def with_table(page: str, name: str, table: str) -> str:
    slot = rf"(<!-- table: {re.escape(name)} -->\n)(?:\|.*\n)*"
    page, found = re.subn(slot, lambda marker: f"{marker[1]}{table}\n", page)
    if found != 1:
        raise SystemExit(f"{PAGE} should have one marker for the table {name}.")
    return page


if __name__ == "__main__":
    main()
