"""The time zones that have names of their own, such as "Eastern" and "JST"."""

from assistant import ZONES
from domains.clocks.question import NamedZone

# Zones that trips do not know by name, since "IST" and the like are airports there.
_MORE_ZONES = {
    "ist": NamedZone("India time", "Asia/Kolkata"),
    "jst": NamedZone("Japan time", "Asia/Tokyo"),
    "kst": NamedZone("Korea time", "Asia/Seoul"),
    "sgt": NamedZone("Singapore time", "Asia/Singapore"),
    "hkt": NamedZone("Hong Kong time", "Asia/Hong_Kong"),
    "pkt": NamedZone("Pakistan time", "Asia/Karachi"),
    "msk": NamedZone("Moscow time", "Europe/Moscow"),
    "sast": NamedZone("South Africa time", "Africa/Johannesburg"),
    "brt": NamedZone("Brasília time", "America/Sao_Paulo"),
    "hst": NamedZone("Hawaii time", "Pacific/Honolulu"),
    "akst|akdt": NamedZone("Alaska time", "America/Anchorage"),
    "nzst|nzdt|nzt": NamedZone("New Zealand time", "Pacific/Auckland"),
    "aest|aedt|aet|australian eastern": NamedZone("Australian Eastern time", "Australia/Sydney"),
    "acst|acdt": NamedZone("Australian Central time", "Australia/Adelaide"),
    "awst": NamedZone("Australian Western time", "Australia/Perth"),
    "eet|eest|eastern european": NamedZone("Eastern European time", "Europe/Athens"),
    "ast|adt|atlantic time": NamedZone("Atlantic time", "America/Halifax"),
}
AIRPORT_LOOKALIKES = frozenset(code for said in _MORE_ZONES for code in said.split("|"))
_LABELS = {
    "America/New_York": ("Eastern time", "|east coast"),
    "America/Chicago": ("Central time", ""),
    "America/Denver": ("Mountain time", "|mt"),
    "America/Los_Angeles": ("Pacific time", "|west coast"),
    "UTC": ("UTC", "|greenwich mean"),
    "Europe/London": ("UK time", "|british summer"),
    "Europe/Paris": ("Central European time", "|central european"),
}
NAMED_ZONES = {said + _LABELS[zone][1]: NamedZone(_LABELS[zone][0], zone) for said, zone in ZONES.items()} | _MORE_ZONES
