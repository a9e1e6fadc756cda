-- An archive's index. It names files by number, so that they can be moved.
CREATE TABLE files (number INTEGER PRIMARY KEY, name TEXT NOT NULL, fingerprint TEXT NOT NULL);
CREATE TABLE notes (text TEXT NOT NULL);

-- A WARC or ARC. `layers` leads to it through ZIP files. A `collection` is a WACZ, or a lone file.
CREATE TABLE parts (
    id INTEGER PRIMARY KEY,
    file INTEGER NOT NULL,
    collection INTEGER NOT NULL,
    name TEXT NOT NULL,
    layers TEXT NOT NULL,
    gzipped INTEGER NOT NULL
);

-- The columns are the fields of rows.Row, in order.
CREATE TABLE records (
    id INTEGER PRIMARY KEY,
    part INTEGER NOT NULL,
    member INTEGER NOT NULL,
    offset INTEGER NOT NULL,
    length INTEGER NOT NULL,
    type TEXT NOT NULL,
    url TEXT NOT NULL,
    time REAL NOT NULL,
    exact INTEGER NOT NULL,
    loose INTEGER NOT NULL,
    state INTEGER NOT NULL,
    method TEXT NOT NULL,
    status INTEGER NOT NULL,
    role TEXT,
    media_type TEXT,
    location TEXT,
    title TEXT,
    loaded_as TEXT,
    digest TEXT,
    record_id TEXT,
    concurrent_to TEXT,
    page_id TEXT,
    original INTEGER,
    address INTEGER NOT NULL,
    sent TEXT
);

-- In their order, the records that go on with a segmented one, or that make up a joined one.
CREATE TABLE pieces (whole INTEGER NOT NULL, record INTEGER NOT NULL, skip INTEGER NOT NULL);
CREATE INDEX pieces_by_whole ON pieces (whole);

-- What each response with status 206 holds.
CREATE TABLE ranges (record INTEGER PRIMARY KEY, first, last, total, validator);

CREATE TABLE pages (
    number INTEGER PRIMARY KEY,
    url TEXT NOT NULL,
    timestamp TEXT NOT NULL,
    title TEXT NOT NULL,
    status INTEGER,
    depth INTEGER NOT NULL,
    page_id TEXT,
    time REAL NOT NULL,
    address TEXT NOT NULL,  -- the URL without its scheme
    content TEXT NOT NULL,  -- tells two captures of one URL apart
    collection INTEGER NOT NULL,
    text TEXT
);
CREATE UNIQUE INDEX pages_by_content ON pages (url, content);
CREATE INDEX pages_by_address ON pages (address, time);
CREATE INDEX pages_by_id ON pages (page_id) WHERE page_id IS NOT NULL;

-- The records that were stored about a page, such as its screenshot.
CREATE TABLE attachments (
    page INTEGER NOT NULL,
    record INTEGER NOT NULL,
    PRIMARY KEY (page, record)
) WITHOUT ROWID;

-- These are needed only while the index is built.
CREATE TEMP TABLE requests (record_id, concurrent_to, neighbour, url, method, exact, loose, address, sent);
CREATE TEMP TABLE segments (record, origin, number, total, stated);
CREATE TEMP TABLE revisits (record INTEGER PRIMARY KEY, record_id, url, time, file);
CREATE TEMP TABLE requirements (collection, name);
CREATE TEMP TABLE listed (collection, rank, url, time, title, status, depth, page_id, text);
