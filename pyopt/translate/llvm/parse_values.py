"""Parses types, attributes, constants and metadata: the parts of LLVM IR that nest."""

import re
import struct
from typing import TypeVar

from pyopt.ir.core import Value
from pyopt.ir.diagnostics import error
from pyopt.ir.locations import Location
from pyopt.ir.types import F16, F64, I1, I8, FloatType, FunctionType, IntegerType, Type, VectorType
from pyopt.translate.llvm import types
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import (
    CASTS,
    INTEGER_ARITHMETIC,
    Aggregate,
    Attributes,
    Function,
    Global,
    Node,
    Scalar,
    Symbol,
    SymbolName,
    Undefined,
    zero,
)
from pyopt.translate.llvm.signatures import INTEGER_PREDICATES
from pyopt.translate.llvm.tokens import Cursor, is_name, is_string, unescape
from pyopt.translate.llvm.types import VOID, ArrayType, PointerType, StructType, format_type

S = TypeVar("S", bound=Symbol)

# Linkage, calling conventions and attributes. Few matter to SPIR-V; the rest are promises to the
# optimiser, which a translation may forget.
_KEYWORDS = frozenset(
    """private internal available_externally linkonce linkonce_odr weak weak_odr common extern_weak
    external default hidden protected dso_local dso_preemptable unnamed_addr local_unnamed_addr
    externally_initialized ccc fastcc coldcc spir_func spir_kernel comdat allocalign allockind
    allocptr allocsize alwaysinline argmemonly builtin captures cold convergent dead_on_return
    dead_on_unwind dereferenceable dereferenceable_or_null elementtype hot immarg
    inaccessiblemem_or_argmemonly inaccessiblememonly initializes inlinehint inreg memory minsize
    mustprogress noalias nobuiltin nocallback nocapture nocreateundeforpoison nodivergencesource
    noduplicate nofpclass nofree noimplicitfloat noinline nomerge nonlazybind nonnull noprofile
    norecurse noredzone noreturn nosync noundef nounwind null_pointer_is_valid optnone optsize range
    readnone readonly returned signext speculatable ssp sspreq sspstrong strictfp uwtable
    noext nooutline optdebug vscale_range willreturn writable writeonly zeroext""".split()
)
_EXPRESSIONS = frozenset([*CASTS, *INTEGER_ARITHMETIC, "getelementptr", "icmp", "select"])
FLAGS = frozenset(
    """nsw nuw exact disjoint nneg samesign inbounds nusw volatile atomic weak nnan ninf nsz arcp
    contract afn reassoc fast""".split()
)
_UNSUPPORTED_TYPES = frozenset(
    ["bfloat", "fp128", "x86_fp80", "ppc_fp128", "x86_mmx", "x86_amx", "token", "target", "vscale"]
)

_INTEGER_TYPE = re.compile(r"i[1-9][0-9]{0,3}")
_DECIMAL_FLOAT = re.compile(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?")
_HEX_FLOAT = re.compile(r"0x(H[0-9A-Fa-f]{1,4}|[0-9A-Fa-f]{1,16})")
_MOST_LANES = 1024


class ValueParser(Cursor):
    def __init__(self, text: str, file: str) -> None:
        super().__init__(text, file)
        self.has_opaque_pointers = False
        self.symbols: dict[str, Symbol] = {}
        self.structs: dict[str, StructType] = {}
        self.nodes: dict[str, Node] = {}
        # What has been mentioned but not yet defined, and where it was first mentioned.
        self.undefined: dict[str, Location] = {}
        self._simple_types: dict[str, Type] = {"void": VOID, "metadata": VOID, **types.FLOAT_TYPES}
        self._scalars: dict[tuple[Type, str], Value] = {}

    def key(self) -> str:
        """Take a name, in one form whether or not it is quoted."""
        token = self.take()
        if token[-1] != '"':
            return token
        return token[0] + types.format_name(self.decode(token[1:]))

    def name_in(self, key: str) -> str:
        """Empty for a numbered value."""
        return "" if key[1:].isdigit() else self.decode(key[1:])

    # Types

    def type(self) -> Type:
        type = self._simple_types.get(self.tokens[self.index])
        if type is None:
            type = self._other_type()
        else:
            self.index += 1
        while (token := self.tokens[self.index]) in ("*", "addrspace", "("):
            if token == "(":
                self.skip_brackets()  # a call takes its signature from the callee
                type = FunctionType.get((), (type,))
            else:
                type = PointerType.get(type, self.address_space())
                self.expect("*")
        return type

    def sized_type(self) -> Type:
        start = self.index
        type = self.type()
        if type is VOID or isinstance(type, FunctionType):
            self.index = start
            raise self.expected("the type of a value")
        return type

    def address_space(self) -> int:
        if not self.accept("addrspace"):
            return types.PRIVATE
        self.expect("(")
        space = self.count()
        self.expect(")")
        return space

    def _other_type(self) -> Type:
        token = self.peek()
        if self.accept("ptr"):
            self.has_opaque_pointers = True
            return PointerType.get(I8, self.address_space())
        if _INTEGER_TYPE.fullmatch(token):
            type = self._simple_types[self.take()] = IntegerType.get(int(token[1:]))
            return type
        if is_name(token, "%"):
            return self.named_struct()
        if token == "{" or (token == "<" and self.peek_second() == "{"):
            return StructType.literal(*self.struct_body())
        if self.accept("["):
            return ArrayType.get(*self._sequence("]"))
        if token == "<" and self.peek_second() != "vscale":
            loc = self.here()
            self.take()
            count, element = self._sequence(">")
            if not 0 < count <= _MOST_LANES or not isinstance(element, (IntegerType, FloatType)):
                raise error(loc, f"unsupported vector of {count} '{format_type(element)}'")
            return VectorType.get([count], element)
        if token in _UNSUPPORTED_TYPES:
            raise error(self.here(), f"unsupported type '{token}'")
        raise self.expected("a type")

    def _sequence(self, closer: str) -> tuple[int, Type]:
        count = self.count()
        self.expect("x")
        element = self.sized_type()
        self.expect(closer)
        return count, element

    def named_struct(self) -> StructType:
        loc, key = self.here(), self.key()
        if key not in self.structs:
            self.structs[key] = StructType(self.name_in(key) or key[1:])
            self.undefined[key] = loc
        return self.structs[key]

    def struct_body(self) -> tuple[tuple[Type, ...], bool]:
        is_packed = self.accept("<")
        self.expect("{")
        members = self.separated(self.sized_type, "}")
        if is_packed:
            self.expect(">")
        return tuple(members), is_packed

    # Attributes

    def attributes(self) -> Attributes:
        """A reference to a group, `#0`, is kept as one of the words."""
        found = Attributes()
        while True:
            token = self.peek()
            if token in _KEYWORDS or (token[:1] == "#" and token[1:].isdigit()):
                found.words.add(self.take())
                if self.peek() == "(":
                    self.skip_brackets()
            elif token in ("byval", "sret"):
                found.words.add(self.take())
                if self.accept("("):
                    found.pointee = self.sized_type()
                    self.expect(")")
            elif self.accept("align"):
                found.align = self.alignment()
            elif self.accept("section"):
                self.string()
            elif is_string(token):
                self.take()
                if self.accept("="):
                    self.string()
            else:
                return found

    def alignment(self) -> int:
        loc, align = self.here(), self.count()
        if align.bit_count() != 1:
            raise error(loc, "an alignment must be a power of two")
        return align

    def flags(self) -> frozenset[str]:
        start = self.index
        while self.tokens[self.index] in FLAGS:
            self.index += 1
        return frozenset(self.tokens[start : self.index])

    # Constants

    def symbol(self, fresh: S) -> S:
        """The symbol that is named next; `fresh` becomes it on its first mention."""
        if not is_name(self.peek(), "@"):
            raise self.expected("a global name")
        key = self.key()
        symbol = self.symbols.setdefault(key, fresh)
        if symbol is fresh:
            fresh.name = self.name_in(key)
            self.undefined[key] = fresh.loc
        if not isinstance(symbol, type(fresh)):
            raise error(
                fresh.loc, f"'{key}' is both a function and data: function pointers are unsupported"
            )
        return symbol

    def function(self) -> Function:
        return self.symbol(Function("", self.here()))

    def variable(self, type: Type) -> Global:
        return self.symbol(Global(type, "", self.here()))

    def typed_constant(self) -> Value:
        return self.constant(self.sized_type())

    def constant(self, type: Type) -> Value:
        token = self.peek()
        known = self._scalars.get((type, token))
        if known is not None:
            self.index += 1
            return known
        loc = self.here()
        value = self._new_constant(type, token)
        if not types.differ_in_pointee_at_most(value.type, type):
            raise error(loc, f"expected '{format_type(type)}', found '{format_type(value.type)}'")
        if isinstance(value, Scalar):
            self._scalars[type, token] = value
        return value

    def _new_constant(self, type: Type, token: str) -> Value:
        if token in ("undef", "poison"):
            self.take()
            return Undefined(type)
        if token == "zeroinitializer" or (token == "null" and isinstance(type, PointerType)):
            self.take()
            return zero(type)
        if token in ("true", "false"):
            return Scalar(I1, self.take() == "true")
        if token in _EXPRESSIONS:
            return self._expression()
        if isinstance(type, IntegerType):
            return Scalar(type, self.integer())
        if isinstance(type, FloatType):
            return Scalar(type, self._float_bits(type))
        if isinstance(type, PointerType) and is_name(token, "@"):
            return self.variable(type)
        return Aggregate(type, self._elements(type))

    def _float_bits(self, type: FloatType) -> int:
        token = self.peek()
        if _DECIMAL_FLOAT.fullmatch(token):
            return type.format.from_float(float(self.take()))
        if not _HEX_FLOAT.fullmatch(token) or ("H" in token and type is not F16):
            raise self.expected(f"a constant of '{format_type(type)}'")
        bits = int(self.take()[2:].removeprefix("H"), 16)
        if "H" in token or type is F64:
            return bits
        # A narrower float is written as the double of the same value, or of the same NaN payload.
        if F64.format.is_nan(bits):
            payload = bits % (1 << 52) >> (52 - type.format.fraction_bits)
            return type.format.overflow(F64.format.is_negative(bits)) | payload
        return type.format.from_float(struct.unpack("<d", struct.pack("<Q", bits))[0])

    def _elements(self, type: Type) -> list[Value]:
        if isinstance(type, ArrayType) and self.peek().startswith('c"'):
            return [Scalar(I8, byte) for byte in unescape(self.take()[1:])]
        if isinstance(type, ArrayType) and self.accept("["):
            return self.separated(self.typed_constant, "]")
        if isinstance(type, VectorType) and self.accept("<"):
            return self.separated(self.typed_constant, ">")
        if isinstance(type, VectorType) and self.accept("splat"):
            self.expect("(")
            return self.separated(self.typed_constant, ")") * type.size
        if not isinstance(type, StructType):
            raise self.expected(f"a constant of '{format_type(type)}'")
        if type.is_packed:
            self.expect("<")
        self.expect("{")
        elements = self.separated(self.typed_constant, "}")
        if type.is_packed:
            self.expect(">")
        return elements

    def _expression(self) -> Value:
        builder = Builder(self.here())
        name, flags = self.take(), self.flags()
        predicate = self.one_of(INTEGER_PREDICATES, "a predicate") if name == "icmp" else ""
        self.expect("(")
        if name == "getelementptr":
            element = self.sized_type()
            self.expect(",")
            base = self.typed_constant()
            indices = []
            while self.accept(","):
                indices.append(self.typed_constant())
            op = builder.element_pointer(element, base, indices)
        elif name in CASTS:
            source = self.typed_constant()
            self.expect("to")
            op = builder.add(name, [source], self.sized_type())
        else:
            operands = [self.typed_constant()]
            for _ in range(2 if name == "select" else 1):
                self.expect(",")
                operands.append(self.typed_constant())
            type = operands[-1].type
            op = builder.add(name, operands, types.shaped_like(type, I1) if predicate else type)
        self.expect(")")
        op.flags, op.predicate = flags, predicate
        return op.result

    # Metadata

    def node(self) -> Node:
        """`!0`, `!{...}`, or debug information, which is read as an empty node."""
        token = self.peek()
        if token[:1] == "!" and token[1:].isdigit():
            if token not in self.nodes:
                self.nodes[token] = Node()
                self.undefined[token] = self.here()
            return self.nodes[self.take()]
        if is_name(token, "!") and self.peek_second() == "(":
            self.take()
            self.skip_brackets()
            return Node()
        if not self.accept("!"):
            raise self.expected("metadata")
        self.expect("{")
        return Node(*self.separated(self._node_operand, "}"))

    def _node_operand(self) -> Node | str | Value | None:
        token = self.peek()
        if self.accept("null"):
            return None
        if token.startswith('!"') and is_string(token[1:]):
            return self.decode(self.take()[1:])
        if token.startswith("!"):
            return self.node()
        type = self.sized_type()
        if is_name(self.peek(), "@"):
            return SymbolName(self.name_in(self.key()))
        return self.constant(type)
