"""Turns the output of `kernel-speed --peers` into the table and the chart of docs/performance.md.

python utils/chart_kernels.py < output.txt
"""

import re
import sys
from html import escape
from math import log2
from pathlib import Path
from statistics import geometric_mean

CHART = Path(__file__).resolve().parent.parent / "docs" / "kernels.svg"
LINE = re.compile(r"(\S+) +plain +(\S+) s +pyopt +(\S+)x +polly +(\S+)x +mlir-opt +(\S+)x")
TOOLS = {"pyopt": "#1f6fb2", "Polly": "#e08a1e", "mlir-opt": "#8a8a8a"}
TICKS = [0.125, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64]
LEFT, TOP, ROW, OCTAVE = 130, 56, 18, 60


def x_of(ratio):
    return LEFT + OCTAVE * log2(ratio / TICKS[0])


def text(x, y, words, anchor="start"):
    return f'<text x="{x:.0f}" y="{y + 4}" text-anchor="{anchor}">{escape(words)}</text>'


def dot(x, y, color):
    return f'<circle cx="{x:.1f}" cy="{y}" r="4.5" fill="{color}"/>'


def chart(rows):
    bottom, right = TOP + ROW * len(rows), x_of(TICKS[-1])
    parts = [text(10, 16, "Speed-up over clang -O3 -march=native, on one thread")]
    for k, (tool, color) in enumerate(TOOLS.items()):
        parts += [dot(430 + 75 * k, 16, color), text(440 + 75 * k, 16, tool)]
    for tick in TICKS:
        line = f"M{x_of(tick):.0f} {TOP - 8}V{bottom - 8}"
        parts.append(f'<path d="{line}" stroke="{"#555" if tick == 1 else "#ddd"}"/>')
        parts.append(text(x_of(tick), TOP - 18, f"{tick}x", "middle"))
    for k, (name, *ratios) in enumerate(rows):
        y = TOP + ROW * k
        parts += [text(LEFT - 12, y, name, "end"), f'<path d="M{LEFT} {y}H{right}" stroke="#eee"/>']
        parts += [dot(x_of(r), y, color) for r, color in [*zip(ratios, TOOLS.values())][::-1]]
    size = f'width="{right + 24:.0f}" height="{bottom}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    )
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])


def main():
    found = [(name, *map(float, cells)) for name, *cells in LINE.findall(sys.stdin.read())]
    means = [geometric_mean(column) for column in list(zip(*found))[2:]]
    print("| Kernel | Plain, s | pyopt | Polly | mlir-opt |\n|---|--:|--:|--:|--:|")
    for name, plain, *ratios in found:
        print(f"| {name} | {plain:.3f} | {' | '.join(f'{ratio:.2f}' for ratio in ratios)} |")
    print(f"| **Geometric mean** | | {' | '.join(f'**{mean:.2f}**' for mean in means)} |")
    rows = sorted(((name, *ratios) for name, _, *ratios in found), key=lambda row: -row[1])
    CHART.write_text(chart([*rows, ("geometric mean", *means)]), encoding="utf-8")


if __name__ == "__main__":
    main()
