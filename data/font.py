"""Makes the two weights of the font that pictures are lettered in."""

import argparse
from pathlib import Path

from fontTools import subset

# Latin with its accents and Vietnamese, Greek, Cyrillic, punctuation, currencies and arrows.
LETTERS = "20-7E,A0-24F,259,2BB-2BC,300-328,384-3CE,400-45F,490-491,1E00-1EFF"
SIGNS = "2010-2026,2032-2033,20AC,2116,2122,2190-2194,2212,2605,2665,2713"
WEIGHTS = {"Inter-Regular": "font-regular.ttf", "Inter-SemiBold": "font-bold.ttf"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("web", type=Path, help="the folder web/ of inter-ui")
    folder = parser.parse_args().web
    # Pictures take only outlines, advances and kerning.
    options = subset.Options(
        layout_features=["kern"], hinting=False, name_IDs=[0, 1, 2, 13, 14]
    )
    for source, name in WEIGHTS.items():
        font = subset.load_font(folder / f"{source}.woff2", options)
        subsetter = subset.Subsetter(options)
        subsetter.populate(unicodes=subset.parse_unicodes(f"{LETTERS},{SIGNS}"))
        subsetter.subset(font)
        target = Path(__file__).parent / name
        subset.save_font(font, target, options)
        print(f"{name}: {target.stat().st_size} bytes")


if __name__ == "__main__":
    main()
