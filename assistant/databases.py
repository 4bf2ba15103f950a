"""Where what is stored about a user's own database is kept. Each database has a folder to itself."""

import re
from collections.abc import Sequence
from hashlib import blake2s
from pathlib import Path
from typing import TypeAlias
from urllib.parse import unquote

Where: TypeAlias = Path | str | Sequence[Path | str]

SAMPLE = "sample"  # names the database that ships with Whichway
FOLDER = "databases"
NAME_KEPT = 40  # characters of a database's name in that of its folder

_SQLITE = re.compile(r"sqlite(\+\w+)?:///")
_URL = re.compile(r"\w+(?:\+\w+)?://(?:(?P<user>[^:/@]*)(?::.*)?@)?(?P<place>[^?]*)(?:\?(?P<query>.*))?", re.DOTALL)
_SAYS_WHICH = ("host", "hostaddr", "port", "dbname", "user", "service", "options")  # of a URL's parameters


def parts_of(db: Where) -> list[Path | str]:
    return [db] if isinstance(db, Path | str) else list(db)


def file_of(part: Path | str) -> Path | None:
    """None for a server, and for the sample."""
    if isinstance(part, str) and (found := _SQLITE.match(part)):
        part = part[found.end() :].partition("?")[0]
    is_elsewhere = isinstance(part, str) and (part == SAMPLE or "://" in part)
    return None if is_elsewhere else Path(part).resolve()


def folder_of(db: Where, home: Path) -> Path:
    """The same however a path is spelt, and whatever the password is, of which the name shows nothing."""
    identities = sorted(map(_identity, parts_of(db)))
    digest = blake2s("\n".join(identities).encode(errors="replace"), digest_size=6).hexdigest()
    name = re.sub(r"[^\w.]+", "-", "".join(identities[:1]).partition("?")[0].rpartition("/")[2], flags=re.ASCII)
    is_a_file = any(map(file_of, parts_of(db)))
    name = "" if is_a_file and re.search("[=@]", "".join(identities)) else name  # perhaps a mistyped URL's password
    return home / FOLDER / f"{name[:NAME_KEPT]}-{digest}".lstrip("-.")


def terms_beside(db: Where) -> Path | None:
    """Where a team's terms are looked for: shop.terms.txt, for shop.sqlite."""
    file = min(filter(None, map(file_of, parts_of(db))), default=None)
    return file and file.parent / f"{file.stem}.terms.txt"


def _identity(part: Path | str) -> str:
    if file := file_of(part):
        return file.as_posix()
    if not (url := _URL.fullmatch(re.sub(r"(?<=[?&])\w*password=[^&]*", "", str(part)))):
        return SAMPLE if part == SAMPLE else ""
    kept = sorted(each for each in (url["query"] or "").split("&") if each.partition("=")[0] in _SAYS_WHICH)
    return unquote(f"{url['user'] or ''}@{url['place']}?{'&'.join(kept)}")
