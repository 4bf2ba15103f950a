"""Which airline sells the flights of each operator. The lists are of ICAO codes, and model-compiled as of 2027-01."""

import re
from collections.abc import Mapping

from kb.query.spelling import name_key
from kb.world.imports.air_routes import airlines_by_icao
from kb.world.imports.reported.snapshot import Snapshot
from kb.world.imports.text import plain

# Each brand, and then the operators that fly under its name.
_BRANDS = """
    EZY EJU EZS, WZZ WMT WUK WAZ, RYR RUK RYS MAY LDA, TRA TVF, NOZ NSZ NAX, NBT UBT, BAW CFE EFW SHT, EIN EAI EAG EUK,
    IBE ANE IBS, DLH LHX CLH, KLM KLC, AFR HOP, SAS SZS, AEE OAL, EWG EWL, TAP PGA, SWR OAW, ACA ROU, WJA WEN, POE PTR,
    LAN TAM LPE ARE LNE LXP LAP, AVA TAI LRC GLG AVR GUG, AMX SLI, VOI VOS VOC, AZU ACN, JAT JES JEC JAP, SKU SKX,
    QFA QLK QJE NWK, JST JJP, AXM AIQ AWQ APG KTC, XAX TAX, ABY MAC ADY RBG, VJC TVJ, PAL GAP, CEB SRQ, JAL JTA,
    CCA CCD CNM BJN, CES CSH, TVS TVP TVQ TVL, CAI CXI CND, FIA FIE FOE, HYS HYM, IBB NAY RSC, DTR DNU, HVN VFC, RPB WWP
    """
_CARGO = """
    FDX UPS GTI CSS BCS TAY FPO ABR ABV PHA ATN ABX AMF CLX CKS SWT HLF JDL BOX AJT CFS AIP CSB LHA AZG AIH MNB KXP WGN
    BDA RMY OEY ABD BGA GEL IGT MPH TPA ICL CHG KMI KRE MAA PTW ACL ACP MYU CSQ PRX IGA TUP IMX NEP YZR SQY CMS SVI
    """
_CHARTERS = """
    VKG FHY FHM ENT MGH TWI NVR JTE UTY TDR ART LAV TAH RSX GPX UTN GXA LWG NVD PFY MMD AWC TMT GJT GTR AXE HST PER HAT
    GRB EST TVR GBG APP BRX LIL BBL MAR
    """
_CLOSED = "BNZ GOW DAT FEG SWQ PTB JSA BCI EZE ABB AWT CJL ACY VPE JOY KON MKR"
_SELL_WITHOUT_A_CODE = "SEH MNE WIA PAS MXA RFD LCT GLR LRS HFA NYT SHA SHU WST PSC CRQ CVA AIE GBA VRH IZG IOS DVR"
_NO_TICKETS = frozenset(f"{_CARGO} {_CHARTERS} {_CLOSED}".split())
_BRAND_OF = {operator: codes.split()[0] for codes in _BRANDS.split(",") for operator in codes.split()}
_CARRIES_GOODS = re.compile(r"cargo|carga|freight|postal|\bdhl\b|charter(?!.*canada)", re.IGNORECASE)


def sellers(snapshot: Snapshot, known: Mapping[str, str]) -> dict[str, str]:
    """By operator, the code of a known airline or else a name. `known` gives codes by the `name_key` of a name."""
    listed = {row[0]: row[1:] for row in snapshot.rows("airlines", "Code Name IATA CharterFlightPattern")}

    def seller(operator: str) -> str | None:
        name, code, charters = listed.get(operator, ("", "", ""))
        if operator in _NO_TICKETS or _CARRIES_GOODS.search(name):
            return None
        for row in airlines_by_icao().get(operator, ())[:1]:
            if "sells_as" in row and not row["former"]:  # a well-known airline
                return row["iata"]
            if row.get("former") and row["iata"] == code:
                return None
        if charters == ".*" or not (code or operator in _SELL_WITHOUT_A_CODE.split()):
            return None
        return code if known.get(name_key(name)) == code else plain(name)

    return {operator: sold for operator in listed if (sold := seller(_BRAND_OF.get(operator, operator)))}
