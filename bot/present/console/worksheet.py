"""What `jamaica worksheet` says in the terminal. Unlike the sheet, this needs no reportlab."""

from collections.abc import Sequence
from pathlib import Path

from bot.present.language import Language


def written(t: Language, count: int, path: Path, seed: int) -> str:
    return t.plural(
        "Wrote {n} puzzle and its answer to {path} (seed {seed}).",
        "Wrote {n} puzzles and their answers to {path} (seed {seed}).",
        count,
        path=path,
        seed=seed,
    )


def needs_extra(t: Language) -> str:
    return t(
        'Worksheets need the packages of the "print" extra. To install them, run:\n'
        "  python -m pip install fonttools reportlab"
    )


def too_few(t: Language, available: int, filters: Sequence[str]) -> str:
    options = " ".join(filters)
    if not available:
        return t("No puzzle fits {options}. Change an option or leave it out.", options=options)
    return t.plural(
        "Only {n} puzzle fits {options}. Use --count {n}, or change an option.",
        "Only {n} puzzles fit {options}. Use --count {n}, or change an option.",
        available,
        options=options,
    )


def bad_operators(t: Language) -> str:
    return t(
        "--operators takes the signs + - x and /, as in: --operators +-x\n"
        "Write x for times, since the shell may turn a star into file names."
    )


def fractions_need_division(t: Language) -> str:
    return t("Only division makes a fraction. Add / to --operators, or drop --needs-fractions.")


def no_such_font(t: Language, path: Path) -> str:
    return t("There is no file {path}. Give --font the path of a .ttf or .ttc file.", path=path)


def unusable_font(t: Language, path: Path, megabytes: int) -> str:
    return t(
        "{path} cannot be used. --font needs a TrueType font of at most {megabytes} MB that has "
        "Japanese and allows embedding, such as IPAexGothic. "
        "Leave --font out to use Jamaica's own.",
        path=path,
        megabytes=megabytes,
    )


def not_a_pdf_name(t: Language, path: Path) -> str:
    return t("{path} does not end in .pdf. Name the file, as in: -o sheet.pdf", path=path)


def not_written(t: Language, path: Path, error: OSError) -> str:
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return t(
            "There is no folder {folder}. Create it, or choose another file with -o.",
            folder=path.parent,
        )
    return t(
        "{path} could not be written ({reason}). Close it if it is open, "
        "or choose another file with -o.",
        path=path,
        reason=error.strerror,
    )
