"""Whichway's Python API, for programs that hold conversations and for domains. See docs/api.md.

The names are listed in `assistant.api`, which is imported at first use so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from assistant.api import *  # noqa: F403
else:

    def __getattr__(name):
        api = import_module("assistant.api")
        if name != "__all__" and name not in api.__all__:
            raise AttributeError(f"module 'assistant' has no attribute {name!r}")
        globals().update({each: getattr(api, each) for each in ("__all__", *api.__all__)})
        return getattr(api, name)

    def __dir__():
        return import_module("assistant.api").__all__
