"""The days that have names, and where each falls in a year. Nations' own days are the US ones."""

import warnings
from datetime import date, timedelta
from functools import lru_cache

from dateutil.easter import EASTER_ORTHODOX, easter
from dateutil.relativedelta import FR, MO, SU, TH, relativedelta

_FROM_NEW_YEAR = {
    "new year's day": relativedelta(month=1, day=1),
    "martin luther king day": relativedelta(month=1, day=1, weekday=MO(3)),
    "australia day": relativedelta(month=1, day=26),
    "valentine's day": relativedelta(month=2, day=14),
    "presidents day": relativedelta(month=2, day=1, weekday=MO(3)),
    "st patrick's day": relativedelta(month=3, day=17),
    "anzac day": relativedelta(month=4, day=25),
    "may day": relativedelta(month=5, day=1),
    "cinco de mayo": relativedelta(month=5, day=5),
    "mother's day": relativedelta(month=5, day=1, weekday=SU(2)),
    "memorial day": relativedelta(month=5, day=31, weekday=MO(-1)),
    "father's day": relativedelta(month=6, day=1, weekday=SU(3)),
    "juneteenth": relativedelta(month=6, day=19),
    "canada day": relativedelta(month=7, day=1),
    "independence day": relativedelta(month=7, day=4),
    "bastille day": relativedelta(month=7, day=14),
    "labor day": relativedelta(month=9, day=1, weekday=MO(1)),
    "columbus day": relativedelta(month=10, day=1, weekday=MO(2)),
    "canadian thanksgiving": relativedelta(month=10, day=1, weekday=MO(2)),
    "halloween": relativedelta(month=10, day=31),
    "veterans day": relativedelta(month=11, day=11),
    "thanksgiving": relativedelta(month=11, day=1, weekday=TH(4)),
    "black friday": relativedelta(month=11, day=23, weekday=FR(1)),
    "christmas eve": relativedelta(month=12, day=24),
    "christmas day": relativedelta(month=12, day=25),
    "boxing day": relativedelta(month=12, day=26),
    "new year's eve": relativedelta(month=12, day=31),
}
_FROM_EASTER = {
    **{"mardi gras": -47, "ash wednesday": -46, "mothering sunday": -21, "palm sunday": -7, "maundy thursday": -3},
    **{"good friday": -2, "easter": 0, "easter monday": 1, "ascension day": 39, "pentecost": 49, "whit monday": 50},
}
# Those of other calendars: a country that keeps each, and how its name starts in the `holidays` package.
_LOOKED_UP = {
    "diwali": ("IN", "Diwali"),
    "holi": ("IN", "Holi"),
    "dussehra": ("IN", "Dussehra"),
    "vaisakhi": ("IN", "Vaisakhi"),
    "onam": ("IN", "Onam"),
    "pongal": ("IN", "Pongal"),
    "eid al-fitr": ("SA", "Eid al-Fitr Holiday"),
    "eid al-adha": ("SA", "Eid al-Adha Holiday"),
    "lunar new year": ("CN", "Chinese New Year"),
    "mid-autumn festival": ("CN", "Mid-Autumn Festival"),
    "dragon boat festival": ("CN", "Dragon Boat Festival"),
    "chuseok": ("KR", "Chuseok"),
    "songkran": ("TH", "Songkran Festival"),
    "vesak": ("SG", "Vesak Day"),
    "hanukkah": ("IL", "Hanukkah"),
    "passover": ("IL", "Pesach"),
    "purim": ("IL", "Purim"),
    "rosh hashanah": ("IL", "Rosh Hashanah"),
    "shavuot": ("IL", "Shavuot"),
    "sukkot": ("IL", "Sukkot"),
    "yom kippur": ("IL", "Yom Kippur"),
}
_LONGEST = 10  # days

# The words for each, as a rule's pattern.
FESTIVALS = {name: name for name in (*_FROM_NEW_YEAR, *_FROM_EASTER, *_LOOKED_UP, "orthodox easter")} | {
    "new year's day": "new (year 's|years|year) [day]",
    "new year's eve": "new (year 's|years) eve",
    "christmas day": "(christmas|xmas) [day]",
    "labor day": "(labor|labour) day",
    "easter": "easter [sunday]",
    "thanksgiving": "thanksgiving [day]",
    "valentine's day": "(valentine 's|valentines) day",
    "st patrick's day": "st (patrick 's|patricks) day",
    "mother's day": "(mother 's|mothers) day",
    "father's day": "(father 's|fathers) day",
    "martin luther king day": "(martin luther king [jr]|mlk) day",
    "mardi gras": "mardi gras | shrove tuesday | pancake day",
    "diwali": "(diwali|deepavali|divali)",
    "eid al-fitr": "eid [al|ul|el] fitr | end of ramadan",
    "eid al-adha": "eid [al|ul|el] adha",
    "lunar new year": "(lunar|chinese) new year ['s] [day]",
    "mid-autumn festival": "mid autumn festival",
    "hanukkah": "(hanukkah|hanukah|chanukah|hannukah)",
    "passover": "(passover|pesach)",
    "rosh hashanah": "rosh (hashanah|hashana)",
}


def festival_days(name: str, year: int) -> list[date]:
    """Its first day. One of another calendar may fall twice in a year, or in no year that is tabulated."""
    if name in _FROM_NEW_YEAR:
        return [date(year, 1, 1) + _FROM_NEW_YEAR[name]]
    if name in _FROM_EASTER:
        return [easter(year) + timedelta(_FROM_EASTER[name])]
    if name == "orthodox easter":
        return [easter(year, EASTER_ORTHODOX)]
    country, listed = _LOOKED_UP[name]
    days = [
        day
        for each in (year - 1, year)
        for day, title in holidays_of(country, each, unofficial=True)
        if title == listed or (title.startswith(f"{listed} (") and name != "dussehra")
    ]
    return [day for day in days if day.year == year and not any(0 < (day - other).days < _LONGEST for other in days)]


@lru_cache(maxsize=64)
def holidays_of(country: str, year: int, region: str = "", *, unofficial: bool = False) -> list[tuple[date, str]]:
    """The public holidays of a country, and of a region, by their ISO codes. Empty where none are tabulated."""
    import holidays  # slow to import, and seldom needed

    if not hasattr(holidays, country):
        return []
    kept = holidays.country_holidays(country)
    with warnings.catch_warnings(action="ignore"):  # of years past the end of a lunar table
        found = holidays.country_holidays(
            country,
            subdiv=region if region in kept.subdivisions else None,
            years=year,
            language="en_US",
            categories=kept.supported_categories if unofficial else None,
        )
    return [(day, title) for day in sorted(found) for title in found.get_list(day)]
