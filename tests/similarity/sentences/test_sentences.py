"""The store, the job and the status page with a stand-in encoder, and then the real model."""

import zlib
from datetime import timedelta

import numpy as np
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db.models import F

from recex import environment
from recex.catalog.models import Film
from recex.jobs.models import Job
from recex.jobs.services import run_queued
from similarity.engine.linear import unit
from similarity.sentences import store as sentence_store
from similarity.sentences.encoder import Encoder, ModelUnavailable
from similarity.sentences.models import SentenceVector
from similarity.sentences.texts import film_texts
from similarity.space import embedding, store
from similarity.space.rebuild import rebuild
from similarity.space.snapshot import read_snapshot
from tests.helpers import command, load

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
# The two of each pair tell the same story with no word in common.
FILMS = """id,title,plot
dog,Dog,A boy adopts a stray dog.
puppy,Puppy,Little girl rescues abandoned puppy.
bank,Bank,Thieves plan to rob a bank.
vault,Vault,Criminal crew steals money from vault.
mars,Mars,An astronaut is stranded on Mars.
rocket,Rocket,Spaceship pilot marooned beyond distant planet.
bare,Bare,
"""


@pytest.fixture
def encoded(db, settings, monkeypatch):
    """The texts that the stand-in has been given."""
    texts = []

    class StandIn:
        def __init__(self, model):
            pass

        def encode(self, batch):
            texts.extend(batch)
            return unit(np.array([np.random.default_rng(zlib.crc32(one.encode())).normal(size=8) for one in batch]))

    monkeypatch.setattr(sentence_store, "Encoder", StandIn)
    settings.SENTENCE_MODEL = "stand/in"
    load(films=FILMS)
    return texts


def work():
    """Do what a worker would, until there is nothing left."""
    rebuild()
    for _ in range(5):
        embedding.watch()
        for job in Job.objects.filter(state="queued"):
            run_queued(job.pk)


def uses_meaning():
    return bool(store.current_space().signals["plot"].meanings.size)


def test_a_films_text_has_its_genres_country_keywords_and_plot(db):
    load(films="title,genres,country,keywords,plot\nA,War|Drama,Peru,siege|hunger,A town holds out.\nB,War,Peru,,\n")
    assert list(film_texts(read_snapshot())) == ["Drama, War. Peru. siege, hunger. A town holds out.", ""]


def test_the_site_serves_on_words_and_then_a_worker_adds_meaning(encoded, admin):
    rebuild()
    assert (encoded, uses_meaning()) == ([], False)
    assert "compared by their words" in admin.get("/staff/status").text
    work()
    assert (len(encoded), uses_meaning()) == (6, True)
    assert "compared by their meaning" in admin.get("/staff/status").text
    assert Job.objects.filter(name=embedding.EMBED_JOB).count() == 1


def test_only_a_changed_text_is_encoded_again(encoded):
    work()
    encoded.clear()
    Film.objects.filter(public_id="dog").update(plot="A cat comes home.")
    Film.objects.filter(public_id="bank").update(runtime=99)
    work()
    assert (encoded, SentenceVector.objects.count()) == (["A cat comes home."], 6)


def test_another_model_replaces_the_vectors_and_none_does_without(encoded, settings, admin):
    work()
    settings.SENTENCE_MODEL = "other/model"
    work()
    assert (len(encoded), set(SentenceVector.objects.values_list("model", flat=True))) == (12, {"other/model"})
    settings.SENTENCE_MODEL = ""
    work()
    assert not uses_meaning()
    assert "RECEX_SENTENCE_MODEL is none" in admin.get("/staff/status").text


def test_other_files_in_a_models_folder_replace_the_vectors(encoded, settings, tmp_path):
    settings.SENTENCE_MODEL = str(tmp_path)
    for content in ("one model", "another, larger model"):
        (tmp_path / "model.onnx").write_text(content)
        command("rebuild")
    assert (len(encoded), SentenceVector.objects.count()) == (12, 6)


def test_rebuild_makes_the_vectors_first(encoded):
    command("rebuild")
    assert uses_meaning()


def test_without_the_model_the_site_works_says_why_and_tries_again_later(db, settings, tmp_path, admin, capsys):
    settings.SENTENCE_MODEL = str(tmp_path)
    load(films=FILMS)
    work()
    assert admin.get("/api/v1/recommendations?like=dog").status_code == 200
    assert f"{tmp_path} has no tokenizer.json" in admin.get("/staff/status").text
    tries = Job.objects.filter(name=embedding.EMBED_JOB)
    assert tries.count() == 1
    tries.update(finished_at=F("finished_at") - timedelta(hours=1))
    work()
    assert tries.count() == 2
    assert "7 films" in command("rebuild")
    assert "compared by their words" in capsys.readouterr().err


def test_damaged_files_are_named(tmp_path):
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("not a model")
    with pytest.raises(ModelUnavailable, match="cannot be read"):
        Encoder(str(tmp_path))


@pytest.mark.parametrize(
    ("text", "model"), [("", "a/b"), ("None", ""), ("c/d-1.5", "c/d-1.5"), ("/models/x", "/models/x")]
)
def test_the_setting(monkeypatch, text, model):
    monkeypatch.setenv("RECEX_SENTENCE_MODEL", text)
    assert environment.model_name("RECEX_SENTENCE_MODEL", "a/b") == model
    monkeypatch.setenv("RECEX_SENTENCE_MODEL", "https://example.org/model")
    with pytest.raises(ImproperlyConfigured):
        environment.model_name("RECEX_SENTENCE_MODEL", "a/b")


@pytest.mark.sentence_model
def test_the_real_model_matches_stories_that_share_no_word(db, settings, client, monkeypatch):
    settings.SENTENCE_MODEL = DEFAULT_MODEL
    load(films=FILMS)
    work()
    assert not Job.objects.exclude(error="").values_list("error")
    for seed, twin in (("dog", "puppy"), ("bank", "vault"), ("mars", "rocket")):
        assert client.get(f"/api/v1/recommendations?like={seed}").json()["results"][0]["id"] == twin
    # What was fetched serves again without the hub, by its name or as a folder.
    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    folder = settings.HOME / "models" / DEFAULT_MODEL.replace("/", "--")
    by_name, by_folder = (Encoder(model).encode(["A heist."]) for model in (DEFAULT_MODEL, str(folder)))
    np.testing.assert_array_equal(by_name, by_folder)
