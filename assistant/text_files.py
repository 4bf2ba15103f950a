"""Reading a text file that a user gives."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path

from assistant.faults import InputError


def read_text(path: Path, limit: int | None = None, *, may_be_utf16: bool = False) -> str:
    """With its own line endings. Raises `InputError`."""
    if limit and path.stat().st_size > limit:
        raise InputError(f"{path} is over the limit of {limit:,} bytes.")
    content = path.read_bytes()
    is_utf16 = may_be_utf16 and content.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    try:
        return content.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error
