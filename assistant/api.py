"""The names that `assistant` exports."""

from assistant.annotators.dates import same_day
from assistant.annotators.days import Day, NoSuchDay, Offset, Weekday, format_day
from assistant.annotators.names import Named
from assistant.annotators.times import Hours, Window, format_duration, format_time, merge_hours, narrowed_part
from assistant.annotators.units import UNITS, Quantity, Unit, format_number, format_quantity
from assistant.assistant import Assistant
from assistant.dialog.conversation import Conversation
from assistant.dialog.reply import Question, Reply
from assistant.domain import (
    Annotator,
    Answer,
    Context,
    Domain,
    Facet,
    Importer,
    Json,
    Need,
    Outcome,
    Progress,
    Span,
    Table,
    number_value,
    thing_value,
)
from assistant.english.tokens import Token
from assistant.english.words import listing, sentence, words
from assistant.parser.bag import Bag, Fill, fill
from assistant.parser.model import FAR_APART, HABIT, Model
from assistant.parser.rules import GUESS, UNLIKELY, Feature, GrammarError, Noted, Rule, rule
from assistant.questions.answers import Answerer
from assistant.questions.domain import QuestionDomain
from assistant.questions.inquiries import Inquiry, Pair, Profile
from assistant.questions.paraphrase import Paraphraser
from assistant.questions.semantics import (
    Nominal,
    Predicate,
    Sense,
    denied,
    members_of,
    owned,
    related,
    related_to_each,
    restrict,
)
from assistant.questions.vocabulary import Adjective, Figure, Link, Noun, Role, Scale, Vocabulary
from assistant.settings import Settings
from kb.algebra import (
    ANYTHING,
    Across,
    And,
    Best,
    Compare,
    Join,
    Not,
    Operator,
    Set,
    Summary,
    Value,
    Whether,
    both,
    fits,
    join,
    kinds_of,
)
from kb.catalog import Kind, Measure, Position, Relation, Rows
from kb.database import Database
from kb.errors import KnowledgeBaseError
from kb.notation import NotationError
from kb.store import Source
from kb.terms import Frame, Record, Symbol, Term, notation, substitute, walk
from kb.things import Thing, km_between

__all__ = [
    "ANYTHING",
    "FAR_APART",
    "GUESS",
    "HABIT",
    "UNITS",
    "UNLIKELY",
    "Across",
    "Adjective",
    "And",
    "Annotator",
    "Answer",
    "Answerer",
    "Assistant",
    "Bag",
    "Best",
    "Compare",
    "Context",
    "Conversation",
    "Database",
    "Day",
    "Domain",
    "Facet",
    "Feature",
    "Figure",
    "Fill",
    "Frame",
    "GrammarError",
    "Hours",
    "Importer",
    "Inquiry",
    "Join",
    "Json",
    "Kind",
    "KnowledgeBaseError",
    "Link",
    "Measure",
    "Model",
    "Named",
    "Need",
    "NoSuchDay",
    "Nominal",
    "Not",
    "NotationError",
    "Noted",
    "Noun",
    "Offset",
    "Operator",
    "Outcome",
    "Pair",
    "Paraphraser",
    "Position",
    "Predicate",
    "Profile",
    "Progress",
    "Quantity",
    "Question",
    "QuestionDomain",
    "Record",
    "Relation",
    "Reply",
    "Role",
    "Rows",
    "Rule",
    "Scale",
    "Sense",
    "Set",
    "Settings",
    "Source",
    "Span",
    "Summary",
    "Symbol",
    "Table",
    "Term",
    "Thing",
    "Token",
    "Unit",
    "Value",
    "Vocabulary",
    "Weekday",
    "Whether",
    "Window",
    "both",
    "denied",
    "fill",
    "fits",
    "format_day",
    "format_duration",
    "format_number",
    "format_quantity",
    "format_time",
    "join",
    "kinds_of",
    "km_between",
    "listing",
    "members_of",
    "merge_hours",
    "narrowed_part",
    "notation",
    "number_value",
    "owned",
    "related",
    "related_to_each",
    "restrict",
    "rule",
    "same_day",
    "sentence",
    "substitute",
    "thing_value",
    "walk",
    "words",
]
