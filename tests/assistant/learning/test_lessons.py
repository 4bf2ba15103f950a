"""What conversations teach, and what they must not. dialogs/learning/ shows the replies."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from assistant import Form, Model
from assistant.dialog.message import MAX_RANKINGS_KEPT
from assistant.english.tokens import tokenize
from assistant.learning.evaluation import evaluate
from assistant.learning.examples import example_of
from assistant.learning.induction import Inducer
from assistant.learning.learner import step
from assistant.learning.review import forget, learned_items
from assistant.parser.model import FAVOURED
from assistant.parser.search import THOROUGH
from tests.conftest import WEDNESDAY

ABUT = ("which states abut Texas", "I mean which states border Texas", "yes")
MAINE = ("population of portland", "the one in Maine")


def test_a_habit_outlasts_a_restart_and_can_be_changed(start):
    first = start()
    for _ in range(3):
        first.say(*MAINE)
    second = start()
    assert second.say("population of portland").text.startswith("Portland, Maine")
    assert second.say("population of Portland, Oregon").text.startswith("Portland, Oregon")
    for _ in range(3):
        second.say("population of portland", "no, the one in Oregon")
    assert second.say("population of portland").text.startswith("Portland, Oregon")


def test_one_odd_choice_is_not_taken_for_a_habit(pupil):
    pupil.say("population of paris", "no, the one in Texas")
    assert pupil.say("population of paris").text.startswith("Paris, France")


def test_choices_after_the_first_message_are_learned(pupil):
    pupil.say("I want to fly to Denver", "Portland", "Maine", "next friday", "2")
    assert pupil.learned() == ["a leaning to Portland, Maine", "a leaning to your reading of “next friday”"]


@pytest.mark.parametrize("regret", ["that's wrong", "undo"])
def test_regret_takes_a_lesson_back(pupil, regret):
    shipped = dict(pupil.assistant.parser.model.weights)
    pupil.say(*MAINE, regret)
    pupil.say("hello")
    assert (pupil.learned(), pupil.exported()) == ([], [])
    assert pupil.assistant.parser.model.weights == shipped


def test_undoing_the_regret_restores_it(pupil):
    pupil.say(*MAINE, "that's wrong", "undo")
    assert pupil.learned() == ["a leaning to Portland, Maine"]
    assert len(pupil.exported()) == 1


def test_undo_passes_over_a_repeat_but_not_over_a_setting(pupil):
    pupil.say(*ABUT)
    pupil.conversation.change_settings(replace(pupil.conversation.state.settings, units="imperial"))
    pupil.go_on("undo")
    assert pupil.learned() == ["“abut” means “border”"]
    pupil.go_on("say that again", "undo")
    assert pupil.learned() == []


@pytest.mark.parametrize(
    "messages",
    [
        ("capital of Australia",),
        ("capital of Australia", "that's wrong"),
        ("population of Ohio", "that figure is out of date"),
        ("population of portland", "cancel"),
        ("I want to fly to Denver",),
        ("population of Ohio", "I mean population of Texas"),
        ("flights to Bend", "I mean flights to Boise"),
        ("fly from Boston to Denver", "what about Miami"),
        ("what is the weather in Paris", "I mean what is the population in Paris", "no"),
    ],
)
def test_guesses_disputes_and_changes_of_mind_teach_nothing(pupil, messages):
    pupil.say(*messages)
    assert (pupil.learned(), pupil.exported()) == ([], [])


def test_an_unfinished_trip_is_a_label(pupil):
    assert pupil.say("I want to fly to Denver", "Boston").act == "clarify"
    [line] = pupil.exported()
    assert (line["text"], line["how"]) == ("I want to fly to Denver", "later answers")
    assert "Boston" in line["settled"]


def test_exported_lines_are_right_without_their_context(pupil):
    pupil.say(*ABUT)
    pupil.say("flights frumma Reno", "from Reno", "yes", "Denver")
    pupil.say("I live in Lyon", "start over", "I want to fly to Rome", "friday")
    pupil.say("capital of France", "and Springfield's population", "cancel", "how big is it", "1")
    lines = pupil.exported()
    assert [line["text"] for line in lines] == [ABUT[0], "flights frumma Reno", "I want to fly to Rome"]
    assert evaluate(pupil.assistant, map(example_of, lines)).misses == []


def test_a_wrong_rephrasing_is_put_right_by_the_next(pupil):
    pupil.say("what is the grobnik of Peru", "I mean what is the currency of Peru", "yes")
    pupil.say("what is the grobnik of Chile", "I mean what is the capital of Chile", "yes")
    assert "Madrid" in pupil.say("grobnik of Spain").text
    assert pupil.learned() == ["“grobnik” means “capital”"]


def test_forgetting_restores_the_shipped_behaviour_in_a_chat_that_is_open(start):
    chat, other = start(), start()
    shipped = dict(chat.assistant.parser.model.weights)
    other.say(*MAINE)
    other.say('"grobnik" means "currency"', '"grobnik" means "capital"')
    assert "Lima" in chat.say("grobnik of Peru").text
    for item in learned_items(other.log):
        forget(other.log, item)
    assert chat.say("grobnik of Peru").act != "answer"
    assert chat.assistant.parser.model.weights == shipped
    assert other.exported() == []


def test_lessons_are_worked_out_again_for_other_weights(start):
    old = start()
    for _ in range(3):
        old.say(*MAINE)
    old.say(*ABUT)
    old.say("population of Springfield", "2")
    shipped = Model.load()
    trained = {name: 1.05 * weight for name, weight in shipped.weights.items() if not name.startswith("lexicon: ")}
    new = start(model=Model(trained, edition="next"))
    assert new.say("population of portland").text.startswith("Portland, Maine")
    assert "Spain" in new.say("which countries abut France").text
    assert new.log.meta("edition") == "next"
    assert any(not feature.startswith(FAVOURED) for feature in new.log.weights())


def test_the_last_trip_comes_back_in_a_later_run(start):
    trip = start().say("fly from Portland, Maine to Paris in June").meaning
    later = start()
    later.say("fly from Rome to Oslo", "undo")
    assert later.say("my last trip").meaning == trip


def test_the_last_trip_outlasts_a_change_of_notation(pupil):
    trip = pupil.say("fly from Rome to Oslo on friday").meaning
    with pupil.log.file.writing() as connection:
        connection.execute("UPDATE turns SET meaning = 'voyage(1)'")
    assert pupil.say("my last trip").meaning == trip


def test_a_choice_with_more_after_it_is_learned(pupil):
    pupil.say("fly to Springfield", "Illinois, and on friday", "Boston")
    assert pupil.learned() == ["a leaning to Springfield, Illinois"]
    assert [line["text"] for line in pupil.exported()] == ["fly to Springfield"]


def test_an_inferred_word_that_misleads_is_dropped(pupil):
    pupil.say("flights frumma Reno", "to Reno", "yes")
    assert pupil.learned() == ["“frumma” means “to”"]
    assert "no longer assume" in pupil.say("flights frumma Reykjavik", "that's wrong").text
    assert pupil.learned() == []


def test_an_inferred_word_needs_two_conversations_and_no_refusal(pupil):
    pupil.say(*ABUT[:2], *ABUT[:2])
    assert pupil.learned() == []
    pupil.say(*ABUT[:2])
    assert pupil.learned() == ["“abut” means “border”"]
    guess = ("what is the grobnik of Peru", "I mean what is the capital of Peru")
    pupil.say(*guess, "no")
    pupil.say(*guess)
    assert pupil.say("grobnik of Chile").act != "answer"


def test_a_named_session_recalls_only_its_own(pupil):
    def last_trip(session, *messages):
        conversation = pupil.assistant.conversation(session=session)
        return [conversation.say(text, WEDNESDAY) for text in (*messages, "my last trip")][-1].text

    assert "Oslo" in last_trip("a", "fly from Rome to Oslo")
    assert "Oslo" in last_trip("a")
    assert all("nothing stored" in last_trip(session) for session in ("b", "", None))


def test_threads_can_share_one_assistant(pupil):
    with ThreadPoolExecutor(8) as pool:
        texts = pool.map(lambda _: pupil.assistant.conversation().say("which states border Texas").text, range(40))
    assert {"Oklahoma" in text for text in texts} == {True}


def test_a_correction_across_domains_moves_only_the_weights_of_words(pupil):
    parser = pupil.assistant.parser
    readings = parser.read(tokenize("is morocco in africa"), pupil.assistant.context(WEDNESDAY), THOROUGH)
    change = step(readings, [isinstance(reading.domain, Form) for reading in readings], parser.priors)
    assert change and all(" = " in feature for feature in change)


def test_no_word_is_guessed_at_where_a_rephrasing_brings_in_a_name(pupil, monkeypatch):
    """Each guess is a query, and some are slow."""
    pupil.say("what is the capital of snorf")
    monkeypatch.setattr(Inducer, "guessed", lambda *_: pytest.fail("guessed"))
    assert "Lima" in pupil.go_on("I mean tell me the capital city of Peru please").text


def test_an_old_question_keeps_its_options_after_a_lesson_and_marks_its_changed_readings(pupil):
    asked, waiting = pupil.say("population of portland"), pupil.conversation
    why = asked.explain()
    pupil.say("population of portland", "the one in maine")
    pupil.say(*(f"{number} + 1" for number in range(MAX_RANKINGS_KEPT)))
    assert asked.explain().startswith(why.partition("Readings")[0] + "Readings, if it were said now")
    assert "Portland, Oregon has" in waiting.say("1").text
