"""The part of `whichway train --output` that learns forms."""

import argparse
from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from assistant.encoder.files import folder_in
from assistant.english.words import counted
from assistant.faults import printable
from assistant.interfaces.cli.options import open_assistant, progress_bar
from assistant.settings import default_home

if TYPE_CHECKING:
    from assistant.learning.examples import Example

MAX_LISTED = 20


def learned_forms(arguments: argparse.Namespace, examples: Sequence["Example"]) -> dict[str, object]:
    """The model's part for the forms among the examples. It says what was learned."""
    from assistant.forms.form import PART
    from assistant.learning.forms.training import FormTraining

    encoder = folder_in(default_home())
    with closing(open_assistant(arguments)) as assistant, progress_bar("Learning the forms") as progress:
        training = FormTraining(assistant, encoder, arguments.seed, progress)
        learned = training.run(examples)
    for name, slots in learned.forms.items():
        told = f"Learned the form {name} from {counted(training.counts[name], 'example')}"
        print(printable(f"{told}, with {'the slots ' + ', '.join(sorted(slots)) if slots else 'no slots'}."))
    for reason in training.left_out[:MAX_LISTED]:
        print(printable(f"Left out {reason}."))
    if (more := len(training.left_out) - MAX_LISTED) > 0:
        print(f"Left out {more:,} more.")
    if not encoder:
        print("That was without the encoder, which makes forms more accurate. `whichway encoder get` fetches it.")
    return {PART: learned.to_json()}
