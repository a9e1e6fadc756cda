-- Shows a folder of format 1 to a reader as format 2, and changes nothing in it.
CREATE TEMP VIEW pages AS SELECT id, url, depth, listed, timestamp, NULL AS state FROM main.pages;
CREATE TEMP VIEW outcomes AS SELECT analysis, page, verdict, reason, NULL AS why FROM main.outcomes;
CREATE TEMP TABLE cut_patterns (analysis, option, pattern);
