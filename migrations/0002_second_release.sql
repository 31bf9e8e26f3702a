-- SQLite can neither drop a column (before 3.35) nor change a key, so two tables are made anew.

-- What a server has chosen, so that a new setting needs no new column. A setting with no row
-- has its default.
CREATE TABLE settings (
    guild_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (guild_id, name)
);
INSERT INTO settings (guild_id, name, value)
SELECT guild_id, 'fractions', '1' FROM guilds WHERE fractions <> 0
UNION ALL SELECT guild_id, 'negatives', '1' FROM guilds WHERE negatives <> 0
UNION ALL SELECT guild_id, 'impossible_rolls', '1' FROM guilds WHERE impossible_rolls <> 0
UNION ALL SELECT guild_id, 'difficulty', level FROM guilds WHERE level IS NOT NULL
UNION ALL SELECT guild_id, 'seconds', CAST(seconds AS TEXT) FROM guilds WHERE seconds <> 120
UNION ALL SELECT guild_id, 'grace', CAST(grace AS TEXT) FROM guilds WHERE grace <> 10
UNION ALL SELECT guild_id, 'reasons', '0' FROM guilds WHERE reasons = 0
UNION ALL SELECT guild_id, 'language', language FROM guilds WHERE language IS NOT NULL
UNION ALL SELECT guild_id, 'time_zone', time_zone FROM guilds WHERE time_zone <> 'UTC'
UNION ALL SELECT guild_id, 'daily_channel', CAST(daily_channel AS TEXT) FROM guilds
    WHERE daily_channel IS NOT NULL;

ALTER TABLE guilds RENAME TO old_guilds;
CREATE TABLE guilds (
    guild_id BIGINT PRIMARY KEY,
    season INTEGER NOT NULL DEFAULT 1,
    -- When the next daily puzzle opens; NULL until the server first wants one.
    daily_due BIGINT,
    -- When the bot was removed from the server.
    left_at BIGINT,
    -- The erasure of its data has begun. That takes many writes, and this row goes in the last.
    erasing INTEGER NOT NULL DEFAULT 0
);
INSERT INTO guilds SELECT guild_id, season, daily_due, left_at, 0 FROM old_guilds;
DROP TABLE old_guilds;

-- The latest game of each place. For a channel, owner and slot are 0. For a private game, place_id
-- is the server, owner the player, and slot that of its mode. A write that names an older version
-- is refused.
ALTER TABLE games RENAME TO old_games;
CREATE TABLE games (
    place_id BIGINT NOT NULL,
    owner BIGINT NOT NULL,
    slot INTEGER NOT NULL,
    guild_id BIGINT NOT NULL,
    version BIGINT NOT NULL,
    ended BIGINT,
    format INTEGER NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (place_id, owner, slot)
);
INSERT INTO games
SELECT place_id, seat, CASE WHEN seat = 0 THEN 0 ELSE 1 END, guild_id, version, ended, format, state
FROM old_games;
DROP TABLE old_games;
CREATE INDEX games_by_guild ON games (guild_id);

-- Rows of games that could not be played, moved here for the host to look at.
CREATE TABLE damaged_games (
    place_id BIGINT NOT NULL,
    owner BIGINT NOT NULL,
    slot BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    state TEXT NOT NULL,
    reason TEXT NOT NULL
);

-- The ledger has no key. With the moment in its index, it can be erased a few entries at a time.
DROP INDEX ledger_by_player;
CREATE INDEX ledger_by_player ON ledger (guild_id, player_id, entered);

-- Players who have just deleted their data, known only by a keyed hash of their id: their
-- messages from before are never judged again.
CREATE TABLE erasures (
    fingerprint TEXT PRIMARY KEY,
    erased_at BIGINT NOT NULL
);

-- The daily puzzle that such a player had already seen, until the server's next one.
CREATE TABLE erased_dailies (
    guild_id BIGINT NOT NULL,
    number INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (guild_id, number, fingerprint)
);

-- Who was in each party that has ended, whether or not they scored. Their points are in finds.
CREATE TABLE party_members (
    game_id BIGINT NOT NULL,
    player_id BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    -- 0 in a party without teams.
    team INTEGER NOT NULL,
    PRIMARY KEY (game_id, player_id)
);
CREATE INDEX party_members_by_player ON party_members (guild_id, player_id);

-- When a player was last shown a puzzle's solutions or hints, in any server or none. Kept briefly.
CREATE TABLE looks (
    player_id BIGINT NOT NULL,
    dice TEXT NOT NULL,
    target INTEGER NOT NULL,
    seen BIGINT NOT NULL,
    PRIMARY KEY (player_id, dice, target)
);
CREATE INDEX looks_by_age ON looks (seen);

-- Answers in chat that have scored, until Discord has taken their ✅. That is seldom over a second.
CREATE TABLE owed_marks (
    message_id BIGINT PRIMARY KEY,
    channel_id BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    player_id BIGINT NOT NULL
);

-- In format 1 on PostgreSQL, a point that landed during its player's deletion could leave rows
-- with no player. They belong to somebody who asked to be forgotten, and they break the boards.
DELETE FROM finds WHERE NOT EXISTS (
    SELECT 1 FROM players p WHERE p.guild_id = finds.guild_id AND p.player_id = finds.player_id
);
DELETE FROM ledger WHERE NOT EXISTS (
    SELECT 1 FROM players p WHERE p.guild_id = ledger.guild_id AND p.player_id = ledger.player_id
);
DELETE FROM totals WHERE NOT EXISTS (
    SELECT 1 FROM players p WHERE p.guild_id = totals.guild_id AND p.player_id = totals.player_id
);
DELETE FROM ratings WHERE NOT EXISTS (
    SELECT 1 FROM players p WHERE p.guild_id = ratings.guild_id AND p.player_id = ratings.player_id
);
DELETE FROM best_times WHERE NOT EXISTS (
    SELECT 1 FROM players p
    WHERE p.guild_id = best_times.guild_id AND p.player_id = best_times.player_id
);
