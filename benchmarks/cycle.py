"""A monthly cycle through the four binaries, beside the same work on the command line."""

import json
import time
from statistics import median
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from inputs import Bench
from measure import header, row, run
from stack import Stack

ROUNDS = 9
ENDED = "select from runs where id = 1 and finished_at is not null"
# What the services fit beside the blend.
BESIDE = "--beside=oscillator,ridge,networks,damped-persistence,coupled,persistence,climatology"


def served_outlook(site: str) -> dict[str, object]:
    """The gateway takes a moment to load what has just been published."""
    for _ in range(100):
        try:
            return dict(json.load(build_opener(ProxyHandler({})).open(f"http://{site}/v1/outlook")))
        except HTTPError:
            time.sleep(0.1)
    raise SystemExit("the gateway serves no outlook")


def one_cycle(stack: Stack, number: int, members: str) -> tuple[float, dict[str, object]]:
    """From the start of the workers, who have yet to load the snapshot, to the stored outlook."""
    stack.switch_to(f"cycle_{number}", template="first")
    site = stack.serve()
    stack.start("predictor", "--predictand=dmi", members, "--no-backfill")
    stack.start("trainer")
    seconds, outlook = stack.wait(ENDED), served_outlook(site)
    stack.stop("trainer", "predictor", "gateway")
    return seconds, outlook


def fit_with(stack: Stack, trainers: int) -> float:
    stack.switch_to(f"trainers_{trainers}", template="first")
    stack.start("predictor", "--predictand=dmi", "--no-backfill")
    stack.wait("select from runs where screened = folds")
    names = [f"trainer {number}" for number in range(trainers)]
    for name in names:
        stack.start(name, "--threads=1")
    seconds = stack.wait(ENDED)
    stack.stop(*names, "predictor")
    return seconds


def time_both(bench: Bench) -> None:
    real = [f"--sst={bench.ersst}", *bench.heights]
    header("Input", "The services, s", "`iod hindcast`, s", "Ratio")
    for name, files, members, rounds in [
        ("The sample", [], "--members=500", ROUNDS),
        ("ERSST and heights", real, "--members=500", ROUNDS),
        ("10 × the members", real, "--members=5000", 1),
    ]:
        options = [*(files or ["--sample"]), members]
        direct = json.loads(run([bench.iod, "forecast", *options, "--format=json"]).output)
        hindcast = ["hindcast", *options, f"--init={direct['init'][5:]}", BESIDE, "--format=csv"]
        with Stack(bench) as stack:
            stack.ingest(*files)
            stack.stop("ingest")
            # They take turns, so that both meet the same load on the machine.
            times = []
            for number in range(rounds):
                seconds, served = one_cycle(stack, number, members)
                assert served["targets"] == direct["targets"], "the services give other numbers"
                alone = run([bench.iod, *hindcast]).seconds
                times.append((seconds, alone, seconds / alone))
        row(name, *map(median, zip(*times, strict=True)))

    header("Fitting ERSST's folds", "One trainer of one thread, s", "Two, s", "Ratio")
    with Stack(bench) as stack:
        stack.ingest(*real)
        stack.stop("ingest")
        one, two = fit_with(stack, 1), fit_with(stack, 2)
        row("", one, two, one / two)
