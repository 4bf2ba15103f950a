"""When the real encoder is loaded."""

import gc
import os
import shutil
import subprocess
import sys
import weakref
from contextlib import closing

import pytest

from assistant import Assistant, open_encoder
from assistant.encoder import files

TIDY, LOOSE = "what is the capital of Peru", "so erm my aunt was wondering what the capital of Peru might be"
HEAVY = {"huggingface_hub", "onnxruntime", "tokenizers", "torch"}
PROGRAM = "import sys; from assistant.interfaces.cli import main; main(sys.argv[1:]); print(*sys.modules)"


@pytest.mark.parametrize(
    ("words", "loaded"),
    [
        (("ask", TIDY), set()),
        (("ask", LOOSE), {"onnxruntime", "tokenizers"}),
        (("chat", "--json"), {"onnxruntime", "tokenizers"}),
    ],
)
def test_a_start_imports_only_what_it_needs(encoder, kb_path, words, loaded):
    command = [sys.executable, "-c", PROGRAM, *words, "--no-learn", "--kb", kb_path]
    environment = os.environ | {files.VARIABLE: str(encoder)}
    done = subprocess.run(command, env=environment, input="", capture_output=True, text=True, check=True)
    assert HEAVY & set(done.stdout.split()) == loaded and not done.stderr


@pytest.mark.parametrize("is_warm", [False, True])
def test_damage_after_the_start_never_crashes_a_turn(encoder, kb_path, tmp_path, capsys, is_warm):
    copy = shutil.copytree(encoder, tmp_path / "copy")
    with closing(Assistant(kb=kb_path, encoder=copy)) as assistant:
        if is_warm:
            assistant.warm_up()
        (copy / files.VOCABULARY).write_text("{}")
        conversation = assistant.conversation()
        assert conversation.say(LOOSE).act != "error" and "Lima" in conversation.say(TIDY).text
        assert (assistant.parser.reader is not None) == is_warm
    assert capsys.readouterr().err.count("is damaged") == (not is_warm)


def test_one_copy_is_shared_and_goes_with_its_last_holder(encoder, tmp_path):
    copy = shutil.copytree(encoder, tmp_path / "copy")
    first = open_encoder(copy)
    assert open_encoder(copy) is first
    gone = weakref.ref(first)
    del first
    gc.collect()
    assert gone() is None
