"""The categories that every domain's rules may use."""

from assistant.english.annotators import dates, numbers, references, times, units

CATEGORIES = ("Number", "Ordinal", "Year", "Unit", "Quantity", "Day", "DayRange", "Period", "Time", "Part", "Hours")
RULES = [*numbers.RULES, *units.RULES, *dates.RULES, *times.RULES]
ANNOTATORS = [numbers.ANNOTATOR, dates.ANNOTATOR, times.ANNOTATOR, references.ANNOTATOR]
