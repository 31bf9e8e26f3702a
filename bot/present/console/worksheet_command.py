"""What `jamaica worksheet` says in the terminal. Unlike the sheet, this needs no reportlab."""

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
        'Worksheets need the "print" extra. In the folder that holds Jamaica\'s source, run:\n'
        '  python -m pip install ".[print]"'
    )


def too_few(t: Language, available: int) -> str:
    return t(
        "This level has only {available} different puzzles. "
        "Lower --count, or leave out --difficulty.",
        available=available,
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
