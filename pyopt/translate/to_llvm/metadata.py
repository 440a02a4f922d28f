"""Keeps the decorations and execution modes that LLVM has no word for, as metadata."""

from pyopt.ir.core import Value
from pyopt.translate import correspondence as names
from pyopt.translate.llvm import module as llvm
from pyopt.translate.llvm.module import Node, i32
from pyopt.translate.spirv.grammar import DECORATION, Table
from pyopt.translate.spirv.stream import Instruction
from pyopt.translate.to_llvm.reader import Reader

# The decorations that become part of an instruction, a type or a symbol, or say nothing to LLVM.
TRANSLATED = frozenset(
    """Alignment BuiltIn CPacked Constant FPFastMathMode FPRoundingMode FuncParamAttr SpecId
    LinkageAttributes NoSignedWrap NoUnsignedWrap SaturatedConversion""".split()
)
_PROMISES = {"Aliased", "MaxByteOffset", "Restrict"}  # nothing is wrong without them


def entry_of(instruction: Instruction, table: Table) -> Node:
    """The number and the operands of an OpDecorate or an OpExecutionMode."""
    name, position = instruction.enumerant(1, table), 2
    entry = Node(i32(table[name]))
    for kind in table.operands[name]:
        if kind.startswith("Id"):
            raise instruction.error(f"with {name} is unsupported")
        if kind == "LiteralString":
            text, position = instruction.string(position)
            entry.operands.append(text)
        else:
            entry.operands.append(i32(instruction.word(position)))
            position += 1
    return entry


def decorations_of(r: Reader, id: int) -> Node:
    found = [
        i for name, all in r.decorations.get(id, {}).items() if name not in TRANSLATED for i in all
    ]
    r.kept_decorations.add(id)
    return Node(*[entry_of(instruction, DECORATION) for instruction in found])


def attachment(r: Reader, id: int) -> dict[str, Node]:
    node = decorations_of(r, id)
    return {names.DECORATIONS: node} if node.operands else {}


def attach_to_result(r: Reader, value: Value) -> None:
    """`value` is that of the current instruction, which may have made no instruction of its own."""
    op = value.op
    if isinstance(op, llvm.Instruction) and op.loc is r.current.loc:
        op.metadata = {**op.metadata, **attachment(r, r.current.result)}
    elif r.decorations[r.current.result].keys() - TRANSLATED <= _PROMISES:
        r.kept_decorations.add(r.current.result)


def check_all_kept(r: Reader) -> None:
    """LLVM has no metadata on a type or a constant, for one."""
    for id, decorations in r.decorations.items():
        target = r.definitions.get(id)
        kind = target.name if target else ""
        for name, (instruction, *_) in decorations.items() if kind != "DecorationGroup" else ():
            if name in ("FPRoundingMode", "SaturatedConversion") and "Convert" not in kind:
                raise instruction.error(f"with {name} is unsupported, except on a conversion")
            if name not in TRANSLATED and id not in r.kept_decorations:
                raise instruction.error(f"with {name} is unsupported")
