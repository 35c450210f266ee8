"""`medu train`."""

import logging
import os
import sys
from argparse import ArgumentParser, Namespace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from recognition.training import pretrained

METHODS = ("medu", "deep-mml", "cnn-end2end", "trad-ml", "small-cnn", "vit")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, help="a folder of labelled crops or annotated pages")
    parser.add_argument("--output", metavar="DIR", type=Path, required=True, help="a run cut short goes on in it")
    parser.add_argument("--source", choices=("facsimile", "photo"), default="facsimile", help="what the images show")
    parser.add_argument("--method", choices=METHODS, default="medu")
    parser.add_argument("--segmentation", choices=("medu", "paper"), default="medu")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--effort", type=float, default=1.0, help="a share of the usual number of steps")
    vit = parser.add_argument_group("for --method vit", "WEIGHTS is a name on Hugging Face, or a folder")
    vit.add_argument("--vit", metavar="WEIGHTS", default=pretrained.VIT, help="default: %(default)s")
    vit.add_argument("--masks", action="store_true", help="lift each sign off its background with SAM2")
    vit.add_argument("--sam2", metavar="WEIGHTS", help=f"implies --masks; default: MEDU_SAM2, or {pretrained.SAM2}")
    vit.add_argument("--morphology", action="store_true", help="implies --masks; SAM2 sees black and white")
    parser.add_argument(
        "--any-script", action="store_true", help="rebuild the embedder for other scripts; DATA is unused"
    )
    parser.add_argument(
        "--from-scratch",
        metavar="LATIN_FONTS",
        type=Path,
        nargs="?",
        const=Path(),
        help="rebuild the source's shipped model from the model card's DATA; for facsimiles, name fonts for notes",
    )


def run(options: Namespace) -> int:
    from recognition.engine.contract import Source
    from recognition.engine.model import Model
    from recognition.training import labelled, methods

    masks = options.masks or options.sam2 or options.morphology
    sam2 = options.sam2 or os.environ.get("MEDU_SAM2") or pretrained.SAM2
    choice = pretrained.Choice(options.vit, sam2 if masks else None, options.morphology)
    if options.method != "vit" and choice != pretrained.Choice():
        sys.exit("medu train: --vit, --masks, --sam2 and --morphology are for --method vit.")
    if options.method == "vit" and not pretrained.has_extra():
        sys.exit('medu train: this needs an extra. Use `./run train`, or in the checkout: pip install ".[surfaces]"')
    if (options.from_scratch or options.any_script or options.method != "medu") and find_spec("torch") is None:
        sys.exit('medu train: this needs torch. Use `./run train`, or in the checkout: pip install ".[train]"')
    if Model(options.output).exists() and not options.from_scratch:
        sys.exit(f"medu train: {options.output} already holds a model. Name another folder.")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("recognition").setLevel(logging.INFO)
    how = methods.Run(options.output, Source(options.source), options.seed, options.effort, choice)
    try:
        if options.any_script:
            import_module("recognition.training.any_script").train(options.output, options.seed, options.effort)
        elif options.from_scratch and how.source is Source.PHOTO:
            _rebuild_for_photographs(options)
        elif options.from_scratch:
            _rebuild(options)
        else:
            pages = labelled.load(options.data, how.source)
            methods.train(options.method, pages, how, with_detector=options.segmentation == "medu")
    except ValueError as error:
        sys.exit(f"medu train: {error}")
    print(f"The model is in {options.output}.")
    return 0


def _rebuild(options: Namespace) -> None:
    from recognition.training.recipe import Recipe, train

    lettering = tuple(sorted(options.from_scratch.glob("*.[ot]tf")))
    if not lettering:
        raise ValueError(f"{options.from_scratch} holds no .ttf or .otf font.")
    _require(options.data, "fonts", "texts", "handcopies")
    train(Recipe(options.data, lettering, options.output, options.seed, options.effort))


def _rebuild_for_photographs(options: Namespace) -> None:
    from recognition.training.photographs import recipe, unas

    _require(options.data, "fonts", "texts", unas.FOLDER)
    recipe.train(recipe.Recipe(options.output, seed=options.seed, effort=options.effort, data=options.data))


def _require(data: Path, *parts: str) -> None:
    for part in parts:
        if not (data / part).is_dir():
            raise ValueError(f"{data} has no folder {part}.")
