from bot.store import meta


async def test_a_fact_keeps_its_first_value(database):
    assert await meta.get(database, "key") is None
    await database.write([meta.put_if_missing("key", "old"), meta.put_if_missing("key", "new")])
    assert await meta.get(database, "key") == "old"
