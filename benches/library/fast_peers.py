"""Reads files with a fast peer. Prints a figure for each, then the seconds taken.

usage: fast_peers.py fastgpx|pyroparse FILE...
"""

import importlib
import sys
import time
from types import ModuleType


def length_m(fastgpx: ModuleType, file: str) -> float:
    """Asks for what a scan finds: the length, the bounds and the times."""
    gpx = fastgpx.load(file)
    gpx.bounds()
    gpx.time_bounds()
    return float(gpx.length_2d())


def positions(pyroparse: ModuleType, file: str) -> float:
    latitudes = pyroparse.read_fit(file)["latitude"]
    return float(len(latitudes) - latitudes.null_count)


def main(name: str, files: list[str]) -> None:
    package = importlib.import_module(name)
    read = length_m if name == "fastgpx" else positions
    figures = []
    started = time.perf_counter()
    for file in files:
        try:
            figures.append(read(package, file))
        except Exception:  # noqa: BLE001 - a file that the peer refuses counts as a wrong answer
            figures.append(-1.0)
    print(*figures, time.perf_counter() - started, sep="\n")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
