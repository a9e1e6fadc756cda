-- Decisions are only ever added. A page's are those of its rows that are not undone, in order.

CREATE TABLE IF NOT EXISTS actions (
    id       INTEGER PRIMARY KEY,
    label    TEXT    NOT NULL,
    author   TEXT    NOT NULL,
    time     TEXT    NOT NULL,  -- ISO 8601, in UTC
    analysis INTEGER NOT NULL,  -- the one that the reviewer saw
    choice   TEXT    NOT NULL,  -- or what was done to a note
    "group"  TEXT,              -- null if it is about whole pages
    undone   INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL   -- at which it was made or undone
);
CREATE INDEX IF NOT EXISTS actions_by_revision ON actions (revision);

CREATE TABLE IF NOT EXISTS decisions (
    page     INTEGER NOT NULL,
    action   INTEGER NOT NULL REFERENCES actions,
    problems TEXT    NOT NULL,  -- JSON: what was decided on
    PRIMARY KEY (page, action)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS decisions_by_action ON decisions (action);

CREATE TABLE IF NOT EXISTS notes (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    page   INTEGER NOT NULL,
    author TEXT    NOT NULL,
    time   TEXT    NOT NULL,
    text   TEXT    NOT NULL
);
CREATE INDEX IF NOT EXISTS notes_by_page ON notes (page);

-- The note that an action wrote or deleted. A review of format 1 gets this when it is next written.
CREATE TABLE IF NOT EXISTS note_actions (
    action INTEGER PRIMARY KEY REFERENCES actions,
    note   INTEGER NOT NULL,
    page   INTEGER NOT NULL,
    author TEXT    NOT NULL,
    time   TEXT    NOT NULL,
    text   TEXT    NOT NULL
);

-- There is one row.
CREATE TABLE IF NOT EXISTS review (
    id       INTEGER PRIMARY KEY CHECK (id = 1),
    revision INTEGER NOT NULL,  -- counts the changes to this database
    signoff  TEXT               -- JSON
);
INSERT OR IGNORE INTO review VALUES (1, 0, NULL);
