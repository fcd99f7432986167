-- JSON under the keys header, plan and state; the list of openings as a blob.
CREATE TABLE meta (key TEXT PRIMARY KEY, value NOT NULL);
CREATE TABLE phases (epoch INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE starts (id INTEGER PRIMARY KEY, position TEXT NOT NULL UNIQUE);
CREATE TABLE pairs (
    id INTEGER PRIMARY KEY,
    epoch INTEGER NOT NULL,
    number INTEGER NOT NULL,
    start INTEGER NOT NULL,
    opening BLOB NOT NULL,
    opening_key INTEGER,
    probe BLOB NOT NULL
);
-- Pair p has the games 2p - 1 and 2p.
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    outcome INTEGER NOT NULL,
    ending INTEGER NOT NULL,
    moves BLOB NOT NULL,
    details BLOB NOT NULL
);
CREATE TABLE path (step INTEGER PRIMARY KEY, pairs INTEGER NOT NULL, point BLOB NOT NULL);
CREATE TABLE events (id INTEGER PRIMARY KEY, pairs INTEGER NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL);
CREATE TABLE decisions (id INTEGER PRIMARY KEY, pairs INTEGER NOT NULL, json TEXT NOT NULL);
