-- Runs, their steps and their results.

create table runs (
    id bigint generated always as identity primary key,
    purpose text not null check (purpose in ('outlook', 'companion', 'request', 'backfill')),
    state text not null default 'waiting' check (
        state in ('waiting', 'running', 'parked', 'done', 'failed', 'cancelled', 'superseded')
    ),
    snapshot bigint not null references snapshots,
    plan jsonb not null,
    method_version integer not null,
    -- The version of the program that planned it, which can repeat it.
    release text not null,
    -- Runs of one edition give the same hindcasts, but for the months added within a year.
    edition jsonb,
    folds integer,
    screened integer not null default 0,
    fitted integer not null default 0,
    error text,
    -- What a requested run issued.
    outlook text,
    -- Its hindcasts and surveys have been deleted.
    pruned boolean not null default false,
    created_at timestamptz not null default now(),
    started_at timestamptz,
    finished_at timestamptz
);
create index on runs (state);
create index on runs using hash (edition);

-- The results of each fold's steps, kept until the run ends.
create table folds (
    run bigint not null references runs,
    init text not null,
    screened bytea,
    fitted bytea,
    primary key (run, init)
);
-- They come compressed.
alter table folds alter screened set storage external, alter fitted set storage external;

-- The processes that have begun each job of a run. The job engine forgets those that died.
create table job_starts (
    run bigint not null references runs,
    job text not null,
    process text not null,
    primary key (run, job, process)
);

-- What a finished run forecast by one method from one calendar month, as a JSON list.
create table hindcasts (
    run bigint not null references runs,
    method text not null,
    init_month integer not null,
    forecasts text not null,
    primary key (run, method, init_month)
);
alter table hindcasts alter forecasts set storage external;

-- The run whose hindcasts are served.
create table hindcast_sets (
    method text not null,
    protocol text not null,
    init_month integer not null,
    run bigint not null references runs,
    primary key (method, protocol, init_month)
);

create table surveys (
    run bigint not null references runs,
    init_month integer not null,
    target_month integer not null,
    survey bytea not null,
    primary key (run, init_month, target_month)
);
alter table surveys alter survey set storage external;

create table outlooks (
    id bigint generated always as identity primary key,
    method text not null,
    init text not null,
    revision integer not null,
    run bigint not null unique references runs,
    issued_at timestamptz not null default now(),
    -- Issued by a monthly cycle, with the method that the services were set to.
    main boolean not null,
    sample boolean not null,
    retrospective boolean not null,
    outlook text not null,
    unique (method, init, revision)
);

create function refuse_change() returns trigger language plpgsql as $$
begin
    raise exception 'a published outlook never changes';
end $$;

create trigger immutable before update or delete or truncate on outlooks
    for each statement execute function refuse_change();

-- What the predictor last planned from.
create table cycle (
    only_row boolean primary key default true check (only_row),
    snapshot bigint not null references snapshots,
    method text not null,
    settings jsonb not null,
    observed_index json
);

create table changes (
    only_row boolean primary key default true check (only_row),
    counter bigint not null
);
insert into changes (counter) values (0);

-- These two run with their owner's rights, so that a caller needs none on the tables.

create function announce_change() returns void
language sql security definer set search_path = public, pg_temp as $$
    update changes set counter = counter + 1;
    select pg_notify('iod_changes', '');
$$;

create function request_cycle() returns void
language plpgsql security definer set search_path = public, pg_temp as $$
begin
    perform graphile_worker.add_job('cycle', '{}', job_key => 'cycle', priority => -1);
end $$;
