"""The words that differ from one mode to another."""

from dataclasses import dataclass, replace

from bot.game import modes
from bot.present.language import marked


@dataclass(frozen=True, slots=True, kw_only=True)
class ModeWords:
    #: Under the dice. It may use {number} of {rounds}, the {sides}, and the number of the {daily}.
    #: For homework, it has the number of the {set} in place of those last two.
    title: str = ""
    #: The same in a deciding round.
    decider_title: str = ""
    #: The label of the button that starts another such game.
    again: str = marked("Play again")
    #: The headline over the podium: if one side has won, if several lead, and if none has scored.
    #: Each may use the number of {rounds} played.
    winner: str = marked("🏁 **{name} wins the match!**")
    draw: str = marked("🏁 **The match is over**, and it's a draw.")
    no_score: str = marked("🏁 **The match is over.** Nobody scored.")
    #: For a button or form of a round that has ended.
    over: str = marked("That round is over. `/jamaica roll` shows the open roll, or a new one.")
    no_more_hints: str = marked("That was the last hint. If you're stuck, press **Give up**.")
    #: For a mode with a lobby: its headline, which may use its starter's {name} and the {rounds}.
    lobby: str = marked("🏁 **{name}** is gathering players for {rounds}.")
    #: For a private mode: the question before `/jamaica stop` ends it.
    confirm_stop: str = marked("No game is running in this channel. Stop your private one?")


WORDS = {
    modes.ROLL: ModeWords(again=marked("Roll again")),
    modes.MATCH: ModeWords(title=marked("🏁 **Match** · round {number} of {rounds}")),
    modes.DUEL: ModeWords(
        title=marked("⚔️ {sides} · round {number} of {rounds}"),
        decider_title=marked("⚔️ {sides} · deciding round"),
        winner=marked("⚔️ **{name} wins the duel!**"),
        draw=marked("⚔️ **The duel is over**, and it's a draw."),
        no_score=marked("⚔️ **The duel is over.** Nobody scored."),
    ),
    modes.ENDLESS: ModeWords(
        title=marked("♾️ **Endless** · round {number}"),
        winner=marked("♾️ **Endless play is over**, after round {rounds}. **{name}** came first!"),
        draw=marked("♾️ **Endless play is over**, after round {rounds}. It's a draw."),
        no_score=marked("♾️ **Endless play is over**, after round {rounds}."),
    ),
    modes.PARTY: ModeWords(
        title=marked("🎉 **Party** · round {number} of {rounds}"),
        lobby=marked("🎉 **{name}** is throwing a party of {rounds}."),
        again=marked("Party again"),
        winner=marked("🎉 **{name} wins the party!**"),
        draw=marked("🎉 **The party is over**, and the win is shared."),
        no_score=marked("🎉 **The party is over.** Nobody scored."),
    ),
    modes.HUNT: ModeWords(
        title=marked("🔎 **Hunt** · find as many different solutions as you can")
    ),
    modes.PRACTICE: ModeWords(
        title=marked("🎓 **Practice**"),
        again=marked("Next"),
        over=marked("That puzzle is over. `/jamaica practice` shows your open one, or the next."),
        confirm_stop=marked("No game is running in this channel. Put your practice puzzle away?"),
    ),
    modes.HOMEWORK: ModeWords(
        title=marked("📚 **Homework {set}** · puzzle {number} of {rounds}"),
        over=marked(
            "That puzzle isn't open now. On the homework's card, **Start** carries on until it "
            "closes, and **Report** shows how you did."
        ),
        no_more_hints=marked("That was the last hint. If you're stuck, come back to it later."),
        confirm_stop=marked("No game is running in this channel. Put your homework aside for now?"),
    ),
    modes.DAILY: ModeWords(
        title=marked("📅 **Daily puzzle {daily}**"),
        over=marked(
            "That daily puzzle is over. `/jamaica daily` shows your result, or a new puzzle."
        ),
    ),
}
WORDS[modes.PACED_PARTY] = replace(
    WORDS[modes.PARTY],
    lobby=marked("🎉 **{name}** is leading a party of {rounds}, and sets its pace."),
    over=marked("That round is over."),
)
