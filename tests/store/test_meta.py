from bot.store import meta


async def test_a_fact_is_missing_until_put_and_then_the_latest(database):
    assert await meta.get(database, "commands") is None
    await database.write([meta.put("commands", "old"), meta.put("commands", "new")])
    assert await meta.get(database, "commands") == "new"
