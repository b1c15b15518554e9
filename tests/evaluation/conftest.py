import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from evaluation import runs
from evaluation.forms import OptionsForm
from evaluation.models import Run, Study
from evaluation.options import Options
from recex.accounts.models import User
from recex.jobs.services import run_queued
from tests.conftest import signed_in

KEY = """seeds,reviewer,film
fargo,ann,blood
fargo,ann,seven
fargo,bob,blood
alien,ann,aliens
alien,ann,matrix
aliens,bob,terminator
seven,bob,suspects
blood,bob,plan
fargo+alien,ann,terminator
"""


@pytest.fixture
def staff(db):
    return signed_in(User.objects.create_user("staff", role="staff"))


@pytest.fixture
def study(staff, space):
    staff.post("/staff/lab", {"source": "key", "key-key": SimpleUploadedFile("key.csv", KEY.encode())})
    return Study.objects.get()


def submit(client, study, **fields):
    values = {name: value for name, value in OptionsForm.values(Options()).items() if value is not None}
    return client.post(study.get_absolute_url(), values | {"paper": ""} | fields)


def work():
    """What a worker would do with the newest run."""
    run = Run.objects.latest("pk")
    run_queued(run.job_id)
    runs.start_next()
    run.refresh_from_db()
    return run


def carried_out(client, study, **fields):
    assert submit(client, study, **fields).status_code == 302
    return work()
