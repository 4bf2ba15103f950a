import pytest

from domains.travel.head_count import head_counts


@pytest.mark.parametrize(
    ("said", "others", "names_the_speaker"),
    [
        ("me and my wife", 1, True),
        ("him his wife three children and the nanny", 6, False),
        ("myself and the twins", 2, True),
        ("my parents and i", 2, True),
        ("one friend and my sister", 2, False),
        ("2 adults and a baby", 3, False),
        ("my 6 year old son", 1, False),
        ("at 9 am in 2027", 0, False),
        ("", 0, False),
    ],
)
def test_people_are_counted_once_and_other_numbers_not_at_all(said, others, names_the_speaker):
    assert head_counts(said.split()) == (others, names_the_speaker)
