"""`gpu.launch`, whose body is the kernel, and `gpu.launch_func`, which names one."""

from __future__ import annotations

from pyopt.dialects.gpu.attributions import (
    SPACES,
    WORKGROUP_COUNT,
    parse_attributions,
    print_attributions,
    split_attributions,
    verify_attributions,
    workgroup_count,
)
from pyopt.dialects.gpu.modules import BINARY, KERNEL, MODULE, FuncOp
from pyopt.dialects.gpu.streams import AsyncOp, async_op, parse_dependencies, print_dependencies
from pyopt.dialects.gpu.types import IS_TOKEN, TOKEN
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.attributes import UNIT
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import define, segment_sizes
from pyopt.ir.diagnostics import error
from pyopt.ir.fields import (
    OPERAND_SEGMENTS,
    Attr,
    Body,
    Operand,
    Operands,
    OptionalAttr,
    OptionalOperand,
    OptionalResult,
)
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.types import I32, INDEX, Type
from pyopt.syntax.format_elements import DIRECTIVES, Directive
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer
from pyopt.syntax.value_parser import Argument, Ref

_SIZES = tuple(f"{level}_{axis}" for level in ("grid", "block", "cluster") for axis in "xyz")
_SYMBOLS = ("module", "function")


class Launching(AsyncOp):
    grid_x = Operand(c.INDEX)
    grid_y = Operand(c.INDEX)
    grid_z = Operand(c.INDEX)
    block_x = Operand(c.INDEX)
    block_y = Operand(c.INDEX)
    block_z = Operand(c.INDEX)
    cluster_x = OptionalOperand(c.INDEX)
    cluster_y = OptionalOperand(c.INDEX)
    cluster_z = OptionalOperand(c.INDEX)
    shared_memory_size = OptionalOperand(c.I32)
    token = OptionalResult(IS_TOKEN)

    @property
    def grid_sizes(self) -> list[Value]:
        return [self.grid_x, self.grid_y, self.grid_z]

    @property
    def block_sizes(self) -> list[Value]:
        return [self.block_x, self.block_y, self.block_z]

    @property
    def cluster_sizes(self) -> list[Value]:
        return [size for size in (self.cluster_x, self.cluster_y, self.cluster_z) if size]


class LaunchOp(Launching):
    """The body's arguments come in threes: the ids of block and thread, the sizes of grid and
    block, and if there are clusters their id and size. Then come the attributions."""

    module = OptionalAttr(c.FLAT_SYMBOL_REF)
    function = OptionalAttr(c.FLAT_SYMBOL_REF)
    body = Body()

    @property
    def first_attribution(self) -> int:
        return 18 if self.cluster_sizes else 12

    @property
    def levels(self) -> dict[str, tuple[list[Value], list[Value], list[Value]]]:
        """By keyword: the ids, the sizes as the body sees them, and the sizes given."""
        args = self.body.entry.args
        clusters = {"clusters": (args[12:15], args[15:18], self.cluster_sizes)}
        return (clusters if self.cluster_sizes else {}) | {
            "blocks": (args[0:3], args[6:9], self.grid_sizes),
            "threads": (args[3:6], args[9:12], self.block_sizes),
        }


LAUNCH = define(
    "gpu.launch",
    LaunchOp,
    "",
    t.AFFINE_SCOPE,
    t.ALLOCATION_SCOPE,
    t.RECURSIVE_EFFECTS,
    t.SYNCHRONIZES,
)
TERMINATOR = define(
    "gpu.terminator", Operation, "attr-dict", t.has_parent("gpu.launch"), t.PURE, t.TERMINATOR
)


def _parse_level(p: Parser, keyword: str) -> tuple[list[Ref], list[Ref], list[Ref]]:
    """`blocks(%x, %y, %z) in (%sx = %a, %sy = %b, %sz = %c)`"""
    p.expect(keyword)
    at, ids = p.pos, p.delimited("()", p.new_name)
    p.expect("in")
    sizes, operands = p.assignments()
    if len(ids) != 3 or len(sizes) != 3:
        raise p.error(f"expects 3 ids and 3 sizes for '{keyword}'", at)
    return ids, sizes, operands


@LAUNCH.parser
def parse_launch(p: Parser, state: OpState) -> None:
    state.types, dependencies = parse_dependencies(p)
    clusters = _parse_level(p, "clusters") if p.peek() == "clusters" else ([], [], [])
    blocks, threads = _parse_level(p, "blocks"), _parse_level(p, "threads")
    sizes = p.resolve_all([*blocks[2], *threads[2], *clusters[2]], INDEX)
    shared = [p.resolve(p.operand(), I32)] if p.accept("dynamic_shared_memory_size") else []
    state.operands = [*p.resolve_all(dependencies, TOKEN), *sizes, *shared]
    for key in _SYMBOLS:
        if p.accept(key):
            p.expect("(")
            state.attrs[key] = p.attribute()
            p.expect(")")
    workgroup, private = (parse_attributions(p, space) for space in SPACES)
    names = [*blocks[0], *threads[0], *blocks[1], *threads[1], *clusters[0], *clusters[1]]
    state.regions = (p.region([*[Argument(name, INDEX) for name in names], *workgroup, *private]),)
    state.attrs |= p.attr_dict()
    state.attrs[WORKGROUP_COUNT] = IntegerAttr.get(len(workgroup))
    groups = [sizes[position : position + 1] for position in range(len(_SIZES))]
    state.attrs[OPERAND_SEGMENTS] = segment_sizes([dependencies, *groups, shared])


@LAUNCH.printer
def print_launch(op: LaunchOp, p: Printer) -> str:
    text = f" {print_dependencies(op, p, op.token, op.dependencies)}".rstrip()
    for keyword, (ids, sizes, given) in op.levels.items():
        text += f" {keyword}({p.names(ids)}) in {p.assignments(sizes, given)}"
    if op.shared_memory_size:
        text += f" dynamic_shared_memory_size {p.name(op.shared_memory_size)}"
    text += "".join([f" {key}({op.attrs[key]})" for key in _SYMBOLS if key in op.attrs])
    for space, values in zip(SPACES, split_attributions(op, op.first_attribution)):
        text += print_attributions(p, space, values)
    text += f" {p.region(op.body, args=False)}"
    return text + p.attr_dict(op.attrs, (OPERAND_SEGMENTS, WORKGROUP_COUNT, *_SYMBOLS))


@LAUNCH.type_verifier
def verify_cluster(op: Launching) -> None:
    if len(op.cluster_sizes) not in (0, 3):
        raise op.error("cluster size must be all present")


@LAUNCH.region_verifier
def verify_launch_body(op: LaunchOp) -> None:
    start, count = op.first_attribution, workgroup_count(op)
    if not op.body.blocks or not start <= start + count <= len(op.body.entry.args):
        raise op.error("unexpected number of region arguments")
    if any(type is not INDEX for type in op.body.entry.arg_types[:start]):
        raise op.error("expected the ids and sizes among its region arguments to be of index type")
    verify_attributions(op, start)
    for block in op.body.blocks:
        if not block.successors and block.terminator.definition is not TERMINATOR:
            message = "expected 'gpu.terminator' or a terminator with successors"
            raise error(block.terminator.loc, message).note(op.loc, "in 'gpu.launch' body region")


class LaunchFuncOp(Launching):
    kernel = Attr(c.SYMBOL_REF)
    kernel_operands = Operands()
    stream = OptionalOperand()


def _parse_size_type(p: Parser, cluster: list[Ref]) -> tuple[list[Type], ...]:
    type = [p.type() if p.accept(":") else INDEX]
    return type, *[type if cluster else []] * 3


def _print_size_type(op: LaunchFuncOp, p: Printer, *_: object) -> str:
    return "" if op.grid_x.type is INDEX else f": {p.show(op.grid_x.type)}"


def _parse_kernel_operands(p: Parser) -> tuple[list[Ref], list[Type]]:
    if not p.accept("args"):
        return [], []
    pairs = p.delimited("()", lambda: (p.operand(), p.colon_type()), " in argument list")
    return [ref for ref, _ in pairs], [type for _, type in pairs]


def _print_kernel_operands(op: LaunchFuncOp, p: Printer, *_: object) -> str:
    pairs = [p.typed_names([value]) for value in op.kernel_operands]
    return f"args({', '.join(pairs)})" if pairs else ""


DIRECTIVES["LaunchDimType"] = Directive(_parse_size_type, _print_size_type)
DIRECTIVES["LaunchFuncOperands"] = Directive(_parse_kernel_operands, _print_kernel_operands)

LAUNCH_FUNC = async_op(
    "launch_func",
    LaunchFuncOp,
    """(`<` $stream^ `:` type($stream) `>`)? $kernel
    (`clusters` `in` ` ` `(` $cluster_x^ `,` $cluster_y `,` $cluster_z `)`)?
    `blocks` `in` ` ` `(` $grid_x `,` $grid_y `,` $grid_z `)`
    `threads` `in` ` ` `(` $block_x `,` $block_y `,` $block_z `)`
    custom<LaunchDimType>(
        type($grid_x), ref($cluster_x), type($cluster_x), type($cluster_y), type($cluster_z))
    (`dynamic_shared_memory_size` $shared_memory_size^)?
    custom<LaunchFuncOperands>($kernel_operands, type($kernel_operands)) attr-dict""",
    t.all_types_match(
        *_SIZES[:6],
        summary="all of {gridSizeX, gridSizeY, gridSizeZ, blockSizeX, blockSizeY, blockSizeZ} "
        "have same type",
    ),
    **dict.fromkeys(_SIZES, c.any_of(c.INDEX, c.I32, c.I64)),
)
LAUNCH_FUNC.type_verifier(verify_cluster)


@LAUNCH_FUNC.verifier
def verify_launch_func(op: LaunchFuncOp) -> None:
    module = _container(op)
    if module is None:
        raise op.error("expected to belong to a module")
    if module.attrs.get("gpu.container_module") is not UNIT:
        raise op.error(
            "expected the closest surrounding module to have the 'gpu.container_module' attribute"
        )
    if len({size.type for size in op.cluster_sizes}) > 1:
        raise op.error("expects types of the cluster dimensions must be the same")


def _container(op: Operation) -> Operation | None:
    return next((around for around in op.ancestors() if around.name == "builtin.module"), None)


@LAUNCH_FUNC.symbol_verifier
def verify_kernel(op: LaunchFuncOp, symbols: SymbolTables) -> None:
    """As in MLIR, only a launch directly in a function of the container is checked."""
    module, function = _container(op), op.parent_op
    if module is None or function is None or function.parent_op is not module:
        return
    name = op.kernel.path[0]
    home = symbols.members(module).get(name)
    if home is None:
        raise op.error(f"kernel container '{name}' is undefined")
    if home.definition is BINARY:
        return
    if home.definition is not MODULE:
        raise op.error(f"kernel module '{name}' is undefined")
    kernel = symbols.lookup(function, op.kernel)
    if kernel is None:
        raise op.error(f"kernel function '{op.kernel}' is undefined")
    if kernel.definition.is_registered and not isinstance(kernel, FunctionLike):
        raise op.error(f"referenced kernel '{op.kernel}' is not a function").note(
            kernel.loc, "see the kernel definition here"
        )
    if kernel.attrs.get(KERNEL) is not UNIT:
        raise op.error(f"kernel function is missing the '{KERNEL}' attribute")
    if isinstance(kernel, FuncOp):  # a lowered kernel has other arguments
        given, inputs = op.kernel_operands, kernel.function_type.inputs
        if len(given) != len(inputs):
            raise op.error(f"got {len(given)} kernel operands but expected {len(inputs)}")
        for index, (value, type) in enumerate(zip(given, inputs)):
            if value.type is not type:
                raise op.error(f"type of function argument {index} does not match")
