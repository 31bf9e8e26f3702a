-- Whether `bars` has this player's fingerprint. SQL cannot work that out, and the boards need it.
ALTER TABLE players ADD COLUMN barred INTEGER NOT NULL DEFAULT 0;
CREATE INDEX players_barred ON players (guild_id, barred, player_id) WHERE barred = 1;

-- Whether the season's result is in `podiums` yet; when the ceremony should next be tried; and how
-- many times a bar or a deletion has asked for its roles to be looked at again.
ALTER TABLE ceremonies ADD COLUMN settled INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ceremonies ADD COLUMN due BIGINT NOT NULL DEFAULT 0;
ALTER TABLE ceremonies ADD COLUMN reopened INTEGER NOT NULL DEFAULT 0;
UPDATE ceremonies SET settled = 1 WHERE channel_id IS NULL;

-- The result of each season that has ended: its top ten, and all who shared first place. A place
-- never changes, so nobody moves up when a player is barred or deletes their data.
CREATE TABLE podiums (
    guild_id BIGINT NOT NULL,
    season INTEGER NOT NULL,
    player_id BIGINT NOT NULL,
    place INTEGER NOT NULL,
    points BIGINT NOT NULL,
    PRIMARY KEY (guild_id, season, player_id)
);
INSERT INTO podiums
SELECT guild_id, season, player_id, place, points FROM (
    SELECT t.guild_id, t.season, player_id, points,
        rank() OVER (PARTITION BY t.guild_id, t.season ORDER BY points DESC) AS place,
        row_number() OVER (PARTITION BY t.guild_id, t.season ORDER BY points DESC, player_id) AS line
    FROM totals t JOIN guilds g ON g.guild_id = t.guild_id
    WHERE t.season < g.season AND period = 'all' AND points > 0 AND NOT EXISTS (
        SELECT 1 FROM ceremonies c
        WHERE c.guild_id = t.guild_id AND c.season = t.season AND settled = 0
    )
) AS ranked WHERE place = 1 OR line <= 10;

-- Champions' roles that are still to be taken from players who have deleted their data. Discord
-- needs the id for that, so it is kept here until the role is gone.
CREATE TABLE role_removals (
    guild_id BIGINT NOT NULL,
    holder_id BIGINT NOT NULL,
    role_id BIGINT NOT NULL,
    fingerprint TEXT NOT NULL,
    requested BIGINT NOT NULL,
    PRIMARY KEY (guild_id, holder_id, role_id)
);

-- Which process serves which shards, on PostgreSQL. On SQLite a file lock does that job, and this
-- stays empty. A later release reads these columns before it upgrades, so they must not change.
CREATE TABLE leases (
    -- Random, and new each time that a process takes a lease.
    owner TEXT PRIMARY KEY,
    shard_count INTEGER NOT NULL,
    -- Joined by commas. A process that serves every server has shard 0 of 1.
    shard_ids TEXT NOT NULL,
    -- In milliseconds, by the database's clock.
    renewed_at BIGINT NOT NULL
);

-- When the bot's tidying first found the game here; NULL until then. It is deleted 30 days later.
ALTER TABLE damaged_games ADD COLUMN noticed BIGINT;

-- The ids of the latest writes, by which the PostgreSQL driver finds out what became of a commit
-- that got no answer. On SQLite it stays empty.
CREATE TABLE writes (
    id BIGINT PRIMARY KEY,
    made BIGINT NOT NULL  -- Seconds since 1970, by the server's clock.
);

-- What must reach a channel. A row is written with whatever causes it, and goes when Discord has it.
CREATE TABLE outbox (
    channel_id BIGINT NOT NULL,
    id BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    created BIGINT NOT NULL,
    kind TEXT NOT NULL,
    -- JSON.
    content TEXT NOT NULL,
    PRIMARY KEY (channel_id, id)
);
INSERT INTO outbox (channel_id, id, guild_id, created, kind, content)
SELECT channel_id, message_id, guild_id, message_id / 4194304 + 1420070400000, 'checkmark',
    '{"message":' || message_id || ',"player":{"id":' || player_id || ',"name":""},"at":0}'
FROM owed_marks;
DROP TABLE owed_marks;

-- For each channel, the latest post that could never be delivered, to show to the server's admins.
CREATE TABLE failed_posts (
    guild_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    failed BIGINT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (guild_id, channel_id)
);

-- Format 1 stored a time zone as it was typed. Whoever typed one of these meant the region.
UPDATE settings SET value = CASE lower(value)
    WHEN 'est' THEN 'America/New_York'
    WHEN 'mst' THEN 'America/Denver'
    WHEN 'hst' THEN 'Pacific/Honolulu'
    WHEN 'cet' THEN 'Europe/Paris'
    WHEN 'eet' THEN 'Europe/Athens'
    WHEN 'japan' THEN 'Asia/Tokyo'
    WHEN 'gmt' THEN 'UTC'
    ELSE value
END WHERE name = 'time_zone';

-- The day's card. `announced` now counts how often it has been posted: it comes back once if it is
-- deleted. An announcement from before there were cards cannot be edited, and gets no second one.
UPDATE dailies SET announced = 2 WHERE announced <> 0;
-- Where the card is or is to be, in which language, and when that was settled. The channel is NULL
-- until then, and again if the card could not be posted there.
ALTER TABLE dailies ADD COLUMN card_channel BIGINT;
ALTER TABLE dailies ADD COLUMN card_locale TEXT NOT NULL DEFAULT '';
ALTER TABLE dailies ADD COLUMN card_placed BIGINT NOT NULL DEFAULT 0;
-- NULL until Discord has the card, and again once it is found to be deleted.
ALTER TABLE dailies ADD COLUMN card_message BIGINT;
-- The last moment at which anybody who opened the puzzle can finish it; 0 if that is not known.
ALTER TABLE dailies ADD COLUMN open_until BIGINT NOT NULL DEFAULT 0;

-- Turning announcements off used to clear their channel, which now means "at the first solve".
INSERT INTO settings (guild_id, name, value)
SELECT DISTINCT guild_id, 'announce_daily', '0' FROM dailies d WHERE announced <> 0 AND NOT EXISTS (
    SELECT 1 FROM settings s
    WHERE s.guild_id = d.guild_id AND s.name IN ('daily_channel', 'announce_daily')
);

-- The players who have asked to be mentioned on their server's cards.
CREATE TABLE reminders (
    guild_id BIGINT NOT NULL,
    player_id BIGINT NOT NULL,
    asked BIGINT NOT NULL,
    -- When they asked, or since then last played. A later solve is copied here when the week is up.
    played BIGINT NOT NULL,
    PRIMARY KEY (guild_id, player_id)
);
CREATE INDEX reminders_by_age ON reminders (played);

-- The server's latest card that could not be posted, until one is. `told` is whether an admin knows.
CREATE TABLE failed_cards (
    guild_id BIGINT PRIMARY KEY,
    number INTEGER NOT NULL,
    channel_id BIGINT NOT NULL,
    failed BIGINT NOT NULL,
    reason TEXT NOT NULL,
    told INTEGER NOT NULL DEFAULT 0
);

-- The number of the daily puzzle that a find solved, as in `rounds`, or 0. With it here, a day's
-- solvers are counted and ranked from an index alone.
ALTER TABLE finds ADD COLUMN daily INTEGER NOT NULL DEFAULT 0;
UPDATE finds SET daily = (
    SELECT r.daily FROM rounds r WHERE r.game_id = finds.game_id AND r.number = finds.number
) WHERE (game_id, number) IN (SELECT game_id, number FROM rounds WHERE daily > 0);
CREATE INDEX finds_by_daily ON finds (guild_id, daily, solve_time, found, player_id, timed, voided)
    WHERE daily <> 0;
-- Without all the same columns, SQLite would rather search a whole day in `finds_by_daily`.
CREATE INDEX daily_finds_by_player
    ON finds (guild_id, player_id, daily, solve_time, found, timed, voided) WHERE daily <> 0;

-- For the card's recap of a week.
CREATE INDEX solves_by_time ON solves (guild_id, solved);

-- A rating is now one number, so `mu` and `sigma` go. Each player keeps the rating that was shown.
-- The table is made anew because SQLite 3.34 cannot drop a column.
CREATE TABLE old_ratings AS SELECT guild_id, player_id, season, rating, rounds FROM ratings;
DROP TABLE ratings;
CREATE TABLE ratings (
    guild_id BIGINT NOT NULL,
    player_id BIGINT NOT NULL,
    season INTEGER NOT NULL,
    rating INTEGER NOT NULL,
    rounds INTEGER NOT NULL,
    PRIMARY KEY (guild_id, player_id, season)
);
INSERT INTO ratings SELECT * FROM old_ratings;
DROP TABLE old_ratings;
CREATE INDEX ratings_by_rating ON ratings (guild_id, season, rating DESC, player_id);

-- Homework sets and paced parties. Each is deleted, with the three tables below, 90 days after `ends`.
CREATE TABLE assignments (
    id BIGINT PRIMARY KEY,
    guild_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    -- A homework set's number in its server, or 0 for a party.
    set_number INTEGER NOT NULL,
    created BIGINT NOT NULL,
    ends BIGINT NOT NULL,
    operators TEXT NOT NULL,
    locale TEXT NOT NULL,
    -- The message of a homework set's card, once Discord has it.
    card BIGINT
);
CREATE INDEX assignments_by_server ON assignments (guild_id, ends);
CREATE INDEX assignments_by_age ON assignments (ends);

-- Who set each. It is a table of its own so that the class's work outlives their deletion.
CREATE TABLE setters (
    assignment_id BIGINT PRIMARY KEY,
    guild_id BIGINT NOT NULL,
    player_id BIGINT NOT NULL
);
CREATE INDEX setters_by_player ON setters (guild_id, player_id);

CREATE TABLE assignment_puzzles (
    assignment_id BIGINT NOT NULL,
    number INTEGER NOT NULL,
    guild_id BIGINT NOT NULL,
    dice TEXT NOT NULL,
    target INTEGER NOT NULL,
    fractions INTEGER NOT NULL,
    negatives INTEGER NOT NULL,
    PRIMARY KEY (assignment_id, number)
);
CREATE INDEX assignment_puzzles_by_dice ON assignment_puzzles (dice, target);
CREATE INDEX assignment_puzzles_by_server ON assignment_puzzles (guild_id);

-- What one pupil has done on one puzzle.
CREATE TABLE pupil_work (
    assignment_id BIGINT NOT NULL,
    number INTEGER NOT NULL,
    player_id BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    -- When it was last put to them; NULL if it never was.
    shown BIGINT,
    -- These three are NULL until it is solved. The time stays so if it is over 30 minutes.
    solution TEXT,
    expression TEXT,
    solve_time BIGINT,
    hints INTEGER NOT NULL DEFAULT 0,
    -- The kind of each mistake, followed by a space.
    mistakes TEXT NOT NULL DEFAULT '',
    -- Whether they saw its solutions before they had solved it.
    looked INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (assignment_id, number, player_id)
);
CREATE INDEX pupil_work_by_player ON pupil_work (guild_id, player_id, assignment_id);
