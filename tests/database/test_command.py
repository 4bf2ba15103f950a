"""`--db` as a user meets it."""

import json
import subprocess
import sys

import pytest

from assistant.databases import folder_of
from assistant.interfaces.cli import main
from domains.database.sample import sample_in
from tests.command import whichway

COUNT = "show count(customers)"


def test_nothing_of_the_world_is_built_or_loaded(home):
    program = "import sys; from assistant.interfaces.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", program, "ask", "--db", "sample", "--json", COUNT]
    reply, modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert json.loads(reply)["table"]["rows"] == [[20]]
    assert not {"kb.world.build", "kb.world.store", "domains.travel", "domains.geography"} & set(modules.split())
    assert [path.name for path in home.iterdir()] == ["databases"]


def test_each_database_has_its_own_lessons(tmp_path, capsys):
    one, other = (str(sample_in(tmp_path / name)) for name in "ab")

    def printed(*words):
        assert main(words) == 0
        return capsys.readouterr().out

    printed("ask", "--db", one, "postage means shipping")
    assert "postage" in printed("learned", "--db", f"sqlite:///{one}")
    assert "postage" not in printed("learned", "--db", other) + printed("learned")
    printed("forget", "--db", one, "--all")
    assert "postage" not in printed("learned", "--db", one)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:s3cret@db.example/shop",
        "postgresql+psycopg://ann:s3/cr@et?x@db.example/shop",
        "postgresql://ann@db.example/shop?password=s3cret&sslmode=require",
    ],
)
def test_a_password_has_no_part_in_the_folder(url, home):
    assert folder_of(url, home) == folder_of("postgresql://ann@db.example/shop", home)
    assert folder_of(url, home) != folder_of("postgresql://ann@db.example/stock", home)
    assert folder_of(url, home).name.startswith("shop-")


def test_a_saved_chat_replays(tmp_path):
    path = tmp_path / "chat.txt"
    whichway("--db", "sample", stdin=f"postage means shipping\n{COUNT}\nshow products where stock = 0\n/save {path}\n")
    assert "Smoky Lapsang" in path.read_text(encoding="utf-8")
    assert "1 as expected" in whichway("replay", "--db", "sample", path)


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--db", "nowhere.sqlite"], "nowhere.sqlite"), (["--db", "sample", "--kb", "x"], "not both")],
)
def test_a_wrong_option_is_one_line(options, cause, capsys, home):
    assert main(["ask", *options, COUNT]) == 2
    assert cause in capsys.readouterr().err
