-- Tables that a folder may lack. Each writer adds them, and readers do without.

-- The URL patterns of which --max-pages left pages out.
CREATE TABLE IF NOT EXISTS cut_patterns (
    analysis INTEGER NOT NULL REFERENCES analyses,
    pattern  TEXT    NOT NULL,
    UNIQUE (analysis, pattern)
);
