"""What a player can do besides answering: use the keypad, give up, look, or stop the game."""

from dataclasses import replace

from bot.game.actions import GiveUp, Look, Move, Stop, Unreachable, UseKeypad
from bot.game.events import Joined, Result, RoundClosed, SatOut
from bot.game.mistakes import merged_slips
from bot.game.openings import MAX_MEMBERS
from bot.game.refusals import Refusal, Why
from bot.game.rules.invitations import call_off, why_between, why_waiting
from bot.game.rules.rounds import (
    THINKING_TIME,
    close_open_rolls,
    end_round,
    end_sealed_round,
    halt,
    in_company,
    with_name,
    with_round,
)
from bot.game.standings import forfeit, is_present, may_play, players_of
from bot.game.state import Ending, Game, Phase


def require_open(game: Game) -> None:
    if game.phase is Phase.WAITING:
        raise why_waiting(game)
    if game.latest is None or not game.round.is_open:
        raise why_between(game) if game.phase is Phase.BETWEEN else Refusal(Why.ROUND_OVER)


def require_playing(game: Game, action: Move) -> None:
    require_open(game)
    if not may_play(game, action.player.id):
        raise Refusal(Why.SPECTATOR)


def _sit_out(game: Game, action: Move) -> Game:
    """A player who is already out stays out from the earlier moment."""
    return with_round(game, out={action.player.id: action.at} | game.round.out)


def cannot_score_again(game: Game, player: int) -> bool:
    """Whether the player has scored in a round in which they can score only once."""
    return game.mode.scoring.once_a_round and game.round.has_scored(player)


def give_up(game: Game, action: GiveUp, now: int) -> Result:
    player, at = action.player.id, action.at
    sealed = game.mode.scoring.sealed
    require_playing(game, action)
    if cannot_score_again(game, player):
        raise Refusal(Why.ALREADY_DONE if sealed else Why.ALREADY_SCORED)
    gave_up = {*game.round.gave_up, player}
    game = with_round(_sit_out(game, action), gave_up=tuple(sorted(gave_up)))
    if player in game.members:
        game = game.mode.opening.admit(game, action.player)
    if sealed:
        if game.mode.scoring.is_finished(game, at):
            return end_sealed_round(game, at, now)
    elif game.round.win is None:
        # If it is too early, the timer ends the round later: see `rounds.given_up_at`.
        too_early = at < game.round.started + THINKING_TIME
        must_wait = too_early and in_company(game, player, at, action.others_wrote)
        if game.mode.opening.taking_part(game, at) <= gave_up and not must_wait:
            return end_round(game, Ending.GAVE_UP, at, now)
    return game, [SatOut(game, player)]


def takes_answers(game: Game, at: int) -> bool:
    """Whether an answer sent at `at` could count. A won roll can outlast its round."""
    if game.latest is None:
        return False
    return game.phase is Phase.OPEN or at <= (game.round.closes or 0)


def can_score(game: Game, player: int) -> bool:
    """Whether a right answer to the latest round could count, if it came in time."""
    has_a_place = may_play(game, player) and game.mode.opening.has_room_for(game, player)
    return has_a_place and player not in game.round.out and not cannot_score_again(game, player)


def use_keypad(game: Game, action: UseKeypad) -> Result:
    """It counts as trying the roll, so the player is waited for, and the roll is not abandoned."""
    player, opening = action.player, game.mode.opening
    if not takes_answers(game, action.at):
        raise Refusal(Why.ROUND_OVER)
    if not may_play(game, player.id):
        raise Refusal(Why.SPECTATOR)
    if not opening.has_room_for(game, player.id):
        raise Refusal(Why.PARTY_FULL, number=MAX_MEMBERS)
    if not can_score(game, player.id):
        return game, []
    joins = opening.has_members and not is_present(game, player.id)
    game = opening.admit(with_name(game, player), player)
    round_ = game.round
    game = with_round(
        game,
        keypads=round_.keypads | {player.id: max(action.at, round_.keypads.get(player.id, 0))},
        touched=max(round_.touched, action.at),
    )
    return game, [Joined(game, player.id, news=True)] if joins else []


def note_slips(game: Game, action: Move) -> Game:
    """Only a player who has opened the keypad can have made any, and only a report counts them."""
    player, round_ = action.player.id, game.latest
    if round_ is None or round_.ending or player not in round_.keypads or not game.mode.has_report:
        return game
    known = round_.slips.get(player, "")
    slips = merged_slips(known, action.slips)
    return game if slips == known else with_round(game, slips=round_.slips | {player: slips})


def has_a_chance(game: Game, player: int, at: int) -> bool:
    """Whether the player could still score in the latest round, and so has something to lose."""
    if not takes_answers(game, at) or not may_play(game, player):
        return False
    is_out = player in game.round.out or cannot_score_again(game, player)
    return game.mode.scoring.competitive and not is_out


def look(game: Game, action: Look) -> Result:
    """Unlike giving up, this never ends the round, so a teacher can peek."""
    player = action.player.id
    if not takes_answers(game, action.at) or cannot_score_again(game, player):
        return game, []
    if not game.mode.scoring.competitive:
        # There are no points to guard, so it is only the strongest of hints.
        return with_round(game, helped=game.round.helped | {player: 1}), []
    game = _sit_out(game, action)
    return game, [SatOut(game, player)]


def may_stop(game: Game, player: int, *, moderator: bool) -> bool:
    may_forfeit = not game.mode.opening.open_to_all and player in players_of(game)
    return moderator or player == game.starter or may_forfeit


def stop(game: Game, action: Stop, now: int) -> Result:
    if game.phase is Phase.OVER and not any(each.round.left_open for each in game.kept_rounds):
        raise Refusal(Why.NO_GAME)
    if not may_stop(game, action.player.id, moderator=action.moderator):
        if game.queued and game.queued.accepted and may_play(game.queued, action.player.id):
            # They mean their own game, which is waiting for this one.
            _, events = call_off(game.queued, action.player, now)
            return replace(game, queued=None), events
        raise Refusal(Why.NOT_YOURS_TO_STOP)
    if game.phase is Phase.OVER:
        game, (*others, newest) = close_open_rolls(game, action.at)
        return game, [*others, RoundClosed(newest.game, stopped=True)]
    if game.phase is Phase.WAITING:
        game, closed = close_open_rolls(game, action.at)
        game, called_off = call_off(game, action.player, now)
        return game, closed + called_off
    # Whoever stops a game does not want another roll, but other players' promised game still comes.
    if game.queued and game.queued.mode.is_just_a_roll:
        game = replace(game, queued=None)
    return halt(forfeit(game, action.player.id), action.at, now)


def cut_off(game: Game, action: Unreachable, now: int) -> Result:
    """End a game that nobody can see. Its points stay, and its open rolls are paid as usual."""
    if game.id != action.game:
        return game, []
    if game.phase in (Phase.OPEN, Phase.BETWEEN):
        return halt(game, now, now)
    game, closed = close_open_rolls(game, now)
    game, called_off = call_off(game, None, now) if game.phase is Phase.WAITING else (game, [])
    return game, closed + called_off
