"""What a homework puzzle says. Unless it is solved it shows no solution, as it will come back."""

from dataclasses import replace

from bot.game.events import RoundEnded, Scored
from bot.game.state import Ending, Game
from bot.present.language import Language
from bot.present.play import buttons
from bot.present.play.scoring.lesson import LessonWords
from bot.present.reply import Reply


class HomeworkWords(LessonWords):
    def worth(self, t: Language, game: Game) -> str:
        task = game.request.task
        assert task is not None
        solved = task.solved + bool(game.round.win)
        return t("solved {solved} of {rounds}", solved=solved, rounds=task.puzzles)

    def deadline(self, t: Language, game: Game) -> str:
        return t("Take your time. Hints are free, and the report counts them.")

    def ending(self, t: Language, game: Game) -> str:
        if game.round.ending is Ending.TIME:
            return t("This homework has closed.")
        return t("Put aside for now. It will come round again.")

    def to_finder(self, t: Language, scored: Scored) -> str | None:
        if not scored.in_chat:
            return None
        return t(
            "That counts for your homework, but others can copy it. "
            "Please delete your message, and press **Keypad** next time."
        )

    def end(self, t: Language, ended: RoundEnded) -> Reply:
        game = ended.game
        if not game.round.win:
            return Reply(self.ending(t, game), buttons=buttons.after_round(t, game))
        lesson = super().end(t, ended)
        if game.request.task and game.request.task.is_last:
            return replace(lesson, text=f"{lesson.text}\n{t('🎉 **Your homework is done!**')}")
        return lesson
