"""Coverage-guided fuzzing of the judge: no text may make it raise, stall or accept a wrong answer.

    uv run --with atheris python -m benchmarks.fuzz_answers -max_total_time=600 -rss_limit_mb=1024

Any other libFuzzer flag works too. A finding is saved as `crash-*` or `timeout-*`; pass that
file's name to see its text judged again.
"""

import sys

import atheris

with atheris.instrument_imports(include=["solver", "bot"]):
    from solver.puzzle import Puzzle, Rules
    from tests.support.verdicts import PIECES, check_verdict

PUZZLES = [
    Puzzle((2, 2, 4, 5, 6), 23),
    Puzzle((1, 1, 1, 2, 2), 4),
    Puzzle((1, 2, 3, 4, 6), 12),
    Puzzle((4, 6), 24),
]


def judge_bytes(data: bytes) -> None:
    """The first byte picks the puzzle, the rules, and whether the rest is UTF-8 or pieces."""
    if not data:
        return
    choice, rest = data[0], data[1:]
    if choice & 16:
        text = rest.decode(errors="ignore")
    else:
        text = "".join(PIECES[byte % len(PIECES)] for byte in rest)
    puzzle, rules = PUZZLES[choice & 3], Rules(bool(choice & 4), bool(choice & 8))
    try:
        check_verdict(text, puzzle, rules)
    except Exception:
        print(f"while judging {text!r} for {puzzle} under {rules}", file=sys.stderr)
        raise


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], "-max_len=400", "-timeout=2", *sys.argv[1:]], judge_bytes)
    atheris.Fuzz()
