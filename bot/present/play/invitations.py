"""The message that shows a challenge or a lobby. It is edited until the first roll."""

from bot.game.events import CalledOff
from bot.game.rules.invitations import has_guests
from bot.game.standings import team_of
from bot.game.state import NOBODY, Game, Phase
from bot.present.language import Language
from bot.present.markdown import escape
from bot.present.play import buttons, phrases, standings
from bot.present.play.mode_words import WORDS
from bot.present.reply import Reply

#: The most members that a lobby names, over all its teams. Even the longest names then fit.
_NAMES_SHOWN = 36


def invitation(t: Language, game: Game) -> Reply:
    return _lobby(t, game) if game.mode.opening.has_members else _challenge(t, game)


def _challenge(t: Language, game: Game) -> Reply:
    text = t.plural(
        "⚔️ **{one}** challenges **{other}** to a duel of {n} round.",
        "⚔️ **{one}** challenges **{other}** to a duel of {n} rounds.",
        game.request.rounds,
        one=phrases.who(t, game, game.starter),
        other=_challenged_names(t, game),
    )
    if game.accepted and (game.latest or game.phase is Phase.WAITING):
        return Reply(f"{text}\n{t('-# Accepted.')}")
    if game.phase is not Phase.WAITING:
        return Reply(text)
    challenged = _challenged(game)
    offer = t(
        "{mention}, do you accept? The offer ends {when}.",
        mention=" ".join(f"<@{player}>" for player in challenged),
        when=phrases.countdown(game.wakes),
    )
    return Reply(f"{text}\n{offer}", buttons=buttons.challenge(t, game), pings=challenged)


def _challenged(game: Game) -> tuple[int, ...]:
    return tuple(player for side in game.sides for player in side.players if player != game.starter)


def _challenged_names(t: Language, game: Game) -> str:
    return ", ".join(phrases.who(t, game, player) for player in _challenged(game))


def _lobby(t: Language, game: Game) -> Reply:
    starter, teams = phrases.who(t, game, game.starter), game.request.teams
    rounds = t.plural("{n} round", "{n} rounds", game.request.rounds)
    lines = [t(WORDS[game.mode].lobby, name=starter, rounds=rounds)]
    if game.mode.scoring.sealed:
        lines.append(t("Everybody who solves a roll scores, and answers are private."))
    if teams and game.latest is None:
        lines.append(t("It is played in {count} teams, drawn at the start.", count=teams))
    if teams:
        lines.append(standings.how_teams_score(t))
    lines += _line_up(t, game)
    if game.mode.has_report:
        lines.append(_who_sees_the_report(t, starter))
    if game.phase is not Phase.WAITING:
        return Reply("\n".join(lines))
    return Reply("\n".join([*lines, _when_it_starts(t, game)]), buttons=buttons.lobby(t, game))


def _who_sees_the_report(t: Language, starter: str) -> str:
    """By name, since anybody can start such a party, and not only a teacher."""
    return t(
        "-# The report has your times, hints and kinds of mistake. You see your own. "
        "{name} and moderators see those of everybody who plays.",
        name=starter,
    )


def _when_it_starts(t: Language, game: Game) -> str:
    when = phrases.countdown(game.wakes)
    if game.mode.opening.paced:
        starter = phrases.who(t, game, game.starter)
        return t("-# It starts, and goes on after each round, when {name} says so.", name=starter)
    if not has_guests(game):
        return t("-# Press Join to play. If nobody does, it is called off {when}.", when=when)
    if game.starter == NOBODY:
        return t("-# It starts {when}.", when=when)
    starter = phrases.who(t, game, game.starter)
    return t("-# It starts {when}, or when {name} presses Start.", when=when, name=starter)


def _line_up(t: Language, game: Game) -> list[str]:
    if teams := standings.teams(t, game, _NAMES_SHOWN):
        return teams
    if not game.members:
        return [t("Press **Join** to play.")]
    names = phrases.names(t, game, list(game.members), _NAMES_SHOWN)
    return [t("**{count} joined:** {names}", count=len(game.members), names=names)]


def called_off(t: Language, event: CalledOff) -> Reply:
    game, by = event.game, event.by
    if game.mode.opening.has_members:
        if by is None and game.mode.opening.paced:
            return Reply(t("The game was never started, so it is off."))
        if by is None:
            return Reply(t("Nobody joined, so the game is off."))
        return Reply(t("**{name}** called off the game.", name=escape(by.name)))
    if event.left:
        return Reply(t("One of its players has left, so the duel is off."))
    if by is not None:
        return Reply(t("**{name}** called off the duel.", name=escape(by.name)))
    name = _challenged_names(t, game)
    return Reply(t("**{name}** didn't accept in time, so the duel is off.", name=name))


def still_gathering(t: Language, game: Game) -> str:
    text = t("Players are gathering here. Press **Join** on its message to play.")
    return f"{text} {phrases.link(game, game.invitation)}" if game.invitation else text


def joined(t: Language, game: Game, player: int) -> str:
    if game.phase is Phase.WAITING and game.mode.scoring.sealed:
        return t("🎉 You're in. When the dice come, press **Keypad** to solve them in private.")
    if game.phase is Phase.WAITING:
        welcome = t("🎉 You're in.")
    elif game.phase is not Phase.OPEN or player in game.round.done:
        welcome = t("🎉 You're in for the next roll.")
    elif game.mode.scoring.sealed:
        welcome = t("🎉 You're in. Press **Keypad** on the roll to solve it in private.")
    else:
        welcome = t("🎉 You're in.")
    if team := team_of(game, player):
        return f"{welcome} {t('Your team: {team}', team=standings.team_name(t, team))}"
    return welcome


def left(t: Language) -> str:
    return t(
        "👀 You're only watching, so nobody will wait for you. Press **Join** to play after all."
    )
