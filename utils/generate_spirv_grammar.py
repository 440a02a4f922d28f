"""Condense Khronos' SPIR-V grammar into the tables that pyopt-spirv loads.

    python utils/generate_spirv_grammar.py [/usr/include/spirv/unified1]

The folder is the one that Debian's `spirv-headers` installs. pyopt/translate/spirv/grammar.py
describes the tables.
"""

import json
import sys
from pathlib import Path
from typing import Any

HEADERS = Path("/usr/include/spirv/unified1")
OUTPUT = Path(__file__).parent.parent / "pyopt" / "translate" / "spirv" / "grammar.json"

ENUMERATIONS = """AddressingModel BuiltIn Capability Decoration ExecutionMode ExecutionModel
    FPFastMathMode FPRoundingMode FunctionControl FunctionParameterAttribute LinkageType LoopControl
    MemoryAccess MemoryModel MemorySemantics Scope SourceLanguage StorageClass""".split()

Json = dict[str, Any]


def operand_kinds(operands: list[Json]) -> str:
    return " ".join(operand["kind"] + operand.get("quantifier", "") for operand in operands)


def number(value: int | str) -> int:
    return value if isinstance(value, int) else int(value, 16)


def requirements(row: Json) -> list[Any]:
    """The version that has it in its core, and the capabilities and extensions that allow it."""
    names = [" ".join(row.get(key, [])) for key in ("capabilities", "extensions")]
    return [row.get("version", "None" if names[1] else "1.0"), *names]


def tables(core: Json, opencl: Json) -> dict[str, Json]:
    kinds = {kind["kind"]: kind.get("enumerants", []) for kind in core["operand_kinds"]}
    entries = core["instructions"] + [entry for kind in kinds.values() for entry in kind]
    extensions = {name for entry in entries for name in entry.get("extensions", [])}
    return {
        "about": {
            "generator": "utils/generate_spirv_grammar.py",
            "source": "SPIRV-Headers, copyright The Khronos Group Inc., MIT licence",
            "version": "{major_version}.{minor_version}.{revision}".format(**core),
            "extensions": sorted(extensions),
        },
        "instructions": {
            row["opname"].removeprefix("Op"): [
                row["opcode"],
                operand_kinds(row.get("operands", [])),
            ]
            for row in core["instructions"]
        },
        "OpenCL.std": {
            row["opname"]: [row["opcode"], operand_kinds(row["operands"])]
            for row in opencl["instructions"]
        },
        **{
            kind: {
                row["enumerant"]: [number(row["value"]), operand_kinds(row.get("parameters", []))]
                for row in kinds[kind]
            }
            for kind in ENUMERATIONS
        },
        **{
            f"{kind} requires": {row["enumerant"]: requirements(row) for row in kinds[kind]}
            for kind in ("Capability", "Decoration", "ExecutionMode")
        },
    }


def render(headers: Path) -> str:
    """The tables as JSON with a row a line, so that a new grammar makes a readable diff."""
    core = json.loads((headers / "spirv.core.grammar.json").read_text())
    opencl = json.loads((headers / "extinst.opencl.std.100.grammar.json").read_text())
    sections = []
    for title, table in tables(core, opencl).items():
        rows = ",\n".join(f'  "{name}": {json.dumps(row)}' for name, row in table.items())
        sections.append(f'"{title}": {{\n{rows}\n}}')
    return "{\n" + ",\n".join(sections) + "\n}\n"


if __name__ == "__main__":
    OUTPUT.write_text(render(Path(sys.argv[1]) if len(sys.argv) > 1 else HEADERS))
