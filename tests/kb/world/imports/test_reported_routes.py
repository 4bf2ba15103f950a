from contextlib import closing

import pytest

from assistant import Assistant
from kb.errors import KnowledgeBaseError
from kb.world.imports import reported
from kb.world.imports.air_routes import ImportedRoutes, import_routes
from kb.world.imports.reported import download, get_routes, snapshot
from kb.world.imports.reported.importer import ARCHIVES
from tests.kb.world.imports.standing_data import AIRPORTS, write_snapshots
from tests.support.serving import serving, whole

CODES = set(AIRPORTS.values())


@pytest.fixture
def folder(tmp_path):
    return write_snapshots(tmp_path / "archives", ARCHIVES)


@pytest.fixture
def server(folder, monkeypatch):
    """Serves the archives on loopback. Its `send` may spoil the second."""

    def respond(handler):
        send = handler.server.send if handler.path.endswith(ARCHIVES[1]) else whole
        send(handler, (folder / handler.path[1:]).read_bytes())

    with serving(respond, monkeypatch) as running:
        yield running


def held(home):
    with closing(ImportedRoutes(home)) as routes:
        return {f"{it.airline} {'-'.join(sorted(it[:2]))}" for it in routes.leaving(CODES) if it.reported}


def test_live_routes_are_kept_under_the_airline_that_sells_them(home, folder):
    imported = get_routes(home, folder, CODES, {"lufthansa": "LH"})
    assert held(home) == {"BA LHR-ORD", "LH BOS-FRA", "U2 LIS-LYS", "TP BOS-LIS", "Newcomer Air FRA-LIS"}
    assert imported.as_of == "2026-08" and [count for _, count in imported.skipped] == [8, 2, 2, 2]


def test_a_download_shows_its_progress_and_replaces_the_last(home, server):
    steps = []
    assert not get_routes(home, server.url, CODES, {}, progress=lambda _, done: steps.append(done)).replaced
    assert steps == sorted(steps) and (steps[0], steps[-1]) == (0, 1)
    assert get_routes(home, server.url, CODES, {}).replaced and "BA LHR-ORD" in held(home)


@pytest.mark.parametrize(
    ("send", "message"),
    [
        (lambda to, content: whole(to, content[:500], len(content)), "cut short"),
        (lambda to, content: whole(to, content[:500], None), "cut short"),
        (lambda to, content: whole(to, content.replace(b"BAW1,", b"BAW7,")), "damaged"),
        (lambda to, content: whole(to, b"<html>Sign in</html>"), "not a zip"),
        (lambda to, content: whole(to, content, 10**10), "larger than the limit"),
        (lambda to, content: whole(to, content * 100, None), "larger than the limit"),
        (lambda to, content: to.send_error(404), "Not Found"),
        (lambda to, content: None, "closed connection"),
        (lambda to, content: to.rfile.read(1), "timed out"),
    ],
)
def test_a_bad_transfer_changes_nothing(home, folder, server, monkeypatch, send, message):
    get_routes(home, folder, CODES, {})
    before = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    monkeypatch.setattr(download, "LARGEST_BYTES", 50_000)
    monkeypatch.setattr(download, "SILENCE_SECONDS", 0.1 if message == "timed out" else 60)
    server.send = send
    with pytest.raises(KnowledgeBaseError, match=message):
        get_routes(home, server.url, CODES, {})
    assert {path: path.read_bytes() for path in home.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize(("module", "limit"), [(download, "LONGEST_SECONDS"), (snapshot, "LARGEST_UNPACKED_BYTES")])
def test_the_limits_on_time_and_on_unpacking(home, server, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, -1)
    with pytest.raises(KnowledgeBaseError, match="the limit"):
        get_routes(home, server.url, CODES, {})
    assert not home.exists()


def test_a_folder_that_lacks_an_archive_names_both(home, folder):
    (folder / ARCHIVES[0]).unlink()
    with pytest.raises(KnowledgeBaseError, match=" and .*".join(ARCHIVES)):
        get_routes(home, folder, CODES, {})
    with pytest.raises(KnowledgeBaseError, match="No such file"):
        get_routes(home, folder / "nowhere", CODES, {})


def test_the_users_own_routes_of_that_name_are_kept(home, folder):
    (folder / "world-routes.csv").write_text("BA,LHR,BOS")
    import_routes(home, folder / "world-routes.csv", "2026", CODES)
    with pytest.raises(KnowledgeBaseError, match="--name"):
        get_routes(home, folder, CODES, {})


@pytest.fixture
def chat(home, kb_path, server, monkeypatch):
    monkeypatch.setattr(reported, "ADDRESS", server.url)
    monkeypatch.setattr("domains.airways.ensure_built", lambda *_: kb_path)
    with closing(Assistant(home=home, kb=kb_path)) as assistant:
        conversation = assistant.conversation()
        conversation.may_write = True
        yield lambda text: conversation.say(text).text


@pytest.mark.parametrize("need", ["flights from Chicago to London", "does Lufthansa serve Boston"])
def test_the_chat_offers_the_routes_when_they_are_needed_and_fetches_them_after_a_yes(home, chat, need):
    assert "download" not in chat("flights from Boston to Denver")
    assert "download" in chat(need) and not held(home)
    assert "10 reported routes" in chat("yes")
    assert "reported as of August 2026" in chat(need)


@pytest.mark.parametrize("reply", ["no", "what is the capital of Peru"])
def test_nothing_is_fetched_without_a_yes_and_the_offer_is_made_once(home, chat, reply):
    chat("flights from Chicago to London")
    chat(reply)
    assert "download" not in chat("flights from Lyon to Lisbon")
    chat("yes")
    assert not held(home)


def test_the_chat_goes_on_after_a_failed_download(chat, server):
    server.send = lambda to, _: to.send_error(503)
    chat("flights from Chicago to London")
    assert "Cannot download" in chat("yes") and "Lima" in chat("what is the capital of Peru")
