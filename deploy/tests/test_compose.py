"""One stack, from an empty volume through every mishap to a restored backup. Order matters."""

import json
from collections.abc import Iterator

import pytest
from runs import Poller, Runs
from stack import HERE, Stack, run, until

SERVICES = ("ingest", "predictor", "trainer", "gateway")


@pytest.fixture(scope="module")
def runs(stack: Stack) -> Runs:
    return Runs(stack)


@pytest.fixture
def disturbed(stack: Stack, runs: Runs) -> Iterator[Runs]:
    """Afterwards the run must end with the usual bits, and a client must have noticed nothing."""
    poller = Poller(stack)
    poller.start()
    yield runs
    runs.release()
    runs.assert_ends_as_if_undisturbed()
    until(lambda: json.loads(stack.outlook())["revision"] == runs.count)
    poller.stopped.set()
    poller.join()
    assert poller.errors == []
    assert 1 <= len(poller.forecasts) <= 2, "only the old outlook and the new one"


def hold_three_trainers(stack: Stack, runs: Runs) -> str:
    """Gives the trainer that is in the middle of storing a result, with the others waiting on it."""
    runs.start_and_hold("fitted")
    until(lambda: runs.busy_trainers() == 3)
    client = runs.held_client()
    for trainer in stack.containers("trainer"):
        networks = stack.inspect(trainer)["NetworkSettings"]["Networks"].values()
        if client in [network["IPAddress"] for network in networks]:
            return trainer
    raise AssertionError(f"no trainer has the address {client}")


def test_an_empty_volume_leads_to_an_outlook(stack: Stack) -> None:
    stack.compose("up --detach --scale trainer=3")
    assert json.loads(stack.outlook())["status"] == "sample"

    def healthy(container: str) -> bool:
        return stack.inspect(container)["State"]["Health"]["Status"] == "healthy"

    services = [container for service in SERVICES for container in stack.containers(service)]
    until(lambda: all(map(healthy, services)))
    assert {run("docker", "exec", container, "id", "-u") for container in services} == {b"10001\n"}
    published = [c for c in stack.containers() if stack.inspect(c)["HostConfig"]["PortBindings"]]
    assert published == stack.containers("gateway")
    assert b"Sample outlook" in stack.compose("run --rm -T --no-deps migrate iod status")


def test_each_service_has_only_its_own_rights(stack: Stack) -> None:
    roles = "select distinct usename from pg_stat_activity where client_addr is not null"
    assert set(stack.sql(roles).split()) - {"iod"} == {f"iod_{service}" for service in SERVICES}
    forbidden = {
        "ingest": "update frames set cells = ''",
        "predictor": "insert into outlooks (method) values ('x')",
        "trainer": "delete from snapshots",
        "gateway": "delete from hindcasts",
    }
    for service, statement in forbidden.items():
        with pytest.raises(RuntimeError, match="permission denied"):
            stack.sql(statement, role=f"iod_{service}")


def test_down_and_up_serves_the_same_outlook_without_training(stack: Stack) -> None:
    before, runs = stack.outlook(), stack.sql("select * from runs")
    stack.compose("stop")
    assert {stack.inspect(c)["State"]["ExitCode"] for c in stack.containers()} == {0}
    stack.compose("down")
    stack.compose("up --detach --scale trainer=3")
    assert stack.outlook() == before
    beating = "select count(*) from graphile_worker._private_workers"
    until(lambda: int(stack.sql(beating)) >= 4)
    until(lambda: not stack.sql("select 1 from graphile_worker.jobs where key = 'cycle'"))
    assert stack.sql("select * from runs") == runs


def test_a_trainer_is_killed(stack: Stack, disturbed: Runs) -> None:
    stack.crash(hold_three_trainers(stack, disturbed))


def test_a_trainer_is_paused_past_its_lease(stack: Stack, disturbed: Runs) -> None:
    trainer = hold_three_trainers(stack, disturbed)
    run("docker", "pause", trainer)
    until(lambda: disturbed.busy_trainers() < 3)
    run("docker", "unpause", trainer)


def test_the_predictor_and_ingest_are_killed(stack: Stack, disturbed: Runs) -> None:
    disturbed.start_and_hold("screened")
    for service in ("predictor", "ingest"):
        stack.crash(stack.containers(service)[0])


def test_postgres_is_killed(stack: Stack, disturbed: Runs) -> None:
    hold_three_trainers(stack, disturbed)
    postgres, before = stack.containers("postgres")[0], stack.outlook()
    run("docker", "kill", postgres)
    until(
        lambda: all("Waiting for the database" in stack.log(c) for c in stack.containers("trainer"))
    )
    assert stack.get("/v1/outlook") == (200, before)
    run("docker", "start", postgres)


def test_a_trainer_is_cut_off(stack: Stack, disturbed: Runs) -> None:
    trainer, network = hold_three_trainers(stack, disturbed), f"{stack.project}_default"
    run("docker", "network", "disconnect", network, trainer)
    disturbed.release()
    disturbed.result()
    run("docker", "network", "connect", network, trainer)


def test_a_restored_backup_serves_the_same_archive(stack: Stack, runs: Runs) -> None:
    init = json.loads(stack.outlook())["init"]
    paths = ["/v1/outlook", "/v1/outlooks", "/v1/hindcasts", "/v1/index"]
    paths += [f"/v1/outlooks/{init}/{number}" for number in range(1, runs.count + 1)]
    before = [stack.get(path) for path in paths]
    assert {status for status, _ in before} == {200}
    backup = stack.compose("exec -T postgres pg_dump -U iod --format=custom --no-acl iod")
    stack.compose("down --volumes")

    # Onto the small disk, which the next test fills.
    stack.files.append(HERE / "small-disk.yml")
    stack.compose("up --detach filler postgres")
    until(lambda: stack.compose("exec -T postgres pg_isready -h 127.0.0.1"))
    stack.compose("exec -T postgres pg_restore -U iod -d iod --single-transaction", stdin=backup)
    stack.compose("up --detach")
    stack.outlook()
    assert [stack.get(path) for path in paths] == before
    recomputed = stack.compose(f"run --rm -T --no-deps migrate iod recompute {init} --revision 1")
    assert recomputed.strip().endswith(b"the largest difference is 0")


def test_a_full_disk_is_reported_and_survived(stack: Stack, disturbed: Runs) -> None:
    filler, trainer = stack.containers("filler")[0], stack.containers("trainer")[0]
    disturbed.start_and_hold("fitted")
    run(
        "docker",
        "exec",
        filler,
        "sh",
        "-c",
        "! head -c 300M /dev/zero >/database/ballast",
    )
    disturbed.release()
    until(lambda: "No space left on device" in stack.log(trainer))
    run("docker", "exec", filler, "rm", "/database/ballast")
