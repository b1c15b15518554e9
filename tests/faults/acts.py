"""What people do on a site while something goes wrong, and a way to stop its processes at a chosen point."""

import html
import re
import uuid
from itertools import count
from urllib.request import Request

from tests.helpers import SMALL, write_files
from tests.site import PASSWORD, wait_for

REBUILD = "similarity.rebuild"
WORK = "from recex.jobs.worker import run_worker; run_worker()"
_weights = count(1)

HOLDING = """
import itertools, pathlib, pkgutil, time
owner, name = {function!r}.rsplit(".", 1)
owner, calls, gate = pkgutil.resolve_name(owner), itertools.count(1), pathlib.Path({gate!r})
original = getattr(owner, name)

def held(*arguments, **options):
    if next(calls) == {call}:
        gate.touch()
        while gate.exists():
            time.sleep(0.02)
    return original(*arguments, **options)

setattr(owner, name, held)
{code}
"""


class Held:
    """A real process, by default a worker, that stands still at one call of a function until it is released."""

    def __init__(self, site, function, call=1, code=WORK):
        self.gate = site.folder / f"gate-{uuid.uuid4().hex}"
        code = HOLDING.format(function=function, gate=str(self.gate), call=call, code=code)
        self.process = site.start("shell", "--verbosity", "0", "--command", code)

    def arrive(self):
        wait_for(lambda: self.gate.exists() or self.process.poll() is not None)
        assert self.process.poll() is None
        return self

    def release(self):
        self.gate.unlink()

    def kill(self):
        self.process.kill()
        self.process.wait()


def open_site(site, *arguments):
    """Serve the small catalogue, with the admin signed in and owning profile 1."""
    site.run("import", write_files(site.folder / "small", **SMALL))
    site.server = site.serve(*arguments)
    site.create_admin()
    assert site.submit("/profiles?like=fargo", name="Mine")[0] == 200
    return site


def sign_in(site, name="admin"):
    visitor = site.visitor()
    assert "Sign out" in visitor.submit("/sign-in", username=name, password=PASSWORD)[1]
    return visitor


def token(site):
    return re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', site.request("/account")[1])[1]


def edit_link(site):
    """An editor's change, through the admin."""
    ((link, source, target),) = site.sql("SELECT id, source_id, target_id FROM catalog_link ORDER BY id LIMIT 1")
    fields = {"source": source, "target": target, "kind": "close", "weight": next(_weights)}
    assert "changed successfully" in site.submit(f"/admin/catalog/link/{link}/change/", **fields)[1]


def upload(site, name, text):
    """Returns the path of the upload's page."""
    parts = {'name="csrfmiddlewaretoken"': token(site), f'name="files"; filename="{name}"': text}
    body = "".join(f"--edge\r\nContent-Disposition: form-data; {head}\r\n\r\n{parts[head]}\r\n" for head in parts)
    headers = {"Content-Type": "multipart/form-data; boundary=edge"}
    with site.browser.open(
        Request(f"{site.url}/staff/imports", f"{body}--edge--\r\n".encode(), headers), None, 30
    ) as reply:
        return reply.url.removeprefix(site.url)


def confirm(site, page):
    """Wait for an upload's preview, and press Import with its choices as they are."""
    text = wait_for(lambda: 'value="confirm"' in (text := site.request(page)[1]) and text)
    selects = re.findall(r'<select name="(column-\d+)".*?<option value="([^"]*)" selected', text, re.DOTALL)
    assert site.submit(page, action="confirm", **{name: html.unescape(value) for name, value in selects})[0] == 200


def unfinished_jobs(site):
    return site.sql("SELECT name, state FROM jobs_job WHERE state IN ('queued', 'running')")


def settle(site):
    """Wait until the space is current and no job is left."""
    wait_for(lambda: site.json("/healthz").get("stale") is False and not unfinished_jobs(site), 90)


def jobs(site, name):
    return site.sql(f"SELECT state, attempts FROM jobs_job WHERE name = '{name}' ORDER BY id")


def last_job(site, name):
    return jobs(site, name)[-1]


def make_profiles_until_refused(site, csrf):
    """The names that the site acknowledged, and the status and page of the first refusal."""
    made = []
    for _ in range(2000):
        name = uuid.uuid4().hex * 2
        status, page = site.request("/profiles?like=fargo", {"csrfmiddlewaretoken": csrf, "name": name})
        if status != 200:
            return made, status, page
        made.append(name)
    raise AssertionError("the disk never filled")


def profile_names(site):
    return {name for (name,) in site.sql("SELECT name FROM profiles_profile")}
