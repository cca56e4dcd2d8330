#!/usr/bin/env python3
"""Measures the benchmark's crowd at several sizes, and draws the time of a step as the SVG in docs/performance.md."""
import argparse
import json
import math
import subprocess
from pathlib import Path
from typing import NamedTuple, Optional

ROOT = Path(__file__).resolve().parent.parent
SIZES = [100, 300, 1000, 3000, 10000, 30000, 100000]
WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 720, 400, 64, 690, 44, 350
LEAST_POWER, MOST_POWER = -2, 3  # Of ten, in milliseconds.
FRAME_MS = 1000 / 60


class Step(NamedTuple):
    guards: int
    ours: float
    baseline: Optional[float]


def measure(bench: Path, guards: int) -> Step:
    command = [str(bench), "crowd", "--agents", str(guards), "--json"]
    row = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    print(f"{guards} guards: {row['ours']} ms, baseline {row['baseline']}", flush=True)
    return Step(guards, row["ours"], row["baseline"])


def across(guards: float) -> float:
    return LEFT + 20 + (RIGHT - LEFT - 40) * math.log(guards / SIZES[0]) / math.log(SIZES[-1] / SIZES[0])


def down(ms: float) -> float:
    return BOTTOM - (BOTTOM - TOP) * (math.log10(ms) - LEAST_POWER) / (MOST_POWER - LEAST_POWER)


def text(x: float, y: float, words: str, anchor: str, colour: str = "#444") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def rule(ms: float, style: str) -> str:
    return f'<path d="M{LEFT} {down(ms):.0f}H{RIGHT}" {style}/>'


def axes() -> list[str]:
    parts = [text(LEFT, 24, "Milliseconds per step, on one thread", "start"),
             text((LEFT + RIGHT) / 2, HEIGHT - 10, "Guards", "middle")]
    for power in range(LEAST_POWER, MOST_POWER + 1):
        ms = 10.0 ** power
        parts += [rule(ms, 'stroke="#e4e4e4"'), text(LEFT - 8, down(ms) + 4, f"{ms:,g}", "end")]
    parts += [rule(FRAME_MS, 'stroke="#888" stroke-dasharray="4 4"'),
              text(LEFT + 4, down(FRAME_MS) - 6, "a frame at 60 Hz", "start", "#666")]
    return parts + [text(across(guards), BOTTOM + 20, f"{guards:,}", "middle") for guards in SIZES]


def curve(name: str, colour: str, times: list[tuple[int, float]]) -> list[str]:
    points = [(across(guards), down(ms)) for guards, ms in times]
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return [f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>',
            *(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3.5" fill="{colour}"/>' for x, y in points),
            text(points[-1][0], points[-1][1] - 12, name, "middle", colour)]


def draw(steps: list[Step]) -> str:
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}"'
        ' font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        *axes(),
        *curve("baseline", "#b45309", [(step.guards, step.baseline) for step in steps if step.baseline]),
        *curve("wits", "#1d4ed8", [(step.guards, step.ours) for step in steps]),
        "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bench", type=Path, default=ROOT / "build" / "wits-bench")
    parser.add_argument("--output", type=Path, default=ROOT / "docs" / "step_times.svg")
    arguments = parser.parse_args()
    if not arguments.bench.is_file():
        parser.error(f"{arguments.bench} is not there: build it with `make all`")
    arguments.output.write_text(draw([measure(arguments.bench, guards) for guards in SIZES]))


if __name__ == "__main__":
    main()
