import json

import pytest

from assistant.parser.model import FORMAT_VERSION, UNTRAINED, Model, ModelError


def test_saved_weights_load_again(tmp_path):
    Model({"skip = café": 1.234, "unlikely": 0.0}, 1.5).save(path := tmp_path / "weights.json")
    loaded = Model.load(path)
    assert (loaded.weights, loaded.temperature) == ({"skip = café": 1.23, "unlikely": 0.0}, 1.5)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "cannot be read"),
        ("[]", "cannot be read"),
        ('{"version": 1}', "cannot be read"),
        (json.dumps({"version": FORMAT_VERSION + 1}), "newer Whichway"),
    ],
)
def test_an_unusable_file_is_named(tmp_path, content, complaint):
    (path := tmp_path / "odd.json").write_text(content)
    with pytest.raises(ModelError, match=rf"odd\.json .*{complaint}"):
        Model.load(path)


def test_a_higher_temperature_is_less_sure_and_large_scores_do_not_overflow():
    cold, warm = (Model(temperature=each).probabilities([5_002.0, 5_000.0]) for each in (1, 2))
    assert cold == pytest.approx([0.881, 0.119], abs=1e-3)
    assert warm == pytest.approx([0.731, 0.269], abs=1e-3)


def test_the_shipped_weights_leave_the_untrained_priors_alone(assistant):
    for name, weight in Model.load().weights.items():
        if name.startswith(UNTRAINED):
            assert weight == pytest.approx(assistant.parser.priors[name], abs=0.01)


def test_a_model_file_carries_its_parts(tmp_path):
    Model(parts={"lexicon": [["ville", "city"]]}).save(path := tmp_path / "weights.json")
    assert Model.load(path).parts == {"lexicon": [["ville", "city"]]}
