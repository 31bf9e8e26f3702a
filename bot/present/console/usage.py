"""argparse's own words: the headings of its help, and what it says of a bad command line."""

from bot.present.language import Language, marked

#: Exactly as argparse writes them. Those that only a programmer can cause are left out.
_SENTENCES = (
    marked("usage: "),
    marked("options"),
    marked("positional arguments"),
    marked("show this help message and exit"),
    marked("%(prog)s: error: %(message)s\n"),
    marked("argument %(argument_name)s: %(message)s"),
    marked("unrecognized arguments: %s"),
    marked("the following arguments are required: %s"),
    marked("not allowed with argument %s"),
    marked("ignored explicit argument %r"),
    marked("expected one argument"),
    marked("expected at least one argument"),
    marked("ambiguous option: %(option)s could match %(matches)s"),
    marked("invalid %(type)s value: %(value)r"),
    marked("invalid choice: %(value)r (choose from %(choices)s)"),
)


def translated(t: Language, sentence: str) -> str:
    return t(sentence) if sentence in _SENTENCES else sentence
