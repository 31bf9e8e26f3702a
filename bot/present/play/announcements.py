"""The message that everybody in a game's place gets about an event. `is_news` says which do."""

from dataclasses import replace
from typing import assert_never

from bot.game import events
from bot.game.outbox import News
from bot.game.rules.hints import hints_so_far
from bot.game.rules.rounds import is_deserted
from bot.game.state import Game
from bot.present.hints import hint_lines
from bot.present.language import Language
from bot.present.play import buttons, invitations, party, rolls, standings
from bot.present.play.scoring import words_for
from bot.present.reply import Reply


def announcement(t: Language, event: News, *, reads_chat: bool = True) -> Reply:
    """It depends on nothing but its arguments, so the announcer can recognise it in a channel."""
    return replace(_message(t, event, reads_chat), private=event.game.is_hidden)


def _message(t: Language, event: News, reads_chat: bool) -> Reply:
    game = event.game
    match event:
        case events.Challenged() | events.LobbyOpened():
            return invitations.invitation(t, game)
        case events.CalledOff():
            return invitations.called_off(t, event)
        case events.ShownAgain() if game.latest is None:
            return replace(invitations.invitation(t, game), pings=())
        case events.Rolled() | events.ShownAgain():
            return rolls.roll(t, game, reads_chat=reads_chat)
        case events.Hinted():
            return Reply(hint(t, game, event.player))
        case events.Scored():
            return words_for(game).find(t, event)
        case events.RoundEnded():
            results = words_for(game).end(t, event)
            return replace(results, buttons=results.buttons + buttons.with_results(t, game))
        case events.GameEnded():
            return _game_ended(t, event)
    assert_never(event)


def win(t: Language, game: Game) -> Reply:
    """What the message that announced the round's win should say now."""
    posted, first = game.round.win_message, game.round.win
    assert posted is not None and first is not None
    scored = events.Scored(
        game,
        first,
        in_chat=posted.in_chat,
        # Points that were withheld for playing alone are paid once somebody else has answered.
        withheld=posted.withheld if len(game.round.answered) < 2 else 0,
        personal_best=posted.personal_best,
    )
    return announcement(t, scored)


def _game_ended(t: Language, ended: events.GameEnded) -> Reply:
    game = ended.game
    early = game.round.number < game.request.rounds and is_deserted(game)
    footnotes = [t("-# It ended early, since nobody was answering.")] if early else []
    if ended.lapsed:
        footnotes.append(t("-# It ended by itself, since nobody moved it on."))
    if game.mode.opening.has_members:
        podium = party.podium(t, game, footnotes)
        return replace(podium, buttons=podium.buttons + buttons.with_results(t, game))
    lines = [standings.result(t, game), *standings.podium(t, game), *footnotes]
    return Reply("\n".join(lines), buttons=buttons.again(t, game))


def hint(t: Language, game: Game, player: int) -> str:
    """The one that the player has just asked for."""
    every, number = hints_so_far(game, player)
    lines = [
        t("💡 **Hint {number} of {total}**", number=number, total=len(every)),
        *hint_lines(t, game.round.deal.puzzle, every[:number]),
        *words_for(game).after_hint(t, game, player),
    ]
    return "\n".join(lines)
