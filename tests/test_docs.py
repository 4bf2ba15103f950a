"""What the README and docs/ show is true.

A fenced block that holds a message ("> ...") is replayed, about the sample database if its language is "database", and
Python that uses the public API is run. Blocks with a title belong to the tutorials, which have tests of their own.
"""

import argparse
import ast
import json
import re
from contextlib import closing

import pytest

from assistant import Assistant
from assistant.interfaces.chat.commands import COMMANDS
from assistant.interfaces.chat.transcript import parse_transcript
from assistant.interfaces.cli import argument_parser
from assistant.interfaces.cli.protocol import Server
from tests.support.markdown import blocks
from tests.support.paths import ROOT
from tests.support.replaying import check_transcript

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCKS = [block for page in PAGES for block in blocks(page) if not block.title]
CONVERSATIONS = [block for block in BLOCKS if re.search("^> ", block.text, re.MULTILINE)]
PROGRAMS = [block for block in BLOCKS if block.language == "python"]


@pytest.mark.parametrize("block", CONVERSATIONS, ids=str)
def test_conversation(block, kb_path, home, request):
    transcript = parse_transcript([""] * block.line + block.text.splitlines(), block.path)
    subject = {"kb": kb_path}
    if block.language == "database":
        subject = {"db": "sample", "encoder": request.getfixturevalue("encoder")}
    with closing(Assistant(home=home, learn=True, **subject)) as assistant:
        check_transcript(transcript, assistant)


@pytest.mark.parametrize("block", PROGRAMS, ids=str)
def test_program(block, kb_path, monkeypatch):
    """A sketch of the inner packages leaves names undefined, so only its imports are run."""
    monkeypatch.setattr("kb.world.store.ensure_built", lambda *_: kb_path)
    program = ast.parse(block.text)
    if "from assistant import" not in block.text:
        program.body = [line for line in program.body if isinstance(line, ast.Import | ast.ImportFrom)]
    exec(compile(program, str(block), "exec"), {})


def test_the_protocol_example(assistant):
    [exchange] = [block for block in blocks(ROOT / "docs" / "protocol.md") if block.title == "exchange"]
    request, shown = exchange.text.splitlines()
    reply = Server(assistant.conversation).reply_to(request.encode())
    assert json.loads(shown).items() <= reply.to_json().items()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text(encoding="utf-8"))
    for target, anchor in links:
        path = page.parent / (target or page.name)
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], target


def test_every_command_is_documented():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    [commands] = [action for action in argument_parser()._actions if isinstance(action, argparse._SubParsersAction)]
    names = [f"whichway {name}" for name in commands.choices] + [f"`/{command.name}" for command in COMMANDS]
    assert [name for name in names if name not in text] == []
