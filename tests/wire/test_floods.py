from tests.support.flood import WRONG_ANSWERS, flood


async def test_the_winner_goes_ahead_of_a_flood_of_wrong_answers(tmp_path):
    seen = await flood(tmp_path, seconds=0)
    # At four reactions a second, these would take most of a minute if they were all queued.
    assert seen.crosses_first < WRONG_ANSWERS / 10
    assert seen.notes_first <= 3
    assert seen.refused == 0
