"""An mlir-opt in Python. The names of `pyopt.api` are the public API, and are found here."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyopt.api import *  # noqa: F403
else:
    # Loaded on first use, since every command imports this package and few need all of it.
    def __getattr__(name):
        api = import_module("pyopt.api")
        if name != "__all__" and name not in api.__all__:
            raise AttributeError(f"module 'pyopt' has no attribute '{name}'")
        return getattr(api, name)

    def __dir__():
        return import_module("pyopt.api").__all__
