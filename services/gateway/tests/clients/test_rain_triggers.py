"""A trigger on a total of rain, and the scores of its hindcasts."""

import pandas as pd
import pytest
import requests

PLACE = "predictand=rain:East%20Africa"


def test_a_drought_trigger_follows_the_hindcasts(sample: str) -> None:
    table = pd.read_csv(f"{sample}/v1/hindcasts?{PLACE}&format=csv").dropna(subset="observed")
    rule = f"{sample}/v1/triggers?{PLACE}&init=4&target=OND&probability=0.25"
    test = requests.get(f"{rule}&threshold=130&side=below").json()
    assert "130 mm or less" in test["summary"]
    fired, came = table.q25 < 130, table.observed <= 130
    assert 0 < fired.sum() < len(table)
    assert test["fired"] == [int(init[:4]) for init in table.init[fired]]
    assert test["record"]["hits"] == (fired & came).sum()
    assert test["record"]["misses"] == (~fired & came).sum()
    refusal = requests.get(f"{rule}&threshold=-130")
    assert refusal.status_code == 400 and "never negative" in refusal.text

    [cell] = requests.get(f"{sample}/v1/verification?{PLACE}").json()["systems"][0]["cells"]
    ranks = pd.concat([table.departure, table.observed - table.reference], axis=1).rank()
    assert cell["rank_correlation"]["value"] == pytest.approx(ranks.corr().iloc[0, 1])
