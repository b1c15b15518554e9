from hypothesis import given, settings
from hypothesis import strategies as st

from similarity.engine.tokens import tokenise

WORDS = st.builds(lambda length, end: "a" * length + end, st.integers(0, 18), st.text("abé", max_size=2))


@settings(deadline=None)
@given(st.lists(st.lists(WORDS | st.sampled_from(["\n", "\t"]), max_size=8).map(" ".join).map(str.encode), max_size=6))
def test_the_words_are_those_of_split(texts):
    words, word, text = tokenise(texts)
    expected = [(number, one) for number, own in enumerate(texts) for one in own.split()]
    assert [(number, words[at]) for number, at in zip(text, word, strict=True)] == expected
    assert list(dict.fromkeys(words)) == list(dict.fromkeys(one for _, one in expected))
