import pytest

from evaluation import keys, panel, trial
from evaluation.models import Source, Study
from evaluation.options import Options
from recex.imports.formats.records import Unreadable
from tests.evaluation.test_panel import Volunteer, steer


@pytest.fixture
def study(staff, space):
    staff.post("/staff/lab", {"source": "panel", "panel-name": "Ours", "panel-seeds": "Fargo\nalien"})
    return Study.objects.get()


@pytest.fixture
def correct(staff, study):
    def correct(action, film="", label=None):
        seed = study.seeds.order_by("pk").first()
        candidate = seed.candidates.get(label=label).pk if label else ""
        form = {"action": action, "film": film, "candidate": candidate}
        return staff.post(seed.get_absolute_url(), form, follow=True).text

    return correct


def pool_of(staff, study):
    page = staff.get(study.seeds.order_by("pk").first().get_absolute_url())
    return [(one.label, one.proposed, one.picked) for one in page.context["pool"]]


def test_a_typed_title_is_corrected_and_keeps_its_picks(staff, study, correct):
    ann, bob = Volunteer(study), Volunteer(study)
    ann.propose("that Texas one by the Coens", "plan")
    bob.propose("blood")
    steer(staff, study, "pick")
    ann.pick("that Texas one by the Coens")
    bob.pick("Blood Simple (1984)", "that Texas one by the Coens")
    assert pool_of(staff, study)[0] == ("that Texas one by the Coens", 1, 2)
    assert "now counts as Blood Simple (1984)" in correct("correct", "Blood Simple", "that Texas one by the Coens")
    assert pool_of(staff, study) == [("Blood Simple (1984)", 2, 2), ("A Simple Plan (1998)", 1, 0)]
    assert [pick.film for pick in panel.read_picks(study)[0]] == ["blood", "blood"]


def test_a_film_that_staff_added_outlives_a_reviewers_withdrawal(staff, study, correct):
    correct("add", "Se7en")
    ann = Volunteer(study)
    ann.propose("seven", "blood")
    ann.post(ann.form, {"phase": "propose", "remove": "seven"})
    steer(staff, study, "", dismiss=study.reviewers.get().pk)
    assert pool_of(staff, study) == [("Seven (1995)", 0, 0)]
    assert "has left the pool" in correct("remove", label="Seven (1995)")
    assert pool_of(staff, study) == []


@pytest.mark.parametrize(
    ("action", "film", "refusal"),
    [
        ("add", "Fargo", "That is the seed itself"),
        ("add", " ", "Give a title"),
        ("add", "Solaris", "1972"),
        ("remove", "", "no longer in the pool"),
        ("correct-seed", "Alien", "is a seed of this study already"),
        ("correct-seed", "Blood Simple", "Remove it from there first"),
    ],
)
def test_a_refused_correction_changes_nothing(staff, study, correct, action, film, refusal):
    Volunteer(study).propose("blood")
    assert refusal in correct(action, film)
    assert pool_of(staff, study) == [("Blood Simple (1984)", 1, 0)]
    assert list(study.seeds.order_by("pk").values_list("film", flat=True)) == ["fargo", "alien"]


def test_seeds_are_added_corrected_and_removed(staff, study, correct):
    Volunteer(study).propose("blood")
    correct("correct-seed", "A Simple Plan")
    assert pool_of(staff, study) == [("Blood Simple (1984)", 1, 0)]
    refused = steer(staff, study, "add-seeds", seeds="Amelie\nNo such film at all")
    assert refused.status_code == 400
    assert "No seed was added" in refused.text
    steer(staff, study, "add-seeds", seeds="Amelie\nAlien")
    assert list(study.seeds.order_by("pk").values_list("film", flat=True)) == ["plan", "alien", "amelie"]
    correct("remove-seed")
    correct("remove-seed")
    assert "A study needs a seed" in correct("remove-seed")
    assert study.seeds.get().film == "amelie"


def test_a_study_is_renamed(staff, study):
    staff.post(f"{study.get_absolute_url()}/name", {"name": "<Spring> panel"})
    assert "Give a name" in staff.post(f"{study.get_absolute_url()}/name", {"name": " "}, follow=True).text
    assert "<h1>&lt;Spring&gt; panel</h1>" in staff.get(study.get_absolute_url()).text


def test_a_run_may_give_seeds_in_any_order_and_further_fields(space):
    picks = keys.read_key("key.csv", b"seeds,film\nfargo+alien,blood\n")
    lines = b"alien+fargo Q0 plan 1 3 my system, run 2\nfargo+alien Q0 blood 2 2 mine\n"
    study = trial.prepare(Source.KEY, Options(), picks)
    assert study.adopt(keys.read_run("theirs.run", lines)) == {"fargo+alien": ["plan", "blood"]}
    with pytest.raises(Unreadable, match="line 1 cannot be read"):
        keys.read_run("short.run", b"fargo Q0 plan 1 3\n")
