"""The runtime functions that must be fast, in LLVM IR. Each is compiled when it is first needed."""

from __future__ import annotations

from functools import cache
from typing import Any, Final

from pyopt.execute.native import codegen

# An unranked memref is {rank, ptr}, and points to {allocated, aligned, offset, sizes, strides}.
MEMREF_COPY: Final = "memrefCopy"
_MEMREF_COPY: Final = """
define void @memrefCopy(i64 %bytes, ptr %source, ptr %target) {
  %rank = load i64, ptr %source
  %from = call {ptr, ptr, ptr} @open(i64 %bytes, ptr %source)
  %to = call {ptr, ptr, ptr} @open(i64 %bytes, ptr %target)
  %from.first = extractvalue {ptr, ptr, ptr} %from, 0
  %sizes = extractvalue {ptr, ptr, ptr} %from, 1
  %from.strides = extractvalue {ptr, ptr, ptr} %from, 2
  %to.first = extractvalue {ptr, ptr, ptr} %to, 0
  %to.strides = extractvalue {ptr, ptr, ptr} %to, 2
  %dense = alloca i64, i64 %rank
  br label %measure

; From the last dimension on: strides without gaps, and how far the two together reach.
measure:
  %left = phi i64 [%rank, %0], [%dim, %dimension]
  %count = phi i64 [1, %0], [%more, %dimension]
  %reach = phi i64 [1, %0], [%further, %dimension]
  %is.measured = icmp eq i64 %left, 0
  br i1 %is.measured, label %choose, label %dimension
dimension:
  %dim = sub i64 %left, 1
  %dense.stride = getelementptr i64, ptr %dense, i64 %dim
  store i64 %count, ptr %dense.stride
  %size = call i64 @magnitude(ptr %sizes, i64 %dim)
  %from.stride = call i64 @magnitude(ptr %from.strides, i64 %dim)
  %to.stride = call i64 @magnitude(ptr %to.strides, i64 %dim)
  %strides = add i64 %from.stride, %to.stride
  %length = mul i64 %strides, %size
  %further = add i64 %reach, %length
  %more = mul i64 %count, %size
  br label %measure

; Two that may overlap are copied through a third.
choose:
  %from.number = ptrtoint ptr %from.first to i64
  %to.number = ptrtoint ptr %to.first to i64
  %difference = sub i64 %from.number, %to.number
  %distance = call i64 @llvm.abs.i64(i64 %difference, i1 false)
  %reach.bytes = mul i64 %reach, %bytes
  %are.apart = icmp uge i64 %distance, %reach.bytes
  br i1 %are.apart, label %direct, label %indirect
direct:
  call void @copy(i64 %bytes, i64 %rank, ptr %sizes,
                  ptr %from.first, ptr %from.strides, ptr %to.first, ptr %to.strides)
  ret void
indirect:
  %total = mul i64 %count, %bytes
  %third = call ptr @malloc(i64 %total)
  call void @copy(i64 %bytes, i64 %rank, ptr %sizes,
                  ptr %from.first, ptr %from.strides, ptr %third, ptr %dense)
  call void @copy(i64 %bytes, i64 %rank, ptr %sizes,
                  ptr %third, ptr %dense, ptr %to.first, ptr %to.strides)
  call void @free(ptr %third)
  ret void
}

declare ptr @malloc(i64)
declare void @free(ptr)

define internal i64 @magnitude(ptr %numbers, i64 %position) {
  %address = getelementptr i64, ptr %numbers, i64 %position
  %number = load i64, ptr %address
  %result = call i64 @llvm.abs.i64(i64 %number, i1 false)
  ret i64 %result
}

; The first element, the sizes and the strides.
define internal {ptr, ptr, ptr} @open(i64 %bytes, ptr %unranked) {
  %pair = load {i64, ptr}, ptr %unranked
  %rank = extractvalue {i64, ptr} %pair, 0
  %descriptor = extractvalue {i64, ptr} %pair, 1
  %head = load {ptr, ptr, i64}, ptr %descriptor
  %aligned = extractvalue {ptr, ptr, i64} %head, 1
  %offset = extractvalue {ptr, ptr, i64} %head, 2
  %skipped = mul i64 %offset, %bytes
  %first = getelementptr i8, ptr %aligned, i64 %skipped
  %sizes = getelementptr i64, ptr %descriptor, i64 3
  %strides = getelementptr i64, ptr %sizes, i64 %rank
  %with.first = insertvalue {ptr, ptr, ptr} poison, ptr %first, 0
  %with.sizes = insertvalue {ptr, ptr, ptr} %with.first, ptr %sizes, 1
  %all = insertvalue {ptr, ptr, ptr} %with.sizes, ptr %strides, 2
  ret {ptr, ptr, ptr} %all
}

define internal void @copy(i64 %bytes, i64 %rank, ptr %sizes,
                           ptr %from, ptr %from.strides, ptr %to, ptr %to.strides) {
  %is.element = icmp eq i64 %rank, 0
  br i1 %is.element, label %move, label %dimension
dimension:
  %size = load i64, ptr %sizes
  %from.stride = load i64, ptr %from.strides
  %to.stride = load i64, ptr %to.strides
  %from.step = mul i64 %from.stride, %bytes
  %to.step = mul i64 %to.stride, %bytes
  %inner.rank = sub i64 %rank, 1
  %inner.sizes = getelementptr i64, ptr %sizes, i64 1
  %inner.from = getelementptr i64, ptr %from.strides, i64 1
  %inner.to = getelementptr i64, ptr %to.strides, i64 1
  %row.bytes = mul i64 %size, %bytes
  %is.last = icmp eq i64 %rank, 1
  %from.is.dense = icmp eq i64 %from.stride, 1
  %to.is.dense = icmp eq i64 %to.stride, 1
  %are.dense = and i1 %from.is.dense, %to.is.dense
  %is.one.piece = and i1 %is.last, %are.dense
  br i1 %is.one.piece, label %move, label %loop
loop:
  %i = phi i64 [0, %dimension], [%next, %body]
  %from.row = phi ptr [%from, %dimension], [%from.next, %body]
  %to.row = phi ptr [%to, %dimension], [%to.next, %body]
  %goes.on = icmp slt i64 %i, %size
  br i1 %goes.on, label %body, label %done
body:
  call void @copy(i64 %bytes, i64 %inner.rank, ptr %inner.sizes,
                  ptr %from.row, ptr %inner.from, ptr %to.row, ptr %inner.to)
  %next = add i64 %i, 1
  %from.next = getelementptr i8, ptr %from.row, i64 %from.step
  %to.next = getelementptr i8, ptr %to.row, i64 %to.step
  br label %loop
move:
  %length = phi i64 [%bytes, %0], [%row.bytes, %dimension]
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 %length, i1 false)
  br label %done
done:
  ret void
}
"""

# LLVM calls these to round to bf16, and only recent C runtimes have them. A double goes through a
# float that is rounded to odd, which keeps the second rounding exact.
HELPERS: Final = ("__truncsfbf2", "__truncdfbf2")
_TO_BF16: Final = """
define bfloat @__truncsfbf2(float %x) {
  %bits = bitcast float %x to i32
  %high = lshr i32 %bits, 16
  %odd = and i32 %high, 1
  %bias = add i32 %odd, 32767
  %biased = add i32 %bits, %bias
  %rounded = lshr i32 %biased, 16
  %quiet = or i32 %high, 64
  %is.nan = fcmp uno float %x, %x
  %wide = select i1 %is.nan, i32 %quiet, i32 %rounded
  %narrow = trunc i32 %wide to i16
  %result = bitcast i16 %narrow to bfloat
  ret bfloat %result
}

define bfloat @__truncdfbf2(double %x) {
  %nearest = fptrunc double %x to float
  %back = fpext float %nearest to double
  %size = call double @llvm.fabs.f64(double %x)
  %back.size = call double @llvm.fabs.f64(double %back)
  %is.above = fcmp ogt double %back.size, %size
  %is.inexact = fcmp one double %back, %x
  %excess = zext i1 %is.above to i32
  %sticky = zext i1 %is.inexact to i32
  %bits = bitcast float %nearest to i32
  %toward.zero = sub i32 %bits, %excess
  %odd.bits = or i32 %toward.zero, %sticky
  %odd = bitcast i32 %odd.bits to float
  %result = call bfloat @__truncsfbf2(float %odd)
  ret bfloat %result
}
"""

# Replaces `free` where the caller wants to know which arguments are freed. Each argument's
# allocated pointer is then the address of a flag, and is recognized by being odd.
TRACKING_FREE: Final = "pyopt.free"
_TRACKING_FREE: Final = """
declare void @free(ptr)

define void @pyopt.free(ptr %allocated) {
  %is.flag = ptrtoint ptr %allocated to i1
  br i1 %is.flag, label %note, label %release
note:
  store i8 1, ptr %allocated
  ret void
release:
  call void @free(ptr %allocated)
  ret void
}
"""

# The interpreter's `noise` for each position: m = (position + start) * factor in 128 bits, and then
# table[(m ^ m >> 29) % choices].
FILL_WITH_NOISE: Final = "pyopt.noise"
_NOISE: Final = """
define void @pyopt.noise(ptr %to, i64 %count, i64 %bytes, i64 %start, i64 %factor,
                         ptr %table, i64 %choices, i64 %wrap) {
  %wide.factor = zext i64 %factor to i128
  br label %loop
loop:
  %i = phi i64 [0, %0], [%next, %loop]
  %position = add i64 %i, %start
  %wide = zext i64 %position to i128
  %product = mul i128 %wide, %wide.factor
  %shifted = lshr i128 %product, 29
  %mixed = xor i128 %product, %shifted
  %upper = lshr i128 %mixed, 64
  %high = trunc i128 %upper to i64
  %low = trunc i128 %mixed to i64
  %high.rest = urem i64 %high, %choices
  %low.rest = urem i64 %low, %choices
  %carried = mul i64 %high.rest, %wrap
  %sum = add i64 %carried, %low.rest
  %choice = urem i64 %sum, %choices
  %from.offset = mul i64 %choice, %bytes
  %to.offset = mul i64 %i, %bytes
  %source = getelementptr i8, ptr %table, i64 %from.offset
  %target = getelementptr i8, ptr %to, i64 %to.offset
  call void @llvm.memcpy.p0.p0.i64(ptr %target, ptr %source, i64 %bytes, i1 false)
  %next = add i64 %i, 1
  %goes.on = icmp ult i64 %next, %count
  br i1 %goes.on, label %loop, label %done
done:
  ret void
}
"""

_SOURCES: Final = dict.fromkeys(HELPERS, _TO_BF16) | {
    MEMREF_COPY: _MEMREF_COPY,
    TRACKING_FREE: _TRACKING_FREE,
    FILL_WITH_NOISE: _NOISE,
}


def address_of(name: str) -> int:
    return int(_loaded(name)[name])


@cache
def _loaded(name: str) -> Any:
    return codegen.link(codegen.compile_text(_SOURCES[name], 1), {}, [name])
