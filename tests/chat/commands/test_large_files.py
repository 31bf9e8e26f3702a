"""An export or a player's data that is too large for one message."""

import csv
import io
import json
import zipfile

import pytest

from bot.game.results import SeasonScore
from bot.present.admin.export import Sheet, sheet_name
from bot.present.language import language
from bot.present.privacy import DATA_NAME, DataFile, data_replies
from bot.service import packing

NUMBERS = [pow(7, n, 10**18) for n in range(1_000)]
HANDFULS = [NUMBERS[start : start + 50] for start in range(0, len(NUMBERS), 50)]


def opened(replies, limit):
    for reply in replies:
        (file,) = reply.files
        assert reply.private and len(file.data) <= limit
        if file.name.endswith(".zip"):
            with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
                (name,) = archive.namelist()
                yield archive.read(name)
        else:
            yield file.data


@pytest.mark.parametrize(
    ("limit", "first"), [(100_000, ".csv"), (20_000, ".zip"), (4_000, "-part-1.zip")]
)
async def test_every_score_arrives_and_each_part_has_its_heading(monkeypatch, limit, first):
    monkeypatch.setattr(packing, "MAX_BYTES", limit)
    sheet = Sheet(language("en"))
    for handful in HANDFULS:
        sheet.add([SeasonScore(1, "さくら", 7, points, 0, None, None) for points in handful])
    replies = sheet.replies(1, await packing.pack(sheet_name(1), sheet.pieces, sheet.join))
    assert replies[0].files[0].name == f"jamaica-season-1{first}"
    assert (f"part 1 of {len(replies)}" in replies[0].text) == ("part" in first)
    parts = (csv.DictReader(d.decode("utf-8-sig").splitlines()) for d in opened(replies, limit))
    assert [int(row["Points"]) for part in parts for row in part] == NUMBERS


async def test_each_part_of_a_players_data_is_whole_json(monkeypatch):
    monkeypatch.setattr(packing, "MAX_BYTES", 4_000)
    data = DataFile(7)
    for table in ("finds", "ledger"):
        data.add(table, [])
        for handful in HANDFULS:
            data.add(table, [{"n": n} for n in handful])
    replies = data_replies(language("en"), await packing.pack(DATA_NAME, data.pieces, data.join))
    parts = list(map(json.loads, opened(replies, 4_000)))
    assert len(parts) > 2 and {part["player_id"] for part in parts} == {7}
    for table in ("finds", "ledger"):
        assert [row["n"] for part in parts for row in part.get(table, [])] == NUMBERS
