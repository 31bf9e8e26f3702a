"""Every change to a game: `step(game, action, now)` gives the new game and what happened.

`step` is pure. It reads no clock, rolls no dice and stores nothing, so the same game and action
always give the same result. Whatever it needs from outside comes in the action: a `Tick` brings
the next deal, and a player's move says whether they are barred. If the action is not allowed it
raises `Refusal`, and nothing has changed.

A game is in one of four phases:

                  at once, or after                a round ends, and
                  Accept or Start                  the mode has more
        WAITING ────────────────────▶ OPEN ───────────────────────────▶ BETWEEN
           │                          │  ▲                               │  │
           │ declined, stopped        │  └────────── the next roll ──────┘  │
           │ or lapsed                │ its last round ends,                │ stopped
           ▼                          ▼ or it is stopped                    ▼
         OVER                        OVER                                  OVER

The phases say where play has got to, and not which rolls take answers. A won roll can stay open
while its game is BETWEEN or OVER, and behind later rolls and games: see `rules/rounds.py`.

Time moves a game only through `Tick`. `timing.due` says when the next one is needed, so there are
no timers to rebuild after a restart. While a roll or invitation is on its way to the channel, it
has no deadline: its clock starts with `Posted`. Older rolls still close on time.

Three things make it safe to deliver an action late, or twice:

- An answer is judged by Discord's timestamp on it, not by when it arrives. One that was sent in
  time scores even after its round has closed.
- Judging the same answer again changes nothing. So after an outage the bot simply reads the
  channel back, and gives `step` everything that was said.
- A channel keeps its last five rounds, and a button names the round that it is on. So an answer
  or a press meant for one roll never acts on the next: see `rules/open_rounds.py`.

A place has one game at a time, and `game` is its latest, even if that is over. Only `Start` brings
another: at once, or queued until the `Tick` that ends the round.

The events say what happened, in order, and each carries the game as it stood just afterwards. For
an event about an older round, that is the game as of that round. `service.engine` stores them and
`present.play` words them. What differs between modes is asked of the mode's parts (see `modes.py`).
The rules of each action are in `rules/`.
"""

from dataclasses import replace
from typing import assert_never

from bot.game import actions
from bot.game.actions import Action, Move, ToAGame
from bot.game.events import NoPoints, Result, Scored, Unscored
from bot.game.refusals import Refusal, Why
from bot.game.rules import (
    answers,
    forgetting,
    hints,
    invitations,
    moves,
    open_rounds,
    pacing,
    starting,
    timing,
)
from bot.game.state import Game


def step(game: Game | None, action: Action, now: int) -> Result:
    """`game` is the latest game in the place, if any. Raises `Refusal`."""
    if isinstance(action, actions.Start):
        return starting.start(game, action, now)
    if game is None:
        raise Refusal(Why.NO_GAME)
    if isinstance(action, actions.Answer) and action.expired:
        changed, events = step(game, replace(action, expired=False), now)
        return (changed, events) if any(isinstance(each, Scored) for each in events) else (game, [])
    if isinstance(action, Move) and action.barred:
        return _barred(game, replace(action, barred=False), now)
    if isinstance(action, open_rounds.AboutARound) and (
        older := open_rounds.older_round_for(game, action)
    ):
        return open_rounds.apply(game, older, action, lambda its: _on_latest(its, action, now))
    if isinstance(action, Move) and action.round_id not in (None, game.round_id):
        over = Why.CHALLENGE_OVER if isinstance(action, actions.Respond) else Why.ROUND_OVER
        raise Refusal(over)
    return _on_latest(game, action, now)


def _on_latest(game: Game, action: ToAGame, now: int) -> Result:
    if isinstance(action, Move) and action.slips:
        game = moves.note_slips(game, action)
    match action:
        case actions.Answer():
            return answers.answer(game, action, now)
        case actions.Tick():
            return timing.tick(game, action, now)
        case actions.Posted():
            return timing.posted(game, action)
        case actions.WinPosted():
            return timing.win_posted(game, action)
        case actions.Deleted():
            return replace(game, shown_at=None), []
        case actions.Unreachable():
            return moves.cut_off(game, action, now)
        case actions.UseKeypad():
            return moves.use_keypad(game, action)
        case actions.Hint():
            return hints.hint(game, action)
        case actions.GiveUp():
            return moves.give_up(game, action, now)
        case actions.Look():
            return moves.look(game, action)
        case actions.Stop():
            return moves.stop(game, action, now)
        case actions.Respond():
            return invitations.respond(game, action, now)
        case actions.Join():
            return invitations.join(game, action)
        case actions.Leave():
            return invitations.leave(game, action)
        case actions.Begin():
            return invitations.begin(game, action)
        case actions.EndRound():
            return pacing.end_early(game, action, now)
        case actions.AddTime():
            return pacing.add_time(game, action)
        case actions.GoOn():
            return pacing.go_on(game, action, now)
        case actions.Forget():
            return forgetting.forget(game, action.player, now)
        case actions.Disqualify():
            return forgetting.disqualify(game, action.player, now)
    assert_never(action)


def _barred(game: Game, move: Action, now: int) -> Result:
    """A barred player's answers change nothing, and they may not hold up or cheapen a round."""
    if isinstance(move, actions.Hint | actions.Join | actions.UseKeypad):
        raise Refusal(Why.BARRED)
    if not isinstance(move, actions.Answer):
        return step(game, move, now)
    # Their answer is judged only to learn whether anybody else would have had a reply to it.
    _, events = step(game, move, now)
    return game, [Unscored(game, NoPoints.BARRED)] if events else []
