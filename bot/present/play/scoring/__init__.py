"""What a round says, for each kind of scoring. `race.py` has the words that the others vary."""

from bot.game import scoring
from bot.game.state import Game
from bot.present.play.scoring.homework import HomeworkWords
from bot.present.play.scoring.hunt import HuntWords
from bot.present.play.scoring.lesson import LessonWords
from bot.present.play.scoring.race import RoundWords
from bot.present.play.scoring.sealed import SealedWords

_WORDS: dict[type[scoring.Scoring], RoundWords] = {
    scoring.Race: RoundWords(),
    scoring.OpenRace: RoundWords(),
    scoring.Hunt: HuntWords(),
    scoring.Sealed: SealedWords(),
    scoring.Lesson: LessonWords(),
    scoring.Homework: HomeworkWords(),
}


def words_for(game: Game) -> RoundWords:
    return _WORDS[type(game.mode.scoring)]
