"""Training teaches a reading that the priors rank second: that "double 3 plus 4" doubles the whole sum."""

import json
import os
import subprocess
import sys

import pytest

from assistant import Assistant
from assistant.faults import InputError
from assistant.learning.evaluation import Attempt, Evaluation, evaluate
from assistant.learning.examples import example_of, read_examples
from assistant.learning.learner import Case, Optimizer
from assistant.learning.training import SEARCH, case_in, train
from assistant.learning.trials import LUCKY_WEIGHT, Trial, trials
from assistant.parser.model import NAMESAKE_GAP, Model
from assistant.parser.rules import rule
from tests.assistant.parser.toys import in_scope, toy_parser
from tests.support.command import write_examples
from tests.support.markdown import blocks
from tests.support.paths import EXAMPLES, ROOT

SEEN = [(one, other) for one in range(3, 9) for other in range(3, 9)]
UNSEEN = [(11, 40), (25, 13), (70, 19)]


def meaning(one, other):
    return {"meaning": f'calc("*", 2, calc("+", {one}, {other}))'}


def answer(one, other):
    return {"values": [{"number": 2 * (one + other)}]}


def several_meanings(one, other):
    """Only the right one is in every set."""
    wrong = f'calc("+", calc("*", 2, {one}), {other})' if one % 2 else f'calc("+", {one}, {other})'
    return {"meanings": [wrong, meaning(one, other)["meaning"]]}


def lines(pairs, label):
    return [{"text": f"double {one} plus {other}"} | label(one, other) for one, other in pairs]


@pytest.fixture(autouse=True)
def one_worker(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 1)


@pytest.fixture(scope="module")
def untrained(kb_path, tmp_path_factory):
    return Assistant(home=tmp_path_factory.mktemp("home"), kb=kb_path, model=Model())


@pytest.mark.parametrize("label", [meaning, answer, several_meanings])
def test_training_improves_on_the_priors_for_unseen_messages(untrained, kb_path, home, label):
    unseen = list(map(example_of, lines(UNSEEN, answer)))
    before = evaluate(untrained, unseen)
    assert (before.share("right"), before.share("reachable")) == (0, 1)
    model = train([example_of(line, kb_path) for line in lines(SEEN, label)], home)
    assert evaluate(Assistant(home=home, kb=kb_path, model=model), unseen).share("right") == 1


def test_the_same_seed_gives_the_same_weights(kb_path, tmp_path):
    """Each run is a process of its own, since the order of a set changes from one to the next."""
    own = [path.read_text("utf-8").splitlines()[:3] for path in sorted(EXAMPLES.glob("*.jsonl"))]
    path = write_examples(tmp_path / "mixed.jsonl", [json.loads(line) for some in own for line in some])

    def weights(hashing):
        command = ["train", "--kb", kb_path, "--seed", "1", "--output", tmp_path / "weights.json", path]
        environment = os.environ | {"PYTHONHASHSEED": hashing}
        subprocess.run([sys.executable, "-m", "assistant", *command], env=environment, check=True, capture_output=True)
        return json.loads((tmp_path / "weights.json").read_bytes())

    assert weights(hashing="1") == weights(hashing="2")


def test_another_seed_gives_other_weights(whichway, tmp_path):
    examples = tmp_path / "few.jsonl"
    examples.write_bytes(b"".join((EXAMPLES / "arithmetic.jsonl").read_bytes().splitlines(keepends=True)[::20]))
    for seed in "12":
        assert whichway("train", "--seed", seed, "--output", tmp_path / seed, examples).status == 0
    assert Model.load(tmp_path / "1").weights != Model.load(tmp_path / "2").weights


def test_train_and_eval_at_the_command_line(whichway, tmp_path, kb_path):
    seen, unseen = (write_examples(tmp_path / f"{len(pairs)}.jsonl", lines(pairs, answer)) for pairs in (SEEN, UNSEEN))
    before = whichway("eval", "--untrained", "--show", 1, unseen).out
    assert "read as: 2 * 11 + 40\n    right:   2 * (11 + 40)" in before and before.count("read as") == 1
    assert "messages 3  accuracy 0.0%  oracle 100.0%" in before
    assert whichway("train", "--output", tmp_path / "new.json", "--with-kb", kb_path, seen).status == 0
    assert "accuracy 100.0%" in whichway("eval", "--weights", tmp_path / "new.json", unseen).out


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("train --output new.json", "no examples"),
        ("train --output nowhere/new.json good.jsonl", "no folder"),
        ("train --output new.json good.jsonl bad.jsonl", "bad.jsonl, line 1"),
        ("train --output new.json --with-kb absent.sqlite good.jsonl", "absent.sqlite"),
        ("train --with-kb absent.sqlite good.jsonl", "need --output"),
        ("eval absent.jsonl", "absent.jsonl"),
    ],
)
def test_a_mistaken_command_says_why_and_keeps_the_old_weights(whichway, tmp_path, monkeypatch, arguments, complaint):
    monkeypatch.chdir(tmp_path)
    write_examples(tmp_path / "good.jsonl", lines(UNSEEN, answer))
    write_examples(tmp_path / "bad.jsonl", [{"text": "no label"}])
    (tmp_path / "new.json").write_text("old")
    status, _, error = whichway(*arguments.split())
    assert status == 2 and complaint in error
    assert (tmp_path / "new.json").read_text() == "old"


def test_a_file_as_windows_saves_it(tmp_path):
    line = '{"text": "São Paulo\u2028weather", "decline": true}'
    (path := tmp_path / "notepad.jsonl").write_bytes(f"{line}\r\n\r\n{line}".encode("utf-8-sig"))
    found = [(example.id, example.turns[0].text) for example in read_examples(path)]
    assert found == [(f"notepad.jsonl:{number}", "São Paulo\u2028weather") for number in (1, 3)]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_refused_with_the_remedy(tmp_path, encoding):
    (path := tmp_path / "old.jsonl").write_text('{"text": "São Paulo", "decline": true}', encoding=encoding)
    with pytest.raises(InputError, match="Save it again as UTF-8"):
        read_examples(path)


@pytest.mark.parametrize(
    "line",
    [
        "{",
        "[]",
        '{"decline": true}',
        '{"turns": [1]}',
        '{"text": "a", "values": ["Lima"]}',
        '{"text": "a", "decline": true, "now": "soon"}',
    ],
)
def test_a_malformed_line_is_reported_by_number(tmp_path, line):
    (path := tmp_path / "bad.jsonl").write_text(f'{{"text": "a", "decline": true}}\n{line}\n')
    with pytest.raises(InputError, match=r"bad\.jsonl, line 2: "):
        read_examples(path)


def test_the_documented_examples_each_have_a_right_reading(assistant):
    [block] = [block for block in blocks(ROOT / "docs" / "examples.md") if block.language == "jsonl"]
    examples = [example_of(json.loads(line)) for line in block.text.splitlines()]
    attempts = evaluate(assistant, examples).attempts
    assert [attempt.reachable for attempt in attempts] == [True] * sum(len(example.turns) for example in examples)


def test_a_reading_that_ignores_more_gets_no_credit_for_the_same_answer(context):
    rules = [rule("Root", "red fence", "whole"), rule("Root", "fence", "lucky")]
    readings = in_scope(toy_parser(rules, {"skip: content": -1, "skip: name": -1}), "red fence", context)
    assert [reading.meaning for reading in readings] == ["whole", "lucky"]
    assert case_in(
        Trial("red fence", {"values": []}, context, readings, [True, True], 0, [], None, None, [])
    ).right == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("text", "value", "weight"),
    [("does peru border chile", {"boolean": True}, LUCKY_WEIGHT), ("capital of peru", {"name": "Lima"}, 1)],
)
def test_a_yes_or_no_counts_for_less(untrained, context, text, value, weight):
    [trial] = trials(untrained.parser, context, example_of({"text": text, "values": [value]}), SEARCH)
    assert case_in(trial).weight == weight


def test_the_odds_among_namesakes_are_not_trained():
    optimizer = Optimizer({NAMESAKE_GAP: -2.0}, seed=0)
    optimizer.epoch([Case([{}, {NAMESAKE_GAP: 1.0, "other": 1.0}], [False, True], 1.0, [])])
    assert optimizer.weights[NAMESAKE_GAP] == -2 and optimizer.weights["other"] > 0


def test_the_temperature_makes_confidence_match_accuracy():
    """A lead of 2.2 is odds of nine to one, where three to one are earned."""
    cases = [Case([{"lead": 1.0}, {}], [right, not right], 1.0, []) for right in (True, True, True, False)]
    assert Optimizer({"lead": 2.2}, seed=0).best_temperature(cases) == 2.0
    assert Optimizer({"lead": 1.1}, seed=0).best_temperature(cases) == 1.0


def test_calibration_errors_in_different_bins_do_not_cancel():
    attempts = [Attempt(right, True, True, confidence, 0) for right, confidence in ((True, 0.2), (False, 0.8))]
    assert Evaluation(attempts).calibration_error == pytest.approx(0.8)
