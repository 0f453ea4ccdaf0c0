-- Format versions, withdrawals, months that are held back, and the health of background tasks.

-- The version of the format of each row's stored value.
alter table frames add format integer not null default 1;
alter table series add format integer not null default 1;
alter table downloads add format integer not null default 1;
alter table sources add format integer not null default 1;
alter table runs add format integer not null default 1;
alter table folds add format integer not null default 1;
alter table hindcasts add format integer not null default 1;
alter table surveys add format integer not null default 1;
alter table outlooks add format integer not null default 1;
alter table cycle add format integer not null default 1;

alter table snapshots
    -- Whether its months have passed the gate.
    add gated boolean not null default false,
    -- The inputs that were asked for and have never been delivered.
    add missing text[] not null default '{}';

create table withdrawals (
    outlook bigint primary key references outlooks,
    reason text not null,
    withdrawn_at timestamptz not null default now()
);

create trigger immutable before update or delete or truncate on withdrawals
    for each statement execute function refuse_change();

-- The changes to the inputs that ingest is holding back now.
create table holds (
    input text not null,
    month text not null,
    -- Names the change, so that accepting it accepts no later one.
    change text not null,
    reason text not null,
    accepted_at timestamptz,
    -- Set if it is an operator who holds it back, and not the gate.
    rejected_at timestamptz,
    primary key (input, month, change)
);

create table tasks (
    name text primary key,
    failing boolean not null,
    failures bigint not null,
    last_error text,
    last_failure timestamptz,
    last_success timestamptz,
    -- A task with a schedule is overdue after this.
    deadline timestamptz
);

-- These run with their owner's rights, so that a caller needs none on the table.

create function report_task(task text, error text) returns void
language sql security definer set search_path = public, pg_temp as $$
    insert into tasks (name, failing, failures) values (task, false, 0) on conflict do nothing;
    update tasks set failing = false, last_success = now() where name = task and error is null;
    update tasks set failing = true, failures = failures + 1, last_error = error, last_failure = now()
    where name = task and error is not null;
$$;

create function expect_task(task text, within interval) returns void
language sql security definer set search_path = public, pg_temp as $$
    insert into tasks (name, failing, failures, deadline) values (task, false, 0, now() + within)
    on conflict (name) do update set deadline = excluded.deadline;
$$;

-- Ingest keeps its own time, and takes no job from the queue.
select graphile_worker.remove_job('ingest');
delete from graphile_worker._private_jobs
where task_id in (select id from graphile_worker._private_tasks where identifier = 'ingest');
delete from graphile_worker._private_known_crontabs;
