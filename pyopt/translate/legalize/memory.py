"""Rewrites `llvm.memset` and `llvm.memmove`, since SPIR-V can only copy between disjoint places.

A known number of zeros is copied from a constant. Anything else calls a loop over the bytes.
"""

from pyopt.ir.types import I1, I8, I32, I64
from pyopt.translate.correspondence import MEMSET_PREFIX
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import Function, Global, Instruction, Module, Scalar, Zero, is_true
from pyopt.translate.llvm.parser import parse_module
from pyopt.translate.llvm.types import CONSTANT, ArrayType, PointerType, format_type

_MEMSET = """
define internal spir_func void @f({target} %target, i8 %byte, {size} %size, i1 %volatile) {{
entry:
  br label %test
test:
  %i = phi {size} [ 0, %entry ], [ %next, %body ]
  %more = icmp ult {size} %i, %size
  br i1 %more, label %body, label %done
body:
  %to = getelementptr inbounds i8, {target} %target, {size} %i
  store {volatile} i8 %byte, {target} %to, align 1
  %next = add {size} %i, 1
  br label %test
done:
  ret void
}}"""

_MEMMOVE = """
define internal spir_func void @f({target} %target, {source} %source, {size} %size, i1 %volatile) {{
entry:
  %high = ptrtoint {target} %target to {address}
  %low = ptrtoint {source} %source to {address}
  %backwards = icmp ugt {address} %high, %low
  br label %test
test:
  %n = phi {size} [ 0, %entry ], [ %next, %body ]
  %more = icmp ult {size} %n, %size
  br i1 %more, label %body, label %done
body:
  %next = add {size} %n, 1
  %mirrored = sub {size} %size, %next
  %i = select i1 %backwards, {size} %mirrored, {size} %n
  %from = getelementptr inbounds i8, {source} %source, {size} %i
  %to = getelementptr inbounds i8, {target} %target, {size} %i
  %byte = load {volatile} i8, {source} %from, align 1
  store {volatile} i8 %byte, {target} %to, align 1
  br label %test
done:
  ret void
}}"""

LOOPS = {"memset": _MEMSET, "memmove": _MEMMOVE}


def check_memory_intrinsic(op: Instruction) -> None:
    """That the operands are a target, a byte or a source, a size and a volatile flag."""
    kinds = [
        PointerType.get(type.pointee) if isinstance(type, PointerType) else type
        for type in op.operand_types
    ]
    second = I8 if op.callee.intrinsic == "memset" else PointerType.get()
    fitting = [[PointerType.get(), second, size, I1] for size in (I32, I64)]
    if kinds not in fitting or op.results:
        raise op.error(f"has the wrong signature for '{op.callee.name}'")


class MemoryRoutines:
    """Adds each function and constant that it needs to the module, once."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.routines: dict[str, Function] = {}
        self.zeros: dict[int, Global] = {}

    def rewrite(self, op: Instruction) -> None:
        check_memory_intrinsic(op)
        byte, size = op.operands[1:3]
        is_zero = isinstance(byte, Scalar) and not byte.bits
        if is_zero and isinstance(size, Scalar) and size.bits:
            self.copy_zeros(op, size.bits)
        else:
            op.callee = self.routine(op)

    def copy_zeros(self, op: Instruction, size: int) -> None:
        """memset(p, 0, n) -> memcpy(p, zeros, n)"""
        if size not in self.zeros:
            type = ArrayType.get(size, I8)
            zeros = self.zeros[size] = Global(PointerType.get(type, CONSTANT), "", op.loc)
            zeros.attributes, zeros.initializer = {"internal", "constant"}, Zero(type)
            self.module.globals.append(zeros)
        zeros = self.zeros[size]
        zeros.align = max(zeros.align, op.align)
        op.set_operand(1, Builder.at(op).bitcast(zeros, PointerType.get(I8, CONSTANT)))
        op.callee = Function("llvm.memcpy", op.loc)

    def routine(self, op: Instruction) -> Function:
        name = _routine_name(op)
        if name not in self.routines:
            target, source, size, _ = map(format_type, op.operand_types)
            text = LOOPS[op.callee.intrinsic].format(
                target=target,
                source=source,
                size=size,
                address=self.module.size_type,
                volatile="volatile" * is_true(op.operands[3]),
            )
            (function,) = parse_module(f'target triple = "spir"{text}', f"<{name}>").functions
            function.name = name
            self.routines[name] = function
            self.module.functions.append(function)
        return self.routines[name]


def _routine_name(op: Instruction) -> str:
    """Such as `spirv.memmove_p1i8_p0i8_i64`. Khronos' reader tells functions apart by name."""
    kind = "volatile_" * is_true(op.operands[3]) + op.callee.intrinsic
    pointers = [f"p{t.space}i8" for t in op.operand_types if isinstance(t, PointerType)]
    prefix = MEMSET_PREFIX if kind == "memset" else f"spirv.{kind}_"
    return prefix + "_".join([*pointers, format_type(op.operands[2].type)])
