"""What a translation may use of SPIR-V."""

from collections.abc import Iterable

from pyopt.ir.types import IntegerType, Type
from pyopt.translate.llvm import types
from pyopt.translate.spirv.grammar import EXTENSIONS
from pyopt.translate.spirv.stream import Version

DEFAULT_VERSION: Version = (1, 4)
INTEGER_WIDTHS = (8, 16, 32, 64)
VECTOR_SIZES = (2, 3, 4, 8, 16)


class Target:
    """The newest version, and the extensions. A module declares only those that it needs.

    `fp_contract` says when a driver may fuse float operations: `on` if the IR allows it, `off`
    never, `fast` always. An unknown intrinsic with a prefix in `imported_intrinsics` is imported.
    """

    def __init__(
        self,
        version: Version = DEFAULT_VERSION,
        extensions: Iterable[str] = (),
        fp_contract: str = "on",
        imported_intrinsics: Iterable[str] = (),
    ) -> None:
        self.fp_contract = fp_contract
        self.imported_intrinsics = tuple(imported_intrinsics)
        self.version = version
        self.extensions = frozenset(extensions)


def container(type: Type) -> Type:
    """The integer type of SPIR-V in which one of any width is computed."""
    fitting = [width for width in INTEGER_WIDTHS if width >= types.width(type)]
    return types.shaped_like(type, IntegerType.get(fitting[0])) if fitting else type


def switch_extensions(enabled: Iterable[str], switches: Iterable[str]) -> set[str]:
    """Apply switches such as `+all` and `-SPV_KHR_linkonce_odr` in order."""
    enabled = set(enabled)
    for switch in switches:
        sign, name = switch[:1], switch[1:]
        if sign not in ("+", "-"):
            raise ValueError(f"'{switch}' must start with + or -")
        if name != "all" and name not in EXTENSIONS:
            raise ValueError(f"'{name}' is not a known extension")
        names = EXTENSIONS if name == "all" else {name}
        enabled = enabled | names if sign == "+" else enabled - names
    return enabled
