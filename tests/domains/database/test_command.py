"""`--db` as a user meets it."""

import json
import subprocess
import sys

import pytest
from sqlalchemy import make_url

from assistant.databases import folder_of
from assistant.interfaces.cli import main
from domains.database.sample import sample_in
from tests.kb.query.shop import fill
from tests.support.command import whichway

COUNT = "show count(customers)"
BILLS = """
CREATE TABLE bills (id INT PRIMARY KEY, amount NUMERIC(8, 2), due DATE);
INSERT INTO bills VALUES (1, 999.90, '2024-03-02'), (2, 0.20, '2024-04-01')
"""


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


def test_a_server_answers_and_its_password_is_kept_nowhere(server, home):
    url = make_url(server())
    url = url.set(password=url.password or "s3cret-word")
    fill(where := url.render_as_string(hide_password=False), BILLS, {})
    lines = ["what's in here?", "show bills.*", "/why", "show sum(amount)", "rent means amount", "weather"]
    printed = whichway("--db", where, stdin="\n".join(lines))
    assert "1,000.10" in printed and "SELECT" in printed
    reply = json.loads(whichway("ask", "--json", "--db", where, "show bills.amount, due order due"))
    assert reply["table"]["rows"] == [[999.9, "2024-03-02"], [0.2, "2024-04-01"]]
    stored = b"".join(bytes(path) + path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"rent" in stored and url.password.encode() not in stored + printed.encode()
