"""How other bots, or the asker, may read a query differently."""

from bot.present.chance.figures import abridged
from bot.present.language import Language, marked
from bot.present.markdown import code
from solver.probability.notes import Doubtful
from solver.probability.query import Question

_LONGEST_SPELLING = 60
#: A spelling is there to be typed, so it has only signs that are on a keyboard.
_TYPED = str.maketrans({"≤": "<=", "≥": ">=", "≠": "<>", "−": "-"})

_SENTENCES = {
    Doubtful.D66: marked(
        "`d66` here has 66 sides. In Japan it is tens and units: for that, write {spelling}."
    ),
    Doubtful.SUM_OR_COUNT: marked(
        "This compares the sum of the dice. Some bots count the dice that meet the number: for "
        "that, write {spelling}."
    ),
    Doubtful.IDLE_EXPLOSION: marked(
        "The `!` changes nothing here, since it adds to the same die. In other bots it adds a "
        "die to the pool: for that, write {spelling}."
    ),
    Doubtful.REROLL_UP_TO: marked(
        "This rerolls that face and all below it. Avrae rerolls only that face: for that, write "
        "{spelling}."
    ),
    Doubtful.DASHED_RANGE: marked("The dash is read as a minus. For a range, write {spelling}."),
    Doubtful.CRITICAL_MARK: marked(
        "`cs` counts successes, as in Foundry. In rpg-dice-roller it only marks dice, which are "
        "added up: for that, write {spelling}."
    ),
    Doubtful.SEPARATE_ROLLS: marked(
        "Each explosion is first added to its die, which other bots write `!!`. Their `!` treats "
        "every roll as a die of its own: for that, write {spelling}."
    ),
    Doubtful.EXPLODING_DROP: marked(
        "Each explosion is added to its die before any is dropped, which other bots write `!!`. "
        "Their `!` drops among the separate rolls, which is not supported."
    ),
    Doubtful.EXPLOSION_TARGET: marked(
        "This compares the total. In rpg-dice-roller, a comparison after `!!` says which faces "
        "explode: for that, write {spelling}."
    ),
    Doubtful.MODIFIER_ORDER: marked(
        "Rerolls come before `min` and `max` here. Other bots may apply those first: for that, "
        "list the faces, as in `d{{3,3,3,4,5,6}}ro<4`."
    ),
    Doubtful.EARLY_ROUNDING: marked(
        "Each division is rounded at once. Avrae and rpg-dice-roller keep the fraction until "
        "the end: for that, divide last, as in `ceil((3d6+2)/2)`."
    ),
}


def notes(t: Language, question: Question) -> list[str]:
    return [
        t(_SENTENCES[about], spelling=code(abridged(spelling.translate(_TYPED), _LONGEST_SPELLING)))
        for about, spelling in question.notes
    ]
