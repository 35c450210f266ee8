"""The `medu` command. Each subcommand imports only what it needs, so `medu read` starts without Django."""

import os
import sys
from argparse import ArgumentParser
from importlib import import_module
from importlib.metadata import version

COMMANDS = {
    "serve": "Start the web server and the workers.",
    "worker": "Start workers alone, for a server that runs with --no-workers.",
    "read": "Read hieroglyphs from images or PDFs, with no server.",
    "train": "Train a model on labelled signs.",
    "evaluate": "Measure how well a model names labelled signs.",
}
USAGE = "\n".join([
    "usage: medu COMMAND [--help]\n",
    *(f"  {name:10}{summary}" for name, summary in COMMANDS.items()),
    "  import    Bring in texts, catalogues, sign lists or IIIF pages.",
    "  export    Write the texts as CSV, xlsx, JSesh, TEI, PAGE, ALTO, COCO or IIIF.",
    "  release   Freeze the verified texts under a name, or list the releases.",
    "  backup    Write everything to one file, while people work.",
    "  restore   Check a backup, and load it into a new installation.",
    "  doctor    Check the installation, and say what to do.",
    "  help      List the other management commands.\n",
    "Every command that uses the database takes --data-dir DIR.",
])  # fmt: skip


def main() -> None:
    common = ArgumentParser(add_help=False, allow_abbrev=False)
    common.add_argument("--data-dir")
    options, arguments = common.parse_known_args()
    if options.data_dir:
        os.environ["MEDU_DATA_DIR"] = os.path.abspath(os.path.expanduser(options.data_dir))  # noqa: PTH100, PTH111
    os.environ["DJANGO_SETTINGS_MODULE"] = "medu.settings"
    match arguments:
        case [] | ["-h" | "--help"]:
            print(USAGE)
        case ["--version"]:
            print(version("medu"))
        case [name, *rest] if name in COMMANDS:
            command = import_module(f"medu.commands.{name}")
            parser = ArgumentParser(f"medu {name}", description=COMMANDS[name])
            command.add_arguments(parser)
            try:
                sys.exit(command.run(parser.parse_args(rest)))
            except BrokenPipeError:  # As when the output goes to `head`.
                os._exit(1)
        case _:
            import_module("django.core.management").execute_from_command_line(["medu", *arguments])
