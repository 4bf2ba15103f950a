"""The kinds of word in a list of people, each with the letter that `head_count` knows it by."""

from assistant import FUNCTION_WORDS, MONTHS, WEEKDAYS, plural, words

# These are somebody's, so "my wife" is a party of two.
RELATIONS = words(
    """
    wife husband hubby partner spouse friend girlfriend boyfriend gf bf fiance fiancee missus son daughter child kid
    baby toddler infant teen teenager eldest oldest youngest mom mum mam mama mummy mommy mother dad daddy papa father
    parent sister brother sibling sis bro aunt auntie aunty uncle cousin niece nephew grandson granddaughter grandchild
    grandkid grandma grandpa grandad granddad granny gran nan nana grandmother grandfather stepson stepdaughter godson
    nanny carer colleague coworker boss assistant deputy roommate roomie flatmate housemate classmate teammate mate
    buddy pal bestie neighbour neighbor companion relative associate helper aide children grandchildren wives others
    """
)
_ROLES = words(
    """
    adult grownup senior pensioner citizen boy girl lad lass guy bloke man woman lady gentleman youth junior minor
    student pupil undergrad teacher professor dean tutor leader chaperone scout player athlete runner singer musician
    dancer conductor reserve captain trainer nurse doctor manager director executive exec ceo cfo cto coo chairman
    minister official trustee analyst engineer lawyer rep intern trainee apprentice employee worker foreman delegate
    freshman freshmen sophomore hire recruit newcomer bride groom bridesmaid groomsman usher
    volunteer client customer guest member driver chef secretary photographer men women gentlemen foremen staff crew
    """
)
KIN = RELATIONS | set(map(plural, RELATIONS))
_PEOPLE = KIN | _ROLES
_IRREGULAR = words("children grandchildren wives men women gentlemen foremen freshmen staff crew")
AGES = words("year years yr yrs month months yo")
_MEASURES = AGES | words(
    """
    day days night nights week weeks weekend hour hours hr hrs h minute minutes min mins am pm oclock km kms kilometers
    kilometres meters liters mile miles kg dollar dollars euro euros pound pounds bucks quid stop stops layover layovers
    transfers change changes connection connections way time times leg legs bag bags suitcase suitcases luggage room
    rooms
    """
)
_THINGS = _MEASURES | words(
    """
    dog dogs cat cats pet pets puppy bike bikes bicycle car cars van truck trailer camper stroller wheelchair guitar
    gear stuff backpack flight flights train trains bus ferry trip ticket tickets seat seats budget return band gang
    lot rest plan plans meeting dinner layover stopover transfer number order answer river rivers border borders
    fewer later earlier sooner longer cheaper faster quicker better today tomorrow tonight morning afternoon evening
    back home going coming leaving flying driving travelling traveling
    """
)
CALENDAR = {form for name in (*MONTHS, *WEEKDAYS) for form in (name.lower(), name.lower()[:3])}
COUNTED = _MEASURES | CALENDAR  # after a number that is not of people
ENSEMBLES = {"duo": 2, "trio": 3, "threesome": 3, "quartet": 4, "foursome": 4, "quintet": 5, "sextet": 6}
# `head_count` gives the other words their letters:
#   N  a number             K  a name              Q  a name in lower case     L  a tail: "in law", "her sister Pat"
#   A  like "joiner"        B  like "joiners"      X  any other plural         W  any other word
_KINDS = {
    "S": words("me myself self"),
    "I": words("i"),
    "U": words("us"),
    "H": words("he she him someone somebody"),
    "E": words("them"),
    "M": words("my our"),
    "D": words("the a an his her their another"),
    "G": words("'s"),
    "F": words("of"),
    "&": words("and plus + n with bring bringing"),
    "T": words("twins parents grandparents inlaws folks newlyweds honeymooners").union(ENSEMBLES),
    "C": words("couple couples"),
    "Z": words("people ppl person persons passenger passengers pax travellers travelers heads"),
    "Y": words("family families team teams group groups class classes party parties squad squads set sets"),
    "J": words("each"),
    "V": words("more extra additional further"),
    "R": words("mr mrs ms miss dr prof sir lord"),
    # Several people, one person, and surely nobody.
    "P": _IRREGULAR | {"others"} | set(map(plural, _PEOPLE)),
    "O": _PEOPLE,
    ".": FUNCTION_WORDS | _THINGS | CALENDAR | {"not", "no", "now"},
}
KIND_OF = {word: kind for kind, listed in reversed(_KINDS.items()) for word in listed}  # the first that lists it
PAIRS = {  # words whose kind depends on the one before
    **dict.fromkeys(("other half", "better half", "little one", "grown up"), "WO"),
    **dict.fromkeys(("little ones", "grown ups"), "WP"),
    **{f"{age} {old}": f"W{kind}" for age in AGES for old, kind in (("old", "O"), ("olds", "P"))},
    "in law": "LL",
    "in laws": "WT",
    "couple of": "NW",
    "pair of": "NW",
    "a dozen": "DN",
    "yours truly": "DS",
    "my mrs": "MO",
    **{f"a {word}": "NZ" for word in ENSEMBLES},
}
