"""`whichway encoder get`, and the same at a first run."""

import argparse
from pathlib import Path

from assistant.encoder import files
from assistant.faults import printable
from assistant.interfaces.cli.options import Commands, add_command, knowledge_base, progress_bar
from assistant.settings import default_home

TITLE = f"Getting the encoder {files.NAME} from Hugging Face, once"
FRAME_SECONDS = 0.1


def register(commands: Commands) -> None:
    encoder = commands.add_parser("encoder", help="fetch the pretrained encoder")
    actions = encoder.add_subparsers(required=True, metavar="ACTION")
    get = add_command(actions, "get", run_get, f"download {files.NAME} from Hugging Face into the home folder")
    get.add_argument("--from", dest="source", type=Path, metavar="FOLDER", help="copy it from this folder instead")


def run_get(arguments: argparse.Namespace) -> int:
    from assistant.encoder.fetching import fetch

    with progress_bar(TITLE) as progress:
        is_new = fetch(default_home(), arguments.source, progress)
    print(printable(f"The encoder is {'now' if is_new else 'already'} in {default_home() / files.FOLDER}."))
    if named := files.named_folder():
        print(printable(f"While {files.VARIABLE} is set, {named} is used instead."))
    return 0


def prepare(arguments: argparse.Namespace) -> Path | None:
    """Gives the knowledge base, unless the user has a database. A first run downloads the encoder meanwhile."""
    home = default_home()
    if not files.is_due(home):
        return arguments.kb if arguments.db else knowledge_base(arguments)
    from threading import Thread

    from assistant.encoder.fetching import fetch

    steps: list[tuple[str, float]] = []
    faults: list[files.EncoderError] = []

    def fetch_behind() -> None:
        try:
            fetch(home, None, lambda step, done: steps.append((step, done)), is_first_run=True)
        except files.EncoderError as error:
            faults.append(error)

    fetching = Thread(target=fetch_behind, daemon=True)
    fetching.start()
    kb = arguments.kb if arguments.db else knowledge_base(arguments)
    with progress_bar(TITLE) as progress:
        while True:
            fetching.join(FRAME_SECONDS)
            progress(*(steps[-1] if steps else ("Waiting", 0.0)))
            if not fetching.is_alive():
                break
    for fault in faults:
        files.warn(f"{fault} {files.WITHOUT} `whichway encoder get` fetches the encoder later.")
    return kb
