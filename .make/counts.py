#!/usr/bin/env python3
"""Writes Nsight Compute's counters for every shipped job. Run it from the repository's root."""

import argparse
import csv
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

OUTPUT = Path("tests/data/h100_counters.csv")
COLUMNS = ["workload", "parameters", "kernel", "code_hash", "card", "metric", "value"]
UNAVAILABLE = 3


def wanted_metrics() -> list[str]:
    """The model's counters that have an Nsight Compute name, and its stall reasons."""
    counters, stalls = Path("sim/api/counters.h").read_text().split("#define WG_STALLS")
    row_name = re.compile(r'X\(\w+, "([\w.]+)"')
    return [name for name in row_name.findall(counters) if "__" in name] + [
        f"smsp__average_warps_issue_stalled_{reason}_per_issue_active.ratio"
        for reason in row_name.findall(stalls)
    ]


def run(command: list[str]) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def run_once(warpglass: str, job: list[str]) -> list[str]:
    return [warpglass, "run", *job, "--on", "gpu", "--functional"]


def profile(warpglass: str, job: list[str]) -> list[list[str]]:
    metrics = wanted_metrics()
    with tempfile.TemporaryDirectory() as folder:
        record = f"{folder}/run.wgr"
        output = run(
            ["ncu", "--clock-control", "none", "--cache-control", "none", "--csv"]
            + ["--print-units", "base", "--metrics", ",".join(metrics)]
            + [*run_once(warpglass, job), "-o", record]
        )
        with closing(sqlite3.connect(record)) as database:
            kernels = database.execute(
                "SELECT workload, parameters, name, code_hash, device FROM run, kernels"
                " ORDER BY kernel"
            ).fetchall()
    table = csv.DictReader(line for line in output.splitlines() if line.startswith('"'))
    values = {(int(row["ID"]), row["Metric Name"]): row["Metric Value"] for row in table}
    rows = []
    for index, kernel in enumerate(kernels):
        for metric in metrics:
            value = values.get((index, metric), "").replace(",", "")
            if re.fullmatch(r"[\d.]+", value):
                rows.append([*kernel, metric, value])
            else:
                print(f"counts: ncu gave no {metric}, so it is left out", file=sys.stderr)
    if not rows:
        sys.exit(f"{output}counts: ncu measured nothing; see its words above")
    return rows


def measure(warpglass: str, workloads: list[str]) -> list[list[str]]:
    jobs = [line.split()[1:] for line in run([warpglass, "list", "--jobs"]).splitlines()]
    workloads = workloads or sorted({job[0] for job in jobs})
    # This fills the compile cache on all cores. Profiled runs need the card to themselves.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(run, [run_once(warpglass, [name]) for name in workloads]))
    rows = []
    for job in jobs:
        if job[0] in workloads:
            print(*job, flush=True)
            rows += profile(warpglass, job)
    return rows


def rows_of_others(workloads: list[str]) -> list[list[str]]:
    if not workloads or not OUTPUT.exists():
        return []
    rows = csv.reader(OUTPUT.read_text().splitlines()[1:])
    return [row for row in rows if row[0] not in workloads]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpglass", help="the executable")
    parser.add_argument("workloads", nargs="*", help="only these; the other rows are kept")
    arguments = parser.parse_args()
    if shutil.which("ncu") is None:
        print("counts: ncu was not found; put Nsight Compute on PATH", file=sys.stderr)
        return UNAVAILABLE
    try:
        rows = measure(arguments.warpglass, arguments.workloads)
    except subprocess.CalledProcessError as failure:
        print(failure.stdout + failure.stderr, end="", file=sys.stderr)
        return failure.returncode
    rows = sorted(rows_of_others(arguments.workloads) + rows, key=lambda row: row[0])
    OUTPUT.parent.mkdir(exist_ok=True)
    with OUTPUT.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([COLUMNS, *rows])
    return 0


if __name__ == "__main__":
    sys.exit(main())
