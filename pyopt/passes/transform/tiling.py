"""Runs the ops of a script that tile and fuse."""

from __future__ import annotations

from pyopt.dialects import linalg, scf, tensor
from pyopt.dialects.transform import tiling as ops
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.ir.types import DYNAMIC
from pyopt.passes.transform.interpreter import (
    Entities,
    Interpreter,
    Payload,
    action,
    each,
    refusal_as,
    silenceable,
)
from pyopt.passes.transform.sizes import (
    numbers_for,
    require_one_each,
    require_one_for_each_target,
    size_from,
    sizes_for,
)
from pyopt.transforms.conversion.expansion.canonical import canonical_patterns
from pyopt.transforms.loops.zero_trip import keep_non_empty
from pyopt.transforms.structured.fusion.containing import fuse_into, uses_within
from pyopt.transforms.structured.fusion.producers import fuse_producers
from pyopt.transforms.structured.slice_patterns import BUBBLE_UP_SLICES, MERGE_SLICES
from pyopt.transforms.structured.tiling.interface import TILING, tileable
from pyopt.transforms.structured.tiling.loops import (
    Tiled,
    normalize_forall,
    tile_using_for,
    tile_using_forall,
)


def _tileable(op: Operation, targets: Payload) -> Payload:
    for target in targets:
        if TILING.of(target) is None:
            # MLIR words it differently for each op.
            which = (
                "ops implementing TilingInterface"
                if op.definition is ops.TILE_USING_FOR
                else "TilingInterface ops"
            )
            failure = silenceable(op, f"only {which} are supported")
            raise failure if op.definition is ops.FUSE else failure.note(target.loc, "target op")
    return targets


def _handles(op: Operation, results: list[Tiled], interpreter: Interpreter) -> list[Payload]:
    """The tiled ops, and then the loops at each depth, which are now finished."""
    handles: list[Payload] = [[] for _ in op.results]
    for tiled in results:
        keep_non_empty(
            [loop for loop in tiled.loops if isinstance(loop, scf.ForOp)], interpreter.rewriter
        )
        for handle, made in zip(handles, [tiled.op, *tiled.loops]):
            handle.append(made)
    return handles


@action(ops.TILE_USING_FOR)
def tile_for(
    op: ops.TileUsingForOp, interpreter: Interpreter, targets: Payload, *dynamic: Entities
) -> list[Payload]:
    require_one_for_each_target(op, dynamic, len(targets))
    scalable = [loop for loop, flag in enumerate(op.scalable_sizes.values) if flag]
    results: list[Tiled] = []
    for number, target in enumerate(_tileable(op, targets)):
        sizes = sizes_for(op, op.static_sizes, dynamic, number)
        count = len(tileable(target, interpreter.context).static_extents)
        if len(sizes) > count:
            message = f"too many tiles provided, expected at most {count} found {len(sizes)}"
            raise silenceable(op, message).note(target.loc, "target op")
        with refusal_as(op, "failed to tile"):
            results.append(
                tile_using_for(target, sizes, interpreter.rewriter, op.interchange.values, scalable)
            )
    return _handles(op, results, interpreter)


@action(ops.TILE_USING_FORALL)
def tile_forall(
    op: ops.TileUsingForallOp, interpreter: Interpreter, targets: Payload, *dynamic: Entities
) -> list[Payload]:
    static = op.static_num_threads if op.counts_threads else op.static_tile_sizes
    if static.values:
        require_one_each(op, dynamic)
        sizes = sizes_for(op, static, dynamic)
    else:
        sizes = [size_from(op, op.operands[1], entity) for entity in dynamic[0]]
    results: list[Tiled] = []
    for target in _tileable(op, targets):
        with refusal_as(op, "failed to tile"):
            tiled = tile_using_forall(
                target, sizes, interpreter.rewriter, op.counts_threads, (), op.mapping
            )
        if tiled.loops and not op.counts_threads:
            normalize_forall(tiled.loops[0], interpreter.rewriter)
        results.append(tiled)
    return _handles(op, results, interpreter)


@action(ops.SCALARIZE)
def scalarize(op: Operation, interpreter: Interpreter, targets: Payload) -> list[Payload]:
    """Tiles each dynamic loop by 1."""
    results: list[Tiled] = []
    for target in each(op, targets, linalg.StructuredOp):
        sizes = [int(size == DYNAMIC) for size in target.loop_sizes()]
        with refusal_as(op, "failed to scalarize"):
            results.append(tile_using_for(target, sizes, interpreter.rewriter))
    return _handles(op, results, interpreter)


@action(ops.FUSE)
def fuse(
    op: ops.FuseOp, interpreter: Interpreter, targets: Payload, *dynamic: Entities
) -> list[Payload]:
    require_one_each(op, dynamic)
    sizes = sizes_for(op, op.static_tile_sizes, dynamic[: len(op.tile_sizes)])
    order = numbers_for(op, op.static_tile_interchange, dynamic[len(op.tile_sizes) :])
    cleanup = None
    if op.apply_cleanup:
        cleanup = canonical_patterns(tensor.EXTRACT_SLICE) + MERGE_SLICES + BUBBLE_UP_SLICES
    results: list[Tiled] = []
    for target in _tileable(op, targets):
        if target.parent is None:
            raise silenceable(op, "the target has been fused into an earlier one", target)
        with refusal_as(op, "failed to tile"):
            if op.use_forall:
                results.append(tile_using_forall(target, sizes, interpreter.rewriter, order=order))
            else:
                results.append(tile_using_for(target, sizes, interpreter.rewriter, order))
        fuse_producers(results[-1], interpreter.context, cleanup)
    return _handles(op, results, interpreter)


@action(ops.FUSE_INTO_CONTAINING_OP)
def fuse_into_containing_op(
    op: Operation, interpreter: Interpreter, producers: Payload, containers: Payload
) -> list[Payload]:
    if len(containers) != 1:
        raise error(op.loc, f"requires exactly one containing_op handle (got {len(containers)})")
    container, remaining = containers[0], dict.fromkeys(producers)
    fused: Payload = []
    while remaining:
        # Fusing one producer may bring the uses of another into the container.
        producer = next((one for one in remaining if uses_within(one, container)), None)
        if producer is None:
            message = "could not find next producer to fuse into container"
            raise silenceable(op, message).note(container.loc, "containing op")
        del remaining[producer]
        with refusal_as(op, f"could not fuse '{producer.name}'"):
            fused += fuse_into(producer, container, interpreter.rewriter)
    return [fused, containers]
