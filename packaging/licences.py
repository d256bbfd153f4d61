"""Prints the licence of every crate that is linked into the program."""

import json
import subprocess
from collections import defaultdict
from pathlib import Path

LICENCE_NAMES = ("licen", "copying", "copyright", "notice", "unlicense")


def cargo(*arguments: str) -> str:
    command = ["cargo", *arguments, "--locked", "--quiet"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def linked_crates() -> set[tuple[str, str]]:
    tree = cargo("tree", "--edges", "normal,no-proc-macro", "--prefix", "none")
    rows = [line.split() for line in tree.splitlines()[1:]]
    return {(row[0], row[1].removeprefix("v")) for row in rows}


def licence_texts(folder: Path) -> list[str]:
    """Those of any C library that the crate carries too."""
    files = sorted(
        path for path in folder.rglob("*") if path.is_file() and path.suffix != ".rs"
    )
    named = [path for path in files if path.name.lower().startswith(LICENCE_NAMES)]
    return [
        path.read_text(encoding="utf-8", errors="replace").strip() for path in named
    ]


def main() -> None:
    linked = linked_crates()
    host = cargo_host()
    metadata = json.loads(
        cargo("metadata", "--format-version", "1", "--filter-platform", host)
    )
    crates_by_text: dict[str, list[str]] = defaultdict(list)
    print("The program is linked with these crates.\n")
    for crate in metadata["packages"]:
        if (crate["name"], crate["version"]) not in linked:
            continue
        name = f"{crate['name']} {crate['version']}"
        print(
            f"{name}: {crate['license']}, {crate['repository'] or 'no repository given'}"
        )
        for text in dict.fromkeys(licence_texts(Path(crate["manifest_path"]).parent)):
            crates_by_text[text].append(name)
    for text, names in crates_by_text.items():
        print(f"\n{'-' * 78}\nFor {', '.join(names)}:\n\n{text}")


def cargo_host() -> str:
    return subprocess.check_output(
        ["rustc", "--print", "host-tuple"], text=True
    ).strip()


if __name__ == "__main__":
    main()
