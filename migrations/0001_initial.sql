-- Ids are Discord's. Moments are milliseconds since 1970, days are ISO dates in the server's
-- time zone, and a yes or no is 1 or 0. Server 0 holds direct messages and server 1 the terminal.

-- Small facts about the installation, such as which commands Discord already has.
CREATE TABLE meta (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE guilds (
    guild_id BIGINT PRIMARY KEY,
    fractions INTEGER NOT NULL,
    negatives INTEGER NOT NULL,
    impossible_rolls INTEGER NOT NULL,
    level TEXT,
    seconds INTEGER NOT NULL,
    grace INTEGER NOT NULL,
    reasons INTEGER NOT NULL,
    language TEXT,
    time_zone TEXT NOT NULL,
    daily_channel BIGINT,
    season INTEGER NOT NULL,
    -- When the next daily puzzle opens; NULL until the server first wants one.
    daily_due BIGINT,
    -- When the bot was removed from the server.
    left_at BIGINT
);

-- The latest game of each channel (seat 0), and each player's latest daily puzzle (place_id is
-- then the server, and seat the player). A write that names an older version is refused.
CREATE TABLE games (
    place_id BIGINT NOT NULL,
    seat BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    version BIGINT NOT NULL,
    ended BIGINT,
    format INTEGER NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (place_id, seat)
);

CREATE TABLE rounds (
    game_id BIGINT NOT NULL,
    number INTEGER NOT NULL,
    guild_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    mode TEXT NOT NULL,
    daily INTEGER NOT NULL,
    dice TEXT NOT NULL,
    target INTEGER NOT NULL,
    fractions INTEGER NOT NULL,
    negatives INTEGER NOT NULL,
    level TEXT NOT NULL,
    scoring INTEGER NOT NULL,
    started BIGINT NOT NULL,
    PRIMARY KEY (game_id, number)
);
CREATE INDEX rounds_by_channel ON rounds (guild_id, daily, channel_id, started);

CREATE TABLE finds (
    game_id BIGINT NOT NULL,
    number INTEGER NOT NULL,
    player_id BIGINT NOT NULL,
    solution TEXT NOT NULL,
    guild_id BIGINT NOT NULL,
    season INTEGER NOT NULL,
    expression TEXT NOT NULL,
    found BIGINT NOT NULL,
    solve_time BIGINT NOT NULL,
    points INTEGER NOT NULL,
    won INTEGER NOT NULL,
    PRIMARY KEY (game_id, number, player_id, solution)
);
CREATE INDEX finds_by_player ON finds (guild_id, player_id);

-- Every point ever given or corrected. Entries are never changed.
CREATE TABLE ledger (
    guild_id BIGINT NOT NULL,
    season INTEGER NOT NULL,
    player_id BIGINT NOT NULL,
    entered BIGINT NOT NULL,
    day TEXT NOT NULL,
    points INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    reason TEXT NOT NULL,
    -- The message or interaction that earned the points.
    source BIGINT NOT NULL
);
CREATE INDEX ledger_by_player ON ledger (guild_id, player_id);

-- The ledger's running sums, written with it, so that a board never has to add it up.
CREATE TABLE totals (
    guild_id BIGINT NOT NULL,
    player_id BIGINT NOT NULL,
    season INTEGER NOT NULL,
    period TEXT NOT NULL,
    points BIGINT NOT NULL,
    wins BIGINT NOT NULL,
    PRIMARY KEY (guild_id, player_id, season, period)
);
CREATE INDEX totals_by_points ON totals (guild_id, season, period, points DESC, player_id);
CREATE INDEX totals_by_wins ON totals (guild_id, season, period, wins DESC, player_id);

CREATE TABLE ratings (
    guild_id BIGINT NOT NULL,
    player_id BIGINT NOT NULL,
    season INTEGER NOT NULL,
    mu DOUBLE PRECISION NOT NULL,
    sigma DOUBLE PRECISION NOT NULL,
    rating INTEGER NOT NULL,
    rounds INTEGER NOT NULL,
    PRIMARY KEY (guild_id, player_id, season)
);
CREATE INDEX ratings_by_rating ON ratings (guild_id, season, rating DESC, player_id);

CREATE TABLE best_times (
    guild_id BIGINT NOT NULL,
    player_id BIGINT NOT NULL,
    season INTEGER NOT NULL,
    solve_time BIGINT NOT NULL,
    PRIMARY KEY (guild_id, player_id, season)
);
CREATE INDEX best_times_by_time ON best_times (guild_id, season, solve_time, player_id);

-- Everybody who is in any of the tables above, with the name that they last scored under.
CREATE TABLE players (
    guild_id BIGINT NOT NULL,
    player_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    -- The run of daily puzzles that ends with number last_daily.
    streak INTEGER NOT NULL DEFAULT 0,
    last_daily INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (guild_id, player_id)
);
CREATE INDEX players_by_id ON players (player_id);
CREATE INDEX players_by_streak ON players (guild_id, streak DESC, player_id, last_daily);

-- A day on which the bot never ran gets no puzzle and no number, so it breaks no streak.
CREATE TABLE dailies (
    guild_id BIGINT NOT NULL,
    number INTEGER NOT NULL,
    day TEXT NOT NULL,
    dice TEXT NOT NULL,
    target INTEGER NOT NULL,
    fractions INTEGER NOT NULL,
    negatives INTEGER NOT NULL,
    announced INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (guild_id, number)
);
