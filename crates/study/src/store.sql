-- Each design that was run. The last is the one that the current trials came from.
CREATE TABLE IF NOT EXISTS designs (id INTEGER PRIMARY KEY, text TEXT NOT NULL);

CREATE TABLE IF NOT EXISTS stimuli (id TEXT PRIMARY KEY, content TEXT NOT NULL);

-- A trial without a position is of an earlier design.
CREATE TABLE IF NOT EXISTS trials (
    id TEXT PRIMARY KEY,
    position INTEGER,
    stimulus TEXT NOT NULL REFERENCES stimuli,
    condition TEXT NOT NULL,
    factors TEXT NOT NULL,
    key TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS trials_by_stimulus ON trials (stimulus);

CREATE TABLE IF NOT EXISTS readers (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    address TEXT NOT NULL,
    parameters TEXT NOT NULL,
    UNIQUE (kind, name, address, parameters)
);

-- One row a turn. An answer is finished once it has a last one.
CREATE TABLE IF NOT EXISTS replies (
    trial TEXT NOT NULL REFERENCES trials,
    reader INTEGER NOT NULL REFERENCES readers,
    sample INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    is_last INTEGER NOT NULL,
    text TEXT NOT NULL,
    ending TEXT NOT NULL,
    is_untempered INTEGER NOT NULL,
    prompt_tokens INTEGER,
    reply_tokens INTEGER,
    seconds REAL,
    time TEXT NOT NULL,
    PRIMARY KEY (trial, reader, sample, turn)
) WITHOUT ROWID;

-- For one sentence of a reply: a researcher's type and accuracy, and the words in which a model restated it.
CREATE TABLE IF NOT EXISTS codes (
    trial TEXT NOT NULL REFERENCES trials,
    reader INTEGER NOT NULL REFERENCES readers,
    sample INTEGER NOT NULL,
    text TEXT NOT NULL,
    type TEXT,
    accuracy TEXT,
    restated TEXT,
    coder TEXT,
    PRIMARY KEY (trial, reader, sample, text)
) WITHOUT ROWID;

-- Each person who has consented in the web app. `pages` is all that they are to see, and `done` how many are behind them.
CREATE TABLE IF NOT EXISTS participants (
    reader INTEGER PRIMARY KEY REFERENCES readers,
    token TEXT NOT NULL UNIQUE,
    recruit TEXT UNIQUE,
    recruitment TEXT NOT NULL,
    cell TEXT NOT NULL,
    pages TEXT NOT NULL,
    done INTEGER NOT NULL,
    since REAL NOT NULL,
    consented TEXT NOT NULL,
    failed_checks INTEGER NOT NULL,
    demographics TEXT NOT NULL
);

-- Where a reader looked in one answer: [x, y, milliseconds] for each click, in the picture's own pixels.
CREATE TABLE IF NOT EXISTS clicks (
    trial TEXT NOT NULL REFERENCES trials,
    reader INTEGER NOT NULL REFERENCES readers,
    sample INTEGER NOT NULL,
    points TEXT NOT NULL,
    PRIMARY KEY (trial, reader, sample)
);
