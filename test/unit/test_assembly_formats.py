"""Assembly formats."""

import pytest

import pyopt
from pyopt.ir import constraints as c
from pyopt.ir.dialects import all_ops
from pyopt.ir.fields import Flag, Operand, Operands, OptionalAttr, Results
from pyopt.syntax.format import compile_format

VALUES = '%0:2 = "test.make"() : () -> (index, f32)\n'


class SendOp(pyopt.Operation):
    channel = Operand(c.INDEX)
    payload = Operands()
    replies = Results()
    urgent = Flag()
    tries = OptionalAttr(c.I32_ATTR)
    label = OptionalAttr(c.STRING_ATTR)


@pytest.fixture(scope="module")
def send():
    format = (
        "(`urgent` $urgent^)? $channel (`(` $payload^ `:` type($payload) `)`)? "
        "oilist(`tries` $tries | `label` $label) attr-dict (`->` type($replies)^)?"
    )
    pyopt.define("formats.send", SendOp, format)
    yield lambda text: pyopt.parse(f"{VALUES}formats.send {text}")
    del pyopt.ir.definition.DEFINITIONS["formats.send"]


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("%0#0", "%0#0"),
        ("urgent %0 ( %0#1,%0 : f32,index )", "urgent %0#0(%0#1, %0#0 : f32, index)"),
        ('%0 label "a{0}" tries 3 -> i1, i8', '%0#0 tries 3 label "a{0}" -> i1, i8'),
        ("%0 {tries = 2 : i32, urgent, other}", "urgent %0#0 tries 2 {other}"),
    ],
)
def test_a_format_reads_and_prints(send, written, printed):
    module = send(written)
    assert f"formats.send {printed}\n" in pyopt.to_text(module)
    generic = pyopt.to_text(module, generic=True)
    assert pyopt.to_text(pyopt.parse(generic)) == pyopt.to_text(module)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("urgent", "expected SSA operand"),
        ("%0#1", "expects different type than prior uses: 'index' vs 'f32'"),
        ("%0(%0, %0 : index)", "got 2 operands and 1 types"),
        ("%0 {tries = 1.0}", "custom op 'formats.send' 'formats.send' op attribute 'tries' failed"),
    ],
)
def test_a_format_refuses(send, written, message):
    with pytest.raises(pyopt.DiagnosticError, match=message):
        send(written)


def test_every_format_compiles():
    for definition in [definition for definition in all_ops() if definition.format]:
        compile_format(definition)
        assert definition.parse
        assert definition.print
