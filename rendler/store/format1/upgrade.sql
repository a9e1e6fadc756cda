-- Run by the first writer that opens a folder of format 1.
BEGIN IMMEDIATE;
ALTER TABLE pages ADD COLUMN state TEXT;
ALTER TABLE outcomes ADD COLUMN why TEXT;
CREATE TABLE cut_patterns (
    analysis INTEGER NOT NULL REFERENCES analyses,
    option   TEXT    NOT NULL,
    pattern  TEXT    NOT NULL,
    UNIQUE (analysis, option, pattern)
);
PRAGMA user_version = 2;
COMMIT;
