"""The outbox's bookkeeping: what is waiting, what has arrived, and what never will.

A post is stored by the write that causes it. The announcer reports back here.
"""

from collections.abc import Callable
from dataclasses import replace

from bot.game.actions import Action, Posted, Unreachable, WinPosted
from bot.game.events import Scored
from bot.game.outbox import (
    CardChanged,
    Checkmark,
    Content,
    DailyCard,
    FailedPost,
    Failure,
    News,
    Post,
    Reveal,
    Showing,
)
from bot.game.refusals import Refusal, Why
from bot.game.rules.forgetting import without_player
from bot.game.state import DIRECT_MESSAGES, Game, WinMessage
from bot.service.engine.deciding import Outcome, nothing
from bot.service.engine.games import Games
from bot.store import daily_card, outbox
from bot.store.database import Statement, StoreError

_FAILURES_SHOWN = 5


class Outbox:
    def __init__(self, games: Games) -> None:
        self._games, self._db = games, games.db
        #: The posts that Discord has, but whose rows are still there.
        self._delivered: list[Post] = []

    async def add(self, guild: int, channel: int, content: Content) -> Post:
        """For a post that no other write causes."""
        post = self._games.new_post(guild, channel, content)
        await self._db.write([outbox.add(post)])
        return post

    async def left_over(self, owns: Callable[[int], bool]) -> list[Post]:
        """The posts from before this process started, oldest first. Some may have arrived."""
        return [post for post in await outbox.waiting(self._db) if owns(post.guild)]

    async def reread(self, post: Post) -> Post | None:
        """The post as it is stored now. A player's deletion may have changed or removed it."""
        return await outbox.reread(self._db, post)

    def is_obsolete(self, post: Post) -> bool:
        """Whether it shows a roll or invitation that its place no longer remembers.

        If that were posted, no edit would follow to take its buttons off.
        """
        if not isinstance(post.content, Showing):
            return False
        shown, game = post.content.game, self._games.game_at(post.content.game.place)
        if game is None:
            return True
        if shown.latest is None:
            return game.id != shown.id
        return all(each.round_id != shown.round_id for each in game.kept_rounds)

    async def drop(self, post: Post) -> None:
        await self._db.write([outbox.remove(post)])

    async def delivered(self, post: Post, message: int, sent_at: int) -> Outcome:
        """A roll or invitation starts its game's clock, and its row goes in the same write."""
        outcome = nothing()
        if isinstance(post.content, Showing):
            game = post.content.game
            posted = Posted(*game.round_id, message, sent_at)
            outcome = await self._act(game, posted, outbox.remove(post))
        elif isinstance(win := post.content, Scored) and win.game.round.is_open:
            # The message is edited until its roll closes, so its id is stored with the round.
            shown = WinMessage(message, win.withheld, win.personal_best, win.in_chat)
            announced = WinPosted(*win.game.round_id, shown)
            outcome = await self._act_on_stored(win.game, announced, outbox.remove(post))
        self._delivered.append(post)
        return outcome

    async def clear_delivered(self) -> None:
        """Delete their rows in one write. After a crash, the announcer finds them posted."""
        if delivered := self._delivered[:]:
            await self._db.write(outbox.remove_all(delivered))
            del self._delivered[: len(delivered)]

    async def give_up(self, post: Post, failure: Failure) -> Outcome:
        """End the game that cannot go on without the post, and keep the failure for the admins."""
        content, outcome = post.content, nothing()
        # One refused message does not show that the channel is lost, unless it is the roll itself.
        if isinstance(content, Showing if failure is Failure.REFUSED else News):
            outcome = await self._act(content.game, Unreachable(content.game.id))
        statements = [outbox.remove(post)]
        if post.guild != DIRECT_MESSAGES and not isinstance(content, Checkmark):
            failed = FailedPost(post.channel, self._games.now(), failure)
            statements.append(outbox.note_failure(post.guild, failed))
            # A card that merely cannot be edited is still there, and needs no second.
            gone = failure is Failure.CHANNEL_GONE
            if isinstance(content, DailyCard) or (isinstance(content, CardChanged) and gone):
                statements += daily_card.note_failed(post.guild, content.number, failed)
        await self._db.write(statements)
        return outcome

    async def _act(self, game: Game, action: Action, *also: Statement) -> Outcome:
        """Does nothing if the game has left its place, or is another process's."""
        is_ours = self._games.game_at(game.place) is not None
        return await self._act_on_stored(game, action, *also) if is_ours else nothing()

    async def _act_on_stored(self, game: Game, action: Action, *also: Statement) -> Outcome:
        """This reaches even a game that finished, and left memory, while Discord was down."""
        try:
            return await self._games.act(game.place, action, *also)
        except Refusal as refusal:
            if refusal.why is Why.BUSY:
                # The game is waiting for this, so the announcer must try again.
                raise StoreError("another process keeps changing the game") from None
            return nothing()

    async def failures(self, guild: int) -> list[FailedPost]:
        return await outbox.failures(self._db, guild, _FAILURES_SHOWN)


async def edit_out(games: Games, player: int) -> list[Statement]:
    """Take a player out of the games in waiting posts, which the other players are still owed."""
    return [
        outbox.change(post, replace(content, game=without_player(content.game, player)))
        for post in await outbox.mentioning(games.db, player)
        if isinstance(content := post.content, News | Reveal) and post.guild != DIRECT_MESSAGES
    ]
