"""The words that do in chat what a button does: `hint`, `skip`, `give up` and `again`."""

from dataclasses import replace
from enum import Enum, auto

from bot.game.command_words import command_in
from bot.game.modes import private_modes
from bot.game.refusals import Refusal, Why
from bot.game.standings import may_play, players_of
from bot.game.state import DIRECT_MESSAGES, NOBODY, Game, Phase, Pressed
from bot.service import invitations, playing, starting
from bot.service.caller import Caller
from bot.service.engine.deciding import Outcome, nothing
from bot.service.engine.games import Games

#: For this long after a game, `again` starts another.
AGAIN_WITHIN = 120_000
#: No longer message is one of the words, so most chat is passed over unread.
_LONGEST = 20
#: Whoever is refused for one of these reasons was not playing, and may just have been chatting.
_UNSAID = (Why.NO_GAME, Why.ROUND_OVER, Why.NEXT_ROUND_SOON, Why.SPECTATOR, Why.BARRED)


class Word(Enum):
    HINT = auto()
    GIVE_UP = auto()
    AGAIN = auto()


_WORDS = {"hint": Word.HINT, "giveup": Word.GIVE_UP, "again": Word.AGAIN}


def word_in(text: str) -> Word | None:
    """The word that is the whole message. With a question mark, it is asking the other players.

    >>> word_in("Give up."), word_in("ＨＩＮＴ！"), word_in("give up?")
    (<Word.GIVE_UP: 2>, <Word.HINT: 1>, None)
    """
    text = text.strip()
    if len(text) > _LONGEST:
        return None
    return _WORDS.get(command_in(text) or "")


def game_meant(games: Games, caller: Caller, word: Word) -> Game | None:
    """The game that the word would act on, if any. This needs no query.

    In a server it is only ever the channel's: a private puzzle cannot be answered there in private.
    """
    slots = (0, *private_modes()) if caller.guild == DIRECT_MESSAGES else (0,)
    found = filter(None, (games.game_at(caller.place(slot)) for slot in slots))
    played = [game for game in found if game.latest and not game.mode.puzzles.shared]
    game = max(played, key=lambda game: game.round.started, default=None)
    # A word that was sent before its roll could be seen was meant for an earlier one.
    if game is None or game.awaits_delivery or caller.at < game.round.started:
        return None
    if word is Word.AGAIN:
        return game if _offers_another(game, caller) else None
    return game if game.round.is_open and not game.mode.opening.has_members else None


def _offers_another(game: Game, caller: Caller) -> bool:
    """Whether the button for another such game is showing, and has not been for long."""
    if game.mode.opening.paced or not may_play(game, caller.player.id):
        return False
    if game.phase is Phase.OVER:
        return caller.at - game.wakes <= AGAIN_WITHIN
    if game.mode.private and game.phase is Phase.BETWEEN:
        return caller.at - (game.round.closes or 0) <= AGAIN_WITHIN
    # A single roll offers the next with its win, while others may still be solving it.
    return game.mode.is_just_a_roll and game.round.win is not None and game.queued is None


async def obey(games: Games, caller: Caller, word: Word) -> Outcome:
    """Raises `Refusal` only if the player should be told why."""
    try:
        if word is Word.AGAIN:
            # When several players say it at once, only the first finds that a game is on offer.
            async with games.turns.at((word, caller.channel)):
                return await _obey(games, caller, word)
        return await _obey(games, caller, word)
    except Refusal as refusal:
        if refusal.why in _UNSAID:
            return nothing()
        raise


async def _obey(games: Games, caller: Caller, word: Word) -> Outcome:
    if (game := game_meant(games, caller, word)) is None:
        return nothing()
    if word is Word.AGAIN:
        return await _again(games, caller._replace(locale=game.locale), game)
    press = playing.hint if word is Word.HINT else playing.give_up
    return await press(games, caller, Pressed(game.mode.slot, game.round_id))


async def _again(games: Games, caller: Caller, game: Game) -> Outcome:
    """After a duel this is Rematch: it challenges the other player, or accepts their challenge."""
    request = replace(game.request, dice=None, target=None)
    if game.mode.opening.open_to_all:
        return await starting.start(games, caller, request)
    others = set(players_of(game)) - {caller.player.id, NOBODY}
    if not others:
        raise Refusal(Why.OPPONENT_LEFT)
    opponent = others.pop()
    if offered := invitations.rematch_offer(games, caller, opponent, request):
        return await invitations.respond(games, caller, offered, accept=True)
    return await starting.start(games, caller, request, game.player(opponent))
