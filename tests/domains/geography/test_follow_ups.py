import pytest


@pytest.mark.parametrize(
    "said",
    [
        ("density of spain", "density of france", "and together"),
        ("population of spain", "population of madrid", "and together"),
        ("calling code of spain", "how does france compare"),
        ("four largest countries by area", "capital of the middle one"),
    ],
)
def test_a_follow_up_that_makes_no_sense_is_not_answered(assistant, said):
    conversation = assistant.conversation()
    *before, last = (conversation.say(text).act for text in said)
    assert set(before) == {"answer"} and last != "answer"
