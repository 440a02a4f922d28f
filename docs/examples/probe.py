import pyopt
from pyopt.dialects import scf


class ProbeOp(pyopt.Operation):
    value = pyopt.Operand(pyopt.constraints.SIGNLESS_INTEGER_OR_INDEX)
    label = pyopt.Attr(pyopt.constraints.STRING_ATTR)


PROBE = pyopt.define("trace.probe", ProbeOp, "$label `,` $value attr-dict `:` type($value)")


@pyopt.register_pass("probe-loops")
def probe_loops(op, context, *, label="loop"):
    """Start each loop's body with a probe of its induction variable.

    label: what the probes are called
    """
    for loop in op.find(scf.ForOp):
        pyopt.Builder().before(loop.body.first).create(PROBE, loop.induction_var, label=label)
        context.remark(loop.loc, "loop probed")
