#!/usr/bin/env python3
"""Writes Nsight Compute's counters for all that `warpglass validate` runs.

Run it from the repository's root, once the built-ins have their records."""

import argparse
import csv
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

OUTPUT = Path("workloads/validation/h100_counters.csv")
COLUMNS = ["workload", "parameters", "launch", "code_hash", "card", "metric", "value"]
SUITE_GROUPS = ["studied", "set_aside"]
UNAVAILABLE = 3
# Counted for each instruction. Their difference is what its own lanes' conflicts add.
WAVEFRONTS, IDEAL_WAVEFRONTS = "memory_l1_wavefronts_shared", "memory_l1_wavefronts_shared_ideal"


def wanted_metrics() -> dict[str, str]:
    """Nsight Compute's names for the model's counters and stall reasons, and the table's."""
    counters, stalls = Path("sim/api/counters.h").read_text().split("#define WG_STALLS")
    row_name = re.compile(r'X\(\w+, "([\w.]+)"')
    return {name: name for name in row_name.findall(counters) if "__" in name} | {
        f"smsp__average_warps_issue_stalled_{reason}_per_issue_active.ratio": f"stall_{reason}"
        for reason in row_name.findall(stalls)
    }


def run(command: list[str]) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def read_rows(path: Path) -> list[list[str]]:
    return list(csv.reader(path.read_text().splitlines()[1:])) if path.exists() else []


def collect(
    warpglass: str, names: list[str], launch: int, metrics: list[str]
) -> list[tuple[list[str], dict[str, str]]]:
    """Of each run's launch of that number. The profiler replays it, so it finds warm caches."""
    with tempfile.TemporaryDirectory() as folder:
        listed = Path(folder, "launches.csv")
        output = run(
            ["ncu", "--clock-control", "none", "--cache-control", "none", "--csv"]
            + ["--print-units", "base", "--metrics", ",".join(metrics)]
            + (["--kernel-id", f":::{launch + 1}"] if launch > 0 else [])
            + [warpglass, "validate", "--on", "gpu", "--functional", "--only", ",".join(names)]
            + ["-o", str(listed)]
        )
        launches = [row[:5] for row in read_rows(listed) if row[5] == "duration_ns"]
    launches = [key for key in launches if key[2] == str(launch)]
    values: dict[int, dict[str, str]] = {}
    for row in csv.DictReader(line for line in output.splitlines() if line.startswith('"')):
        value = row["Metric Value"].replace(",", "")
        if re.fullmatch(r"[\d.]+", value):
            values.setdefault(int(row["ID"]), {})[row["Metric Name"]] = value
    if len(values) != len(launches):
        sys.exit(f"{output[-2000:]}counts: ncu did not profile each of {len(launches)} launches")
    for metric in metrics:
        if any(metric not in found for found in values.values()):
            print(f"counts: ncu gave no {metric} for some, so it is left out", file=sys.stderr)
    return [(key, values[index]) for index, key in enumerate(launches)]


def profile(warpglass: str, names: list[str], launch: int) -> list[list[str]]:
    if not names:
        return []
    metrics = wanted_metrics()
    rows = [
        [*key, name, found[metric]]
        for key, found in collect(warpglass, names, launch, list(metrics))
        for metric, name in metrics.items()
        if metric in found
    ]
    # Asked for together with these two, ncu leaves most of the others out.
    for key, found in collect(warpglass, names, launch, [WAVEFRONTS, IDEAL_WAVEFRONTS]):
        if len(found) == 2:
            excess = int(found[WAVEFRONTS]) - int(found[IDEAL_WAVEFRONTS])
            rows.append([*key, "shared_excess_wavefronts", str(excess)])
    return rows


def measure(warpglass: str, names: list[str]) -> list[list[str]]:
    jobs = run([warpglass, "list", "--jobs"]).splitlines()
    built_ins = {line.split()[1] for line in jobs} | {"built_in"}
    names = names or ["built_in", *SUITE_GROUPS]
    return profile(warpglass, [name for name in names if name in built_ins], 0) + profile(
        warpglass, [name for name in names if name not in built_ins], 1
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpglass", help="the executable")
    parser.add_argument("names", nargs="*", help="only these, as for --only; other rows are kept")
    arguments = parser.parse_args()
    if shutil.which("ncu") is None:
        print("counts: ncu was not found; put Nsight Compute on PATH", file=sys.stderr)
        return UNAVAILABLE
    try:
        rows = measure(arguments.warpglass, arguments.names)
    except subprocess.CalledProcessError as failure:
        print(failure.stdout[-2000:] + failure.stderr, end="", file=sys.stderr)
        return failure.returncode
    measured = {row[0] for row in rows}
    kept = [row for row in read_rows(OUTPUT) if arguments.names and row[0] not in measured]
    with OUTPUT.open("w", newline="") as file:
        table = [COLUMNS, *sorted(kept + rows, key=lambda row: row[0])]
        csv.writer(file, lineterminator="\n").writerows(table)
    return 0


if __name__ == "__main__":
    sys.exit(main())
