import pytest


@pytest.mark.parametrize(
    "said",
    [
        ("density of spain", "density of france", "and together"),
        ("population of spain", "population of madrid", "and together"),
        ("calling code of spain", "how does france compare"),
        ("population of each country in oceania", "how does chile compare"),
        ("which ocean is west of ireland", "what about france or germany"),
        ("four largest countries by area", "capital of the middle one"),
    ],
)
def test_a_follow_up_that_makes_no_sense_is_not_answered(assistant, said):
    conversation = assistant.conversation()
    *before, last = (conversation.say(text).act for text in said)
    assert set(before) == {"answer"} and last != "answer"


def test_the_only_one_is_asked_again_of_two_places(assistant):
    conversation = assistant.conversation()
    conversation.say("is french the only language in canada")
    assert conversation.say("what about france or germany").values == [{"boolean": False}]
