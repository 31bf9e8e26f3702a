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
    erasing INTEGER NOT NULL DEFAULT 0,
    -- When the season ends, if seasons are monthly.
    season_due BIGINT
);
INSERT INTO guilds SELECT guild_id, season, daily_due, left_at, 0, NULL FROM old_guilds;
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

-- When the puzzle's day ended in the time zone that it was made in; NULL until that changes.
ALTER TABLE dailies ADD COLUMN first_end BIGINT;

-- Solutions of a daily puzzle that were typed in a channel, where anybody could copy them.
CREATE TABLE exposed_solutions (
    guild_id BIGINT NOT NULL,
    number INTEGER NOT NULL,
    solution TEXT NOT NULL,
    exposed BIGINT NOT NULL,
    PRIMARY KEY (guild_id, number, solution)
);

-- Whether a find's time counts on the boards; whether an admin took the find back; whether its
-- player has shared it. In a server that limits points for playing alone: how many of its points
-- count toward that limit, and how many more it would have earned without one.
ALTER TABLE finds ADD COLUMN timed INTEGER NOT NULL DEFAULT 1;
ALTER TABLE finds ADD COLUMN voided INTEGER NOT NULL DEFAULT 0;
ALTER TABLE finds ADD COLUMN shared INTEGER NOT NULL DEFAULT 0;
ALTER TABLE finds ADD COLUMN solo INTEGER NOT NULL DEFAULT 0;
ALTER TABLE finds ADD COLUMN withheld INTEGER NOT NULL DEFAULT 0;

-- The admin who made the entry, until they delete their data.
ALTER TABLE ledger ADD COLUMN admin_id BIGINT;
CREATE INDEX ledger_by_admin ON ledger (guild_id, admin_id) WHERE admin_id IS NOT NULL;

-- The longest streak; whether a spare day is held; and the puzzle for which one was last used.
ALTER TABLE players ADD COLUMN best_streak INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN spare INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN spared INTEGER NOT NULL DEFAULT 0;
-- Within a run of consecutive puzzles, a puzzle's number less its position stays the same.
CREATE TABLE streaks AS
SELECT guild_id, player_id, count(*) AS days FROM (
    SELECT f.guild_id, player_id,
        daily - row_number() OVER (PARTITION BY f.guild_id, player_id ORDER BY daily) AS run
    FROM finds f JOIN rounds r ON r.game_id = f.game_id AND r.number = f.number WHERE daily > 0
) AS solved GROUP BY guild_id, player_id, run;
CREATE INDEX streaks_by_player ON streaks (guild_id, player_id);
UPDATE players SET best_streak = coalesce((
    SELECT max(days) FROM streaks s
    WHERE s.guild_id = players.guild_id AND s.player_id = players.player_id
), 0) WHERE last_daily > 0;
DROP TABLE streaks;

-- Players whose answers count for nothing. A bar outlives a deletion, and so names a fingerprint.
CREATE TABLE bars (
    guild_id BIGINT NOT NULL,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (guild_id, fingerprint)
);

-- What is still to be done for a season that has ended. The row goes once all of it is.
CREATE TABLE ceremonies (
    guild_id BIGINT NOT NULL,
    season INTEGER NOT NULL,
    ended BIGINT NOT NULL,
    -- Where its podium is to be posted, and in which language; NULL once it has been.
    channel_id BIGINT,
    locale TEXT NOT NULL,
    PRIMARY KEY (guild_id, season)
);

-- The champions' roles that the bot has given, and has yet to take back.
CREATE TABLE champions (
    guild_id BIGINT NOT NULL,
    player_id BIGINT NOT NULL,
    role_id BIGINT NOT NULL,
    PRIMARY KEY (guild_id, player_id, role_id)
);

-- Each round's first right answer by each player, whether or not it scored, for their statistics.
CREATE TABLE solves (
    game_id BIGINT NOT NULL,
    number INTEGER NOT NULL,
    player_id BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    season INTEGER NOT NULL,
    practice INTEGER NOT NULL,
    level TEXT NOT NULL,
    solved BIGINT NOT NULL,
    solve_time BIGINT NOT NULL,
    -- The player had seen a hint. Format 1 did not keep that.
    aided INTEGER NOT NULL,
    PRIMARY KEY (game_id, number, player_id)
);
CREATE INDEX solves_by_player ON solves (guild_id, player_id, practice, level, aided, solve_time);
INSERT INTO solves
SELECT f.game_id, f.number, player_id, f.guild_id, min(season), 0, level, min(found),
    min(solve_time), 0
FROM finds f JOIN rounds r ON r.game_id = f.game_id AND r.number = f.number
WHERE scoring = 1 AND solution <> 'impossible'
GROUP BY f.game_id, f.number, player_id, f.guild_id, level;

-- Where each player has got to in practice, which follows them from server to server.
CREATE TABLE learners (
    player_id BIGINT PRIMARY KEY,
    level TEXT NOT NULL,
    -- Quick solves in a row at that level.
    run INTEGER NOT NULL,
    -- The latest puzzles, oldest first, as in '22456:23 11356:41'.
    recent TEXT NOT NULL
);
