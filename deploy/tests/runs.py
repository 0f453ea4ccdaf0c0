"""Runs that stop half-way until a test lets them go on, so that no test depends on timing."""

import json
import threading

from stack import Stack, run, until

# While the gate names a step, a run cannot store that step's result for an eleventh fold.
GATE = """
create schema gate;
create table gate.closed (step text);
create function gate.wait() returns trigger language plpgsql security definer as $$
begin
    while exists (select from gate.closed where (to_jsonb(new) ->> step)::int > 10) loop
        perform pg_sleep(0.1);
    end loop;
    return new;
end $$;
create trigger gate before update on runs for each row when (new.state = 'running')
    execute function gate.wait();
"""
BUSY_TRAINERS = """
select count(distinct locked_by) from graphile_worker.jobs where task_identifier = 'trainer'
"""


class Runs:
    """Each run has the other of two seeds, and so publishes a revision that is known in advance."""

    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        self.count = 1
        self.seed = int(stack.settings.get("IOD_SEED", "1"))
        self.undisturbed = {self.seed: self.result()}
        stack.sql(GATE)
        self.start()
        self.undisturbed[self.seed] = self.result()

    @property
    def run(self) -> str:
        """SQL for the id of the last run to be started. Ids skip ahead when Postgres crashes."""
        return f"(select id from runs order by id offset {self.count - 1} limit 1)"

    def start(self) -> None:
        self.count, self.seed = self.count + 1, 3 - self.seed
        self.stack.settings["IOD_SEED"] = str(self.seed)
        self.stack.compose("rm --stop --force predictor")
        self.stack.compose("up --detach --no-deps predictor")

    def start_and_hold(self, step: str) -> None:
        self.stack.sql(f"insert into gate.closed values ('{step}')")
        # Screening goes ahead alone, or a held trainer would leave the others without jobs.
        trainers = self.stack.containers("trainer")
        run("docker", "pause", *trainers)
        self.start()
        screened = f"select 1 from runs where id = {self.run} and screened = folds"
        until(lambda: self.held_client() or self.stack.sql(screened))
        run("docker", "unpause", *trainers)
        until(self.held_client)

    def held_client(self) -> str:
        """The address of the worker at the gate, on which all the others wait."""
        return self.stack.sql(
            "select client_addr from pg_stat_activity where wait_event = 'PgSleep'"
        )

    def busy_trainers(self) -> int:
        return int(self.stack.sql(BUSY_TRAINERS))

    def release(self) -> None:
        until(lambda: self.stack.sql("delete from gate.closed; select 1"))

    def result(self) -> str:
        """Digests of the last run's outlooks and of all its hindcasts, once it has ended."""
        ended = f"select state from runs where id = {self.run} and finished_at is not null"
        assert until(lambda: self.stack.sql(ended)) == "done"
        result = self.stack.sql(f"""
            select count(*), md5(string_agg(forecasts, '' order by predictand, method, init_month)),
                (select md5(string_agg(outlook, '' order by predictand))
                 from outlooks where run = {self.run})
            from hindcasts where run = {self.run}
        """)
        assert all(result.split("|"))
        return result

    def assert_ends_as_if_undisturbed(self) -> None:
        assert self.result() == self.undisturbed[self.seed]
        counts = "select count(*), (select count(*) from outlooks), max(snapshot) from runs"
        assert self.stack.sql(counts) == f"{self.count}|{2 * self.count}|1", "two predictands"


class Poller(threading.Thread):
    """A client that asks for the outlook five times a second."""

    def __init__(self, stack: Stack) -> None:
        super().__init__(daemon=True)
        self.stack = stack
        self.stopped = threading.Event()
        self.errors: list[str] = []
        self.forecasts: set[str] = set()

    def run(self) -> None:
        for _ in range(20_000):
            try:
                status, body = self.stack.get("/v1/outlook")
                if status == 200:
                    self.forecasts.add(json.dumps(json.loads(body)["targets"]))
                else:
                    self.errors.append(f"{status}: {body!r}")
            except (OSError, ValueError, KeyError) as error:
                self.errors.append(repr(error))
            if self.stopped.wait(0.2):
                return
