-- What ingest stores. A revision is added, never overwritten. Months are written 2026-07.

create table grids (
    hash bytea primary key,
    grid json not null
);

-- One month's map of one gridded input.
create table frames (
    id bigint generated always as identity primary key,
    input text not null,
    product text not null,
    month text not null,
    revision integer not null,
    -- Of the grid, the decoded values and the poles.
    hash bytea not null,
    grid bytea not null references grids,
    cells bytea not null,
    -- The box means of an SST, taken on the product's own grid.
    west double precision,
    east double precision,
    coverage double precision,
    stored_at timestamptz not null default now(),
    unique (input, product, month, revision)
);
alter table frames alter cells set storage external;

-- A whole monthly series, or all the forecasts of one coupled system.
create table series (
    id bigint generated always as identity primary key,
    input text not null,
    product text not null,
    revision integer not null,
    content text not null,
    stored_at timestamptz not null default now(),
    unique (input, product, revision)
);

-- The revisions that a run sees. The newest snapshot is the current one.
create table snapshots (
    id bigint generated always as identity primary key,
    frames bigint[] not null,
    series bigint[] not null,
    -- Where the index comes from, which is the same for every snapshot.
    product text not null,
    sample boolean not null,
    -- The newest month of the SST.
    newest text not null,
    -- The newest month that has the index too. A published index may lag behind the SST.
    newest_init text not null,
    created_at timestamptz not null default now()
);

-- What ingest knows of each file at a provider, so that it fetches only what has changed.
create table downloads (
    source text not null,
    key text not null,
    record json not null,
    primary key (source, key)
);

-- How each configured source fared in the last pass.
create table sources (
    position integer primary key,
    state json not null
);
