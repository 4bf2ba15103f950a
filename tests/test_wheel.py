"""The wheel's metadata and licence files cover all the data in it."""

import re
import subprocess
import sys
import zipfile
from email import message_from_bytes
from fnmatch import fnmatch

import pytest

from assistant.encoder.files import NETWORK
from tests.support.paths import ROOT

IDENTIFIERS = {"CC BY 4.0": "CC-BY-4.0", "ODbL 1.0": "ODbL-1.0", "Unicode License v3": "Unicode-3.0"}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Its files' contents, with those of the .dist-info folder under "info/"."""
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as archive:
        return {re.sub(r".*\.dist-info/", "info/", name): archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def notices(wheel):
    """For each row: its patterns of files, its source and its licence."""
    rows = re.findall(r"^\| (`.*) \| (.*) \| (.*) \|", wheel["info/licenses/NOTICE.md"].decode(), re.MULTILINE)
    return [(re.findall("`(.*?)`", files), source, licence) for files, source, licence in rows]


def test_the_metadata_names_each_licence_and_its_text_is_there(wheel, notices):
    declared = set(message_from_bytes(wheel["info/METADATA"])["License-Expression"].split(" AND "))
    assert declared == {licence for _, _, licence in notices} - {"public domain"}
    for licence in declared:
        assert len(wheel["info/licenses/" + ("LICENSE" if licence == "MIT" else f"LICENSES/{licence}.txt")]) > 1000


def test_it_holds_the_network_but_not_what_only_training_reads(wheel):
    assert ("assistant/encoder/reader.onnx" in wheel) == NETWORK.exists()
    assert len(wheel.get("assistant/encoder/reader.onnx", b"")) < 8_000_000
    assert "domains/examples/trips.jsonl" in wheel
    assert not [name for name in wheel if name.startswith("domains/examples/talks/")]


def test_each_data_file_has_a_notice_that_agrees_with_its_header(wheel, notices):
    data = [name for name in wheel if not name.startswith("info/") and not name.endswith((".py", ".typed", ".md"))]
    assert "kb/world/data/roads/network.bin" in data
    for name in (name for name in data if not name.endswith(".gitattributes")):
        rows = [(source, licence) for files, source, licence in notices if any(fnmatch(name, each) for each in files)]
        assert rows, f"NOTICE.md does not cover {name}"
        if header := re.search(r"# Source: (.*)\s+# Licence: (.*)", wheel[name][:2000].decode(errors="replace")):
            said, terms = map(str.strip, header.groups())
            assert any(said in source and IDENTIFIERS.get(terms, terms) == licence for source, licence in rows), name
