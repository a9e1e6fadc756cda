-- Columns of JSON hold the class of rendler.model, .plan or .cluster that they are named after.

CREATE TABLE pages (
    id            INTEGER PRIMARY KEY,  -- from 0, in discovery order
    url           TEXT    NOT NULL,
    depth         INTEGER NOT NULL,
    listed        INTEGER NOT NULL,
    timestamp     TEXT,
    state         TEXT  -- JSON; null for the page as it loads
);
CREATE INDEX pages_by_url ON pages (url);

CREATE TABLE analyses (
    id       INTEGER PRIMARY KEY,
    started  TEXT NOT NULL,  -- ISO 8601, in UTC
    finished TEXT,
    plan     TEXT NOT NULL
);

-- The pages of each analysis. Those of one archive can be narrowed in different ways.
CREATE TABLE members (
    analysis      INTEGER NOT NULL REFERENCES analyses,
    page          INTEGER NOT NULL REFERENCES pages,
    reference_url TEXT,
    PRIMARY KEY (analysis, page)
) WITHOUT ROWID;

-- What the next scheduler needs to take over from the last. There is one row.
CREATE TABLE handover (
    cluster   TEXT,             -- null for this machine
    framework TEXT,             -- the id of a Mesos framework that may still be there
    tasks     INTEGER NOT NULL  -- no task has had this number, or a higher one
);
INSERT INTO handover VALUES (NULL, NULL, 0);

-- The options that kept a page out of the crawl.
CREATE TABLE cuts (
    analysis INTEGER NOT NULL REFERENCES analyses,
    option   TEXT    NOT NULL,
    PRIMARY KEY (analysis, option)
);

-- The URL patterns of which --max-pages left pages out, and the URLs whose states --max-states did.
CREATE TABLE cut_patterns (
    analysis INTEGER NOT NULL REFERENCES analyses,
    option   TEXT    NOT NULL,
    pattern  TEXT    NOT NULL,
    UNIQUE (analysis, option, pattern)
);

CREATE TABLE crawls (
    analysis INTEGER NOT NULL REFERENCES analyses,
    page     INTEGER NOT NULL REFERENCES pages,
    side     TEXT    NOT NULL,
    crawl    TEXT    NOT NULL,  -- with the page's links: the edges of the graph
    PRIMARY KEY (analysis, page, side)
);

CREATE TABLE captures (
    analysis INTEGER NOT NULL REFERENCES analyses,
    page     INTEGER NOT NULL REFERENCES pages,
    view     TEXT    NOT NULL,
    take     INTEGER NOT NULL DEFAULT 1,
    image    TEXT,  -- these three repeat what the capture says
    text     TEXT,
    vdom     TEXT,
    capture  TEXT    NOT NULL,
    PRIMARY KEY (analysis, page, view, take)
);

CREATE TABLE comparisons (
    analysis   INTEGER NOT NULL REFERENCES analyses,
    page       INTEGER NOT NULL REFERENCES pages,
    reference  TEXT    NOT NULL,
    subject    TEXT    NOT NULL,
    comparison TEXT    NOT NULL,
    PRIMARY KEY (analysis, page, reference, subject)
);

CREATE TABLE outcomes (
    analysis INTEGER NOT NULL REFERENCES analyses,
    page     INTEGER NOT NULL REFERENCES pages,
    verdict  TEXT    NOT NULL,
    reason   TEXT,
    why      TEXT,  -- JSON: the reason as data
    PRIMARY KEY (analysis, page)
) WITHOUT ROWID;

-- One for each outcome. Ids only grow, so that a reader can ask for what is new.
CREATE TABLE summaries (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    analysis INTEGER NOT NULL REFERENCES analyses,
    page     INTEGER NOT NULL REFERENCES pages,
    summary  TEXT    NOT NULL,
    UNIQUE (analysis, page)
);
