from similarity.asking.chips import chips, understood_chips
from similarity.asking.requests import ask
from similarity.ranking.rank import rank
from similarity.space.rebuild import rebuild
from similarity.space.store import current_space
from tests.helpers import load


def space_of(films):
    assert not load(films=films).problems
    rebuild()
    return current_space()


def answer(space, request, n=20):
    return [result.public_id for result in rank(space, ask(space, request).query, n)]


def labels(space, request):
    return [chip.label for chip in chips(ask(space, request).query)]


def understood_labels(space, request):
    return [chip.label for chip in understood_chips(ask(space, request).understood)]
