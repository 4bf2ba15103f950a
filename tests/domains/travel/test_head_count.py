import pytest

from assistant.english.tokens import tokenize
from domains.travel.phrases.head_count import groups


@pytest.mark.parametrize(
    ("said", "heads", "has_the_speaker"),
    [
        ("me and my wife", 2, True),
        ("him, his wife, three children and the nanny", 6, False),
        ("myself and the twins", 3, True),
        ("my parents and i", 3, True),
        ("one friend and my sister", 2, False),
        ("2 adults and a baby", 3, False),
        ("my 6 year old son", 1, False),
        ("twenty two pupils and two staff", 24, False),
        ("Tom, Ann and me", 3, True),
        ("three couples", 6, False),
        ("us a trio", 3, True),
        ("my half a dozen students", 6, False),
    ],
)
def test_people_are_counted_once(said, heads, has_the_speaker):
    (group,) = groups(tokenize(said), said)
    assert (group.heads, group.has_the_speaker) == (heads, has_the_speaker)


@pytest.mark.parametrize(
    "said", ["at 9 am in 2027", "two bags and three nights", "visiting my aunt", "my son lives there", "the kids", ""]
)
def test_other_numbers_and_people_who_are_not_going_are_not_counted(said):
    assert all(group.are_hosts for group in groups(tokenize(said), said))
