"""Print the tables of docs/benchmarks.md. Progress goes to standard error."""

from argparse import ArgumentParser

from . import features, provers

PARTS = {"provers": provers, "features": features}

if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", choices=PARTS, help="run one part (default: both)")
    for part in PARTS.values():
        part.add_options(parser)
    options = parser.parse_args()
    for name, part in PARTS.items():
        if options.only in (None, name):
            print(part.report(options), flush=True)
