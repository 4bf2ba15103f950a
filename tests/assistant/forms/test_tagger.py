"""Forms that are learned from examples."""

from contextlib import closing
from itertools import product
from random import Random

import numpy as np
import pytest

from assistant import Assistant, InputError, Model, ModelError, Slot, SlotForm
from assistant.forms.network import Numbered, initial_weights, span_chances, span_scores
from assistant.interfaces.cli import main
from assistant.learning.examples import example_of, read_examples
from assistant.learning.forms.examples import Unreachable, form_examples
from assistant.learning.forms.recombination import Recombiner
from tests.support.command import evaluate, last_replies, whichway, write_examples

PLANTS = ["roses", "tomatoes", "lemon tree", "lawn", "herb garden", "orchids", "ferns"]
LENGTHS = ["ten minutes", "5 minutes", "an hour", "30 seconds"]
WORDINGS = {
    "Water": ["water the {plant} for {length}", "please give the {plant} {length} of water", "sprinkle my {plant}"],
    "Moisture": ["how wet is the {plant}", "check the soil of my {plant} please", "tell me if the {plant} is dry"],
}


def lines(count):
    random = Random(0)
    for form, wordings in WORDINGS.items():
        for wording in wordings * count:
            slots = {"plant": random.choice(PLANTS), "length": random.choice(LENGTHS)}
            slots = {name: value for name, value in slots.items() if name in wording}
            yield {"text": wording.format(**slots), "form": form, "slots": slots}


@pytest.fixture(scope="module", autouse=True)
def briefer_training():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("assistant.learning.forms.training.MOST_OTHERS", 300)
        patch.setattr("assistant.learning.forms.training.NETWORKS", 2)
        yield


@pytest.fixture(scope="module")
def garden(tmp_path_factory):
    """Trained without the encoder or a knowledge base."""
    folder = tmp_path_factory.mktemp("garden")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WHICHWAY_HOME", str(folder))
        examples = write_examples(
            folder / "garden.jsonl", [*lines(4), {"text": "water it", "form": "Water", "slots": {"plant": "fig"}}]
        )
        told = whichway("train", "--domains", "", "--output", folder / "garden.json", examples)
    assert "Learned the form Water from 12 examples, with the slots length, plant." in told
    assert "Left out garden.jsonl:25: the text does not have “fig” for the slot plant." in told
    assert "Now read rightly: 24 of 25 examples." in told
    return folder / "garden.json"


def test_a_learned_form_is_ranked_with_the_other_domains(garden, kb_path):
    new, edit = "water the Blue Agave for two hours", "sprinkle my roses / for 5 minutes"
    others = {"capital of peru": "geography", "fly to denver": "travel", "who painted the scream": None}
    replies = last_replies([new, edit, *others], "--weights", garden, "--kb", kb_path, "--never-ask", "--no-learn")
    assert replies[new]["form"] == {"name": "Water", "slots": {"plant": "Blue Agave", "length": "two hours"}}
    assert replies[edit]["form"]["slots"] == {"plant": "roses", "length": "5 minutes"}
    assert {text: replies[text].get("domain") for text in others} == others


def test_a_denial_is_confirmed_and_a_correction_keeps_to_its_form(garden, talk):
    with closing(Assistant(domains=[], model=Model.load(garden))) as assistant:
        assert talk(assistant.conversation(), "sprinkle my lawn").act == "answer"
        assert talk(assistant.conversation(), "don't sprinkle my lawn").act != "answer"
        reply = talk(assistant.conversation(), "water the roses for an hour / actually it is the lawn")
        assert reply.fields["form"] == {"name": "Water", "slots": {"plant": "lawn", "length": "an hour"}}


@pytest.mark.parametrize(
    ("label", "complaint"),
    [({"form": "Water", "slot": {"plant": "fig"}}, 'not "slot"'), ({"slots": {"plant": "fig"}}, 'its "form"')],
)
def test_values_that_would_be_lost_are_refused(tmp_path, label, complaint):
    with pytest.raises(InputError, match=f"line 1: .*{complaint}"):
        read_examples(write_examples(tmp_path / "a.jsonl", [{"text": "water the fig"} | label]))


def test_eval_reads_the_same_lines(garden):
    examples = garden.with_suffix(".jsonl")
    assert evaluate([examples], "--weights", garden, "--domains", "")[examples]["accuracy"] == 96  # but for the fig


def test_a_declared_form_keeps_its_types_and_gains_the_wording(garden, talk):
    slots = [Slot("plant", str, said="the {}"), Slot("length", int, "For how many minutes?", said="for {} minutes")]
    form = SlotForm("Water", "irrigate", slots, action=lambda plant, length: f"{plant} {length + 1}")
    with closing(Assistant(domains=[form], model=Model.load(garden))) as assistant:
        assert talk(assistant.conversation(), "sprinkle my lawn / 3 / yes").text == "Done. lawn 4"
        reply = talk(assistant.conversation(), "please give the ferns ten minutes of water")
        assert reply.text == "Shall I irrigate the “ferns” for 10 minutes?"
        assert "plant “ferns”" in reply.explain()
        assert talk(assistant.conversation(), "water " * 70).act == "decline"
    assert form.tagger is None  # the declaration may serve another assistant


def test_with_the_encoder(encoder, tmp_path, monkeypatch, talk):
    monkeypatch.setenv("WHICHWAY_ENCODER", str(encoder))
    whichway(
        "train", "--domains", "", "--output", tmp_path / "m.json", write_examples(tmp_path / "few.jsonl", lines(2))
    )
    with closing(Assistant(domains=[], model=Model.load(tmp_path / "m.json"), encoder=encoder)) as assistant:
        reply = talk(assistant.conversation(never_ask=True), "is the cactus dry")
        assert reply.fields["form"] == {"name": "Moisture", "slots": {"plant": "cactus"}}
    with pytest.raises(ModelError, match="need the encoder"):
        Assistant(domains=[], model=Model.load(tmp_path / "m.json"), encoder=False)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ({"slots": {"plant": "tulips"}}, "bad.jsonl:1: the text does not have “tulips” for the slot plant"),
        ({"slots": {"plant": 3}}, "line 1: Expected `str`, got `int`"),
        ({"form": "arithmetic"}, "arithmetic is a domain of another kind"),
        ({"text": "very " * 61}, "needs from 1 to 60 words"),
    ],
)
def test_a_bad_example_is_refused_by_its_line(tmp_path, capsys, line, complaint):
    path = write_examples(tmp_path / "bad.jsonl", [{"text": "water the roses", "form": "Water"} | line])
    assert main(["train", "--domains", "arithmetic", "--output", str(tmp_path / "m.json"), str(path)]) == 2
    assert complaint in capsys.readouterr().err and not (tmp_path / "m.json").exists()


def test_a_damaged_model_is_refused():
    with pytest.raises(ModelError, match="Train them again"):
        Assistant(domains=[], model=Model(parts={"forms": {"version": 1}}))


def test_values_that_are_alike_take_different_places():
    line = {"text": "rate it 6 of 6", "form": "Rate", "slots": {"score": "6", "best": "6"}}
    [example] = form_examples(example_of(line))
    assert list(example.places()) == [(8, 9, "score"), (13, 14, "best")]
    with pytest.raises(Unreachable):
        list(form_examples(example_of(line | {"text": "rate it 6"})))


def test_a_copy_fills_no_slot_twice():
    examples = [each for line in lines(3) if line["form"] == "Water" for each in form_examples(example_of(line))]
    copies = list(Recombiner(examples, Random(0)).copies(200))
    assert len({copy.text for copy in copies}) > 3 * len(examples)
    assert all(len({piece.slot for piece in copy.pieces}) == len(copy.pieces) for copy in copies)


def segmentations(length, slots, start=0):
    if start == length:
        yield ()
        return
    yield from segmentations(length, slots, start + 1)
    for last, slot in product(range(start, length), range(slots)):
        yield from (((start, last, slot), *rest) for rest in segmentations(length, slots, last + 1))


def test_the_chances_and_gradients_are_those_of_listing_every_segmentation():
    random = np.random.default_rng(0)
    weights = {
        name: array + 0.1 * random.standard_normal(array.shape)
        for name, array in initial_weights(5, 3, 2, 2, random).items()
    }
    row = Numbered(random.standard_normal((4, 5)), np.array([[0, 0], [1, 1], [3, 2]]), np.array([[1, 2, 1]]))

    def totals():
        scores = span_scores(weights, [row])[0][0]
        return np.array([sum(scores[span] for span in spans) for spans in segmentations(4, 2)])

    scores, backward = span_scores(weights, [row])
    chances, expected = span_chances(scores), np.zeros((4, 4, 2))
    for spans, chance in zip(segmentations(4, 2), np.exp(totals() - np.logaddexp.reduce(totals())), strict=True):
        for span in spans:
            expected[span] += chance
    assert np.allclose(chances[0], expected, atol=1e-5)
    for name, gradient in backward(chances)[0].items():
        step, ends = 2e-3 * gradient / np.linalg.norm(gradient), []
        for shift in (step, -2 * step):
            weights[name] += shift
            ends.append(np.logaddexp.reduce(totals()))
        weights[name] += step
        assert (ends[0] - ends[1]) / 4e-3 == pytest.approx(np.linalg.norm(gradient), rel=0.01), name
