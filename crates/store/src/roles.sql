-- Each service's rights. It runs after every migration, and leaves exactly these.

revoke all on all tables in schema public from iod_ingest, iod_predictor, iod_trainer, iod_gateway;
revoke all on function announce_change, request_cycle, report_task, expect_task from public;

grant select on _sqlx_migrations, grids, frames, series, snapshots
    to iod_ingest, iod_predictor, iod_trainer, iod_gateway;
grant execute on function announce_change, report_task
    to iod_ingest, iod_predictor, iod_trainer, iod_gateway;
grant execute on function request_cycle to iod_ingest, iod_predictor, iod_gateway;

-- Ingest adds inputs, and can change none.
grant insert on grids, frames, series, snapshots to iod_ingest;
grant select, insert, update, delete on downloads, sources, holds to iod_ingest;
grant select on outlooks, withdrawals to iod_ingest;
grant execute on function expect_task to iod_ingest;

-- Either worker may end a run, and so prune what is no longer served.
grant select on changes, cycle, outlooks, withdrawals, hindcast_sets to iod_predictor, iod_trainer;
grant select, update on runs to iod_predictor, iod_trainer;
grant select, update, delete on folds to iod_predictor, iod_trainer;
grant select, insert, delete on job_starts to iod_predictor, iod_trainer;
grant select, delete on hindcasts, surveys to iod_predictor, iod_trainer;
grant insert on runs, folds to iod_predictor;
grant delete on hindcast_sets to iod_predictor;
grant insert, update on cycle to iod_predictor;
grant insert on hindcasts, surveys, outlooks to iod_trainer;
grant insert, update on hindcast_sets to iod_trainer;

-- The queue's tables have row security and no policies, which shuts out all but their owner.
alter role iod_ingest nobypassrls;
revoke all on all tables in schema graphile_worker from iod_ingest;
alter role iod_predictor bypassrls;
alter role iod_trainer bypassrls;
grant usage on schema graphile_worker to iod_predictor, iod_trainer;
grant select, insert, update, delete on all tables in schema graphile_worker
    to iod_predictor, iod_trainer;

-- The gateway reads, and can ask for a run.
grant select on sources, cycle, changes, runs, tasks, outlooks, withdrawals, hindcasts,
    hindcast_sets, surveys to iod_gateway;
grant insert on runs to iod_gateway;
