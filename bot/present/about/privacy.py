"""Telling a player what is stored, handing it over, and asking before it is deleted."""

import json
from collections.abc import Mapping

from bot.present import presses
from bot.present.language import Language
from bot.present.play import buttons
from bot.present.reply import Attachment, Button, Reply


def notice(t: Language) -> Reply:
    lines = [
        t("## What Jamaica stores about you"),
        t(
            "Your Discord ID and display name, your scoring answers and their times, your points, "
            "ratings and daily streaks, which parties you joined, and whether you took part in a "
            "channel's latest two rounds. For two days, also which puzzles' solutions you saw."
        ),
        t("Chat is read only to spot answers, and is never stored."),
        t(
            "After you delete your data, a scrambled code made from your ID is kept for a day, or "
            "until the next daily puzzle. It stops old answers and that puzzle from counting again."
        ),
        t("A server's data is deleted 30 days after the bot is removed from it."),
    ]
    choices = (
        Button(t("Get my data"), presses.GetData(), "primary"),
        Button(t("Delete my data"), presses.AskToDelete(), "danger"),
    )
    return Reply("\n".join(lines), buttons=choices, private=True)


def data_file(t: Language, player: int, data: Mapping[str, object]) -> Reply:
    text = json.dumps({"player_id": player, **data}, ensure_ascii=False, separators=(",", ":"))
    file = Attachment("jamaica-my-data.json", text.replace("},{", "},\n{").encode())
    return Reply(t("Here is all that is stored about you, in every server."), (file,), private=True)


def confirm_deletion(t: Language) -> Reply:
    text = t(
        "Delete your points, answers, ratings and streaks in **every server**? "
        "This can't be undone."
    )
    delete = Button(t("Yes, delete everything"), presses.DeleteData(), "danger")
    return Reply(text, buttons=(delete, buttons.cancel(t)), private=True)


def deleted(t: Language) -> Reply:
    return Reply(t("Your data is deleted. If you play again, you start afresh."), private=True)
