CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    stamp TEXT NOT NULL,
    failed INTEGER NOT NULL,
    status TEXT,
    text TEXT,
    time_ns INTEGER,
    scenario TEXT,
    app TEXT,
    device TEXT,
    basis TEXT,
    refresh_rate_hz INTEGER,
    device_id TEXT,
    fingerprint TEXT,
    driver_version INTEGER,
    target_fps NUMERIC,
    branch TEXT,
    build TEXT,
    "commit" TEXT,
    url TEXT,
    frames INTEGER,
    thermal_status INTEGER,
    is_bugreport INTEGER NOT NULL,
    budget_status TEXT,
    budget_text TEXT,
    validation_status TEXT,
    input TEXT,
    names_app INTEGER NOT NULL,
    arrival INTEGER NOT NULL,
    recording TEXT,
    outline INTEGER,
    frame_ms REAL,
    trend_key INTEGER,
    trend_1 REAL,
    trend_2 REAL,
    trend_3 REAL
);
CREATE TABLE metrics (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    name TEXT NOT NULL,
    value REAL NOT NULL,
    PRIMARY KEY (run, name)
) WITHOUT ROWID;
CREATE TABLE findings (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    rank INTEGER NOT NULL,
    signature TEXT NOT NULL,
    title TEXT,
    severity TEXT,
    owner TEXT,
    lost_ms REAL,
    frames INTEGER,
    process TEXT,
    PRIMARY KEY (run, rank)
) WITHOUT ROWID;
CREATE TABLE checks (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    rank INTEGER NOT NULL,
    id TEXT NOT NULL,
    status TEXT NOT NULL,
    observed TEXT,
    PRIMARY KEY (run, rank)
) WITHOUT ROWID;
PRAGMA user_version = 2;
