import time
from contextlib import contextmanager

import pytest

from tests.faults.acts import edit_link, open_site, settle, sign_in, upload
from tests.faults.servers import REDIS_PASSWORD
from tests.site import Site, wait_for

pytestmark = [pytest.mark.servers, pytest.mark.xdist_group("redis")]


@pytest.fixture(scope="module")
def site(tmp_path_factory, postgresql, redis):
    with Site(tmp_path_factory.mktemp("site"), postgresql.url, redis.url) as site:
        yield open_site(site)
        assert REDIS_PASSWORD not in site.log


@contextmanager
def emptied(redis):
    redis.ask("FLUSHALL")
    yield


def timed_acts(site, name):
    acts = {
        "browse": lambda: site.recommended("like=fargo")[0] and site.request("/films/fargo")[0] == 200,
        "sign in": lambda: sign_in(site),
        "make a profile": lambda: name in site.submit("/profiles?like=alien", name=name)[1],
        "edit a link": lambda: edit_link(site) is None,
        "queue a job": lambda: upload(site, f"{name}.csv", f"id,title\n{name},{name}\n"),
        "queue another": lambda: upload(site, f"{name}.csv", f"id,title\n{name},{name}\n"),
    }
    seconds = {}
    for act, do in acts.items():
        started = time.monotonic()
        assert do(), act
        seconds[act] = time.monotonic() - started
    return seconds


def is_listening(redis):
    return any(client["cmd"] == "brpop" for client in redis.ask("CLIENT LIST"))


@pytest.mark.parametrize("fault", ["emptied", "frozen", "stopped"])
def test_the_site_and_its_jobs_go_on(site, redis, fault):
    usual = timed_acts(site, f"before-{fault}")
    settle(site)
    with emptied(redis) if fault == "emptied" else getattr(redis, fault)():
        seconds = timed_acts(site, fault)
        # Against the usual time, so that a busy machine does not count as waiting.
        assert {act: taken for act, taken in seconds.items() if taken > 2 * usual[act] + 1} == {}
        settle(site)
    print(fault, usual, seconds)
    wait_for(lambda: is_listening(redis))
    edit_link(site)
    settle(site)
    assert site.sql("SELECT DISTINCT state, attempts FROM jobs_job") == [("done", 1)]
