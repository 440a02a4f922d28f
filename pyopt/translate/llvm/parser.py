"""Parses a module of LLVM IR text, with typed or opaque pointers."""

from pyopt.ir.core import Value
from pyopt.ir.diagnostics import error
from pyopt.ir.locations import FileLocation, Location
from pyopt.ir.types import I32, I64, Type
from pyopt.translate.llvm.module import Function, Instruction, Module, Symbol
from pyopt.translate.llvm.parse_instructions import ANNOTATIONS, BodyParser
from pyopt.translate.llvm.parse_values import ValueParser
from pyopt.translate.llvm.tokens import is_name
from pyopt.translate.llvm.types import PointerType, format_type, is_sized
from pyopt.translate.llvm.verifier import verify

_SIZE_TYPES = {"spir": I32, "spirv32": I32, "spir64": I64, "spirv64": I64}
_LISTS_OF_USED = ("llvm.used", "llvm.compiler.used")
_UNSUPPORTED = "module alias ifunc appending thread_local prefix prologue personality gc".split()


def parse_module(text: str, file: str) -> Module:
    """The module, verified."""
    module = _ModuleParser(text, file).parse()
    verify(module)
    return module


class _ModuleParser(ValueParser):
    def __init__(self, text: str, file: str) -> None:
        super().__init__(text, file)
        self.module = Module(FileLocation.get(file, 1, 1))
        self.has_triple = False
        self.attribute_groups: dict[str, set[str]] = {}

    def parse(self) -> Module:
        while token := self.peek():
            if token in ("define", "declare"):
                self.parse_function()
            elif is_name(token, "@"):
                self.parse_global()
            elif is_name(token, "%"):
                self.parse_struct()
            elif is_name(token, "!"):
                self.parse_metadata()
            else:
                self.parse_directive()
        for key, loc in self.undefined.items():
            raise error(loc, f"'{key}' is not defined")
        if not self.has_triple:
            raise error(
                self.module.loc, "the module has no target triple; SPIR-V needs spir or spir64"
            )
        for function in self.module.functions:
            for word in list(function.attributes):
                function.attributes |= self.attribute_groups.get(word, set())
        self.module.structs = list(self.structs.values())
        return self.module

    def reject_unsupported(self) -> None:
        if self.peek() in _UNSUPPORTED:
            raise error(self.here(), f"'{self.peek()}' is unsupported")

    def mark_defined(self, start: int) -> Location:
        """Note that the name at a token now has its definition."""
        end, self.index = self.index, start
        loc, key = self.here(), self.key()
        if not self.undefined.pop(key, None):
            raise error(loc, f"'{key}' is defined twice")
        self.index = end
        return loc

    def parse_directive(self) -> None:
        self.reject_unsupported()
        if self.accept("attributes"):
            group = self.take()
            self.expect("=")
            start = self.index
            self.skip_brackets()
            self.attribute_groups[group] = set(self.tokens[start : self.index])
        elif is_name(self.peek(), "$"):
            self.take()
            self.expect("=")
            self.expect("comdat")
            self.take()
        elif self.peek() == "target" and self.peek_second() == "triple":
            self.index += 2
            self.expect("=")
            self.parse_triple()
        else:
            self.accept("target")
            self.one_of(("source_filename", "datalayout"), "a top-level entity")
            self.expect("=")
            self.string()

    def parse_triple(self) -> None:
        loc, triple = self.here(), self.string()
        architecture = triple.partition("-")[0].partition("v1.")[0]
        if architecture not in _SIZE_TYPES:
            raise error(loc, f"unsupported target '{triple}'; SPIR-V needs spir or spir64")
        self.module.size_type, self.has_triple = _SIZE_TYPES[architecture], True

    def parse_struct(self) -> None:
        start, struct = self.index, self.named_struct()
        self.mark_defined(start)
        self.expect("=")
        self.expect("type")
        if not self.accept("opaque"):
            struct.members, struct.is_packed = self.struct_body()

    def parse_metadata(self) -> None:
        start, name = self.index, self.peek()[1:]
        if not name.isdigit():
            self.take()
            self.expect("=")
            self.module.metadata[name] = self.node()
            return
        node = self.node()
        self.mark_defined(start)
        self.expect("=")
        node.is_distinct = self.accept("distinct")
        node.operands = self.node().operands

    def parse_global(self) -> None:
        start, variable = self.index, self.variable(PointerType.get())
        variable.location = self.mark_defined(start)
        self.expect("=")
        if variable.name in _LISTS_OF_USED:
            self.skip_list_of_used()
            return
        variable.attributes = self.attributes().words
        space = self.address_space()
        variable.attributes |= self.attributes().words
        self.reject_unsupported()
        variable.attributes.add(self.one_of(("global", "constant"), "'global' or 'constant'"))
        type = self.sized_type()
        variable.type = PointerType.get(type, space)
        if variable.attributes.isdisjoint(("external", "extern_weak")):
            variable.initializer = self.constant(type)
        while self.accept(","):
            if is_name(self.peek(), "!"):
                self.parse_attachment(variable)
            else:
                variable.align = self.attributes().align or variable.align
        self.attributes()
        self.module.globals.append(variable)

    def skip_list_of_used(self) -> None:
        """It keeps symbols from being deleted, and the translation deletes none."""
        while not self.accept("section"):
            if not self.take():
                raise self.expected("'section'")
        self.string()

    def parse_attachment(self, symbol: Symbol) -> None:
        kind = self.take()[1:]
        symbol.metadata[kind] = self.node()

    def parse_function(self) -> None:
        has_body = self.take() == "define"
        attached = Function("", self.here())  # a declaration has its metadata before its name
        while is_name(self.peek(), "!"):
            self.parse_attachment(attached)
        leading, result = self.attributes(), self.type()
        start, function = self.index, self.function()
        function.location = self.mark_defined(start)
        function.result, function.result_attributes = result, leading
        function.metadata = attached.metadata
        if self.tokens[start].startswith(ANNOTATIONS):
            self.skip_brackets()
            self.attributes()
            return
        self.expect("(")
        keys = self.separated(lambda: self.parse_parameter(function), ")")
        function.attributes = leading.words | self.attributes().words
        self.reject_unsupported()
        self.module.functions.append(function)
        if has_body:
            while is_name(self.peek(), "!"):
                self.parse_attachment(function)
            BodyParser(self, function, self.module.block_names).parse(keys)
        if self.has_opaque_pointers:
            _infer_pointees(function)

    def parse_parameter(self, function: Function) -> str:
        if function.is_variadic:
            raise self.expected("')'")
        if self.accept("..."):
            function.is_variadic = True
            return ""
        loc, type, attributes = self.here(), self.sized_type(), self.attributes()
        if not is_sized(type):
            raise error(loc, f"a parameter cannot have the type '{format_type(type)}'")
        function.add_parameter(type, attributes)
        return self.key() if is_name(self.peek(), "%") else ""


def _infer_pointees(function: Function) -> None:
    """Let each opaque parameter point to what it is first used as, which saves casts."""
    for parameter, attributes in zip(function.parameters, function.parameter_attributes):
        pointee = attributes.pointee or _first_accessed_type(parameter)
        if pointee is not None and isinstance(parameter.type, PointerType):
            parameter.type = PointerType.get(pointee, parameter.type.space)


def _first_accessed_type(pointer: Value) -> Type | None:
    for user in pointer.users:
        assert isinstance(user, Instruction)
        if user.name == "getelementptr":
            return user.element
        if user.name == "load":
            return user.result.type
        if user.name == "store" and user.operands[0] is not pointer:
            return user.operands[0].type
    return None
