-- Order always comes from ids and numbers, never from times: a Pi's clock jumps.
-- A night is the date on which the evening began, as YYYY-MM-DD.

CREATE TABLE matches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    game TEXT NOT NULL,
    header TEXT NOT NULL,  -- JSON, with every option filled in
    started_at REAL NOT NULL,
    night TEXT NOT NULL,
    imported INTEGER NOT NULL DEFAULT 0,
    over INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX matches_by_night ON matches (night);
CREATE INDEX matches_by_game ON matches (game);
CREATE INDEX matches_alone ON matches (id) WHERE json_array_length(header, '$.players') = 1;

-- The log. Play only ever adds to it.
CREATE TABLE entries (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    number INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('action', 'undo', 'correction')),
    at REAL NOT NULL,
    actor TEXT,  -- 'host', a phone's id, or NULL for the camera and sensors
    source TEXT NOT NULL,  -- 'tap', 'camera', 'sensors', 'file', ...
    target INTEGER,  -- the entry that is undone or corrected
    kept INTEGER NOT NULL,  -- how many of the match's steps stand
    steps TEXT NOT NULL,  -- JSON: the steps that follow those, each with its events and standing as announced
    PRIMARY KEY (match, number)
);

CREATE TABLE photos (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    number INTEGER NOT NULL,
    at REAL NOT NULL,
    bytes INTEGER NOT NULL,
    checked INTEGER NOT NULL,  -- a person confirmed or replaced the call before it counted
    seen TEXT NOT NULL,  -- JSON: the reading
    plain BLOB NOT NULL,
    overlay BLOB NOT NULL,
    PRIMARY KEY (match, number)
);

-- The calibrations that the photos were taken with. Each holds for photos after the one named, until its board's next.
CREATE TABLE calibrations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    board TEXT NOT NULL,
    after_match INTEGER NOT NULL,
    after_number INTEGER NOT NULL,
    document BLOB NOT NULL
);

-- The answers to the latest requests that had an idempotency key.
CREATE TABLE requests (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, answer TEXT NOT NULL);

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- The rest is tallied from the log, in the same transaction, so that history need not read the log.

CREATE TABLE players (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    key TEXT UNIQUE,  -- the name without case or extra spaces; NULL for a player who was erased
    last_match INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX players_by_last_match ON players (last_match);

-- Results are brought up to date when a match ends, is reopened or is replaced.
CREATE TABLE seats (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    name TEXT NOT NULL,  -- as in the log
    player INTEGER NOT NULL REFERENCES players,
    place INTEGER NOT NULL,
    game TEXT NOT NULL,
    night TEXT NOT NULL,
    score INTEGER NOT NULL,
    over INTEGER NOT NULL,
    won INTEGER NOT NULL,
    out INTEGER NOT NULL,
    PRIMARY KEY (match, name)
) WITHOUT ROWID;
CREATE INDEX seats_by_player ON seats (player, game, night, over, won, score);
CREATE INDEX seats_by_game ON seats (game, player, night, over, won);
CREATE INDEX seats_by_night ON seats (night, game, player, over, won);

-- Yano throws that count and are not secret.
CREATE TABLE throws (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    number INTEGER NOT NULL,
    name TEXT,  -- the seat; NULL for the house
    points INTEGER NOT NULL,  -- with no house rules, so that any two compare
    pattern TEXT,  -- the best one's title
    PRIMARY KEY (match, number)
) WITHOUT ROWID;
CREATE INDEX throws_by_seat ON throws (match, name, points);

-- How often each sphere ended in each hole of this table. An empty hole and sphere count the throws.
CREATE TABLE landings (
    hole TEXT NOT NULL,
    sphere TEXT NOT NULL,
    night TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (hole, sphere, night)
) WITHOUT ROWID;
