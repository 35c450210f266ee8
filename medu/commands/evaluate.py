"""`medu evaluate`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from medu.commands.read import add_model, chosen_model
from recognition.training import labelled, methods
from recognition.training.evaluation import evaluate


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, help="a folder of labelled crops or annotated pages")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    add_model(parser)


def run(options: Namespace) -> int:
    model = chosen_model(options)
    seen = methods.pages_seen(model.folder)
    try:
        pages = {name: pieces for name, pieces in labelled.load(options.data, model.source).items() if name not in seen}
    except ValueError as error:
        sys.exit(f"medu evaluate: {error}")
    if not any(piece.labels for piece in labelled.pieces(pages)):
        sys.exit("medu evaluate: there is no labelled sign on a page that the model has not learnt from.")
    result = evaluate(model, labelled.pieces(pages))
    if options.format == "json":
        print(json.dumps({"pages": sorted(pages), **asdict(result)}))
        return 0
    print(f"{result.count} signs on {len(pages)} pages that the model has not learnt from")
    for name in ("accuracy", "balanced_accuracy", "top_five"):
        print(f"{name.replace('_', ' '):28}{getattr(result, name):7.1%}")
    print(f"{'accepted at 99% accuracy':28}{result.accepted_at_99:7.1%}")
    print(f"{'milliseconds for each sign':28}{result.milliseconds_each:7.2f}")
    print("\ngroup\tF1", *(f"{group}\t{f1:.2f}" for group, f1 in result.f1_by_group.items()), sep="\n")
    print(
        "\nsign\tF1\tcount", *(f"{c}\t{f1:.2f}\t{result.support[c]}" for c, f1 in result.f1_by_sign.items()), sep="\n"
    )
    return 0
