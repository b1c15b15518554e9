"""Every constant of the `explorer` method, each with its reason. docs/model.md explains the formulas.

The values were chosen by cross-validation on the keys that docs/quality.md describes. A name such as `links.steps`
reaches any of them: see `ModelSettings.changed`. A section that is named after a signal has that signal's `weight`,
which is what its score is multiplied by while its slider stands at 5.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Self

from similarity.engine.limits import Exponent, Positive, Share, checked
from similarity.engine.wish_settings import WishSettings


@dataclass(frozen=True)
class JointSettings:
    """The truncated SVD in which the signals' blocks stand side by side."""

    # 64 loses precision, and 192 gains none.
    dimensions: int = 128
    # Iterations from noise, and from the last basis after a link edit. More steps do not make the lists better.
    cold_steps: int = 7
    warm_steps: int = 1
    # A dimension counts by its singular value to this power. Above 2 the broadest directions drown the finer ones.
    power: Exponent = 1.5


@dataclass(frozen=True)
class LinkSettings:
    weight: float = 7.5
    # The size of its block in the joint space.
    block: float = 1.1
    # A chosen link, of which more below, adds this much there. At 2, thirty such links took a third of the dimensions.
    chosen_in_block: float = 0.7
    # The starter's links add this much instead. They are so many that, at 2, its films crowd out the others.
    starter_in_block: float = 0.5
    # The cosine counts less this much of its square, so that being alike in every signal beats excelling in this one.
    saturation: float = 0.45
    # This share of the mean number of links is added to each film's before dividing by it. It keeps a film with one
    # link from looking like its neighbour's double.
    damping: float = 0.3
    # A film's link to itself makes linked films alike, and not only films that have the same neighbours.
    self_link: float = 0.4
    # A walk along the links takes this many steps, and each counts `decay` times the one before.
    steps: int = 4
    decay: Share = 0.85
    # The walk enters by its logarithm, so being reached at all counts more than how often. Less than this is nothing.
    least_visits: Positive = 1e-4
    walk: float = 0.1
    # What a direct link adds.
    direct: float = 1.0
    # Computed links often join films that are merely famous in the same years. So in the block a link counts by how far
    # its films agree in content: 1 at this many times the mean of all links, and never outside these limits.
    agreement_to_trust: Positive = 1.45
    least_credible: float = 0.12
    most_credible: float = 1.3
    # For the same reason the walk and the direct links count only this much between described films, and only as far
    # as those are alike.
    trust_beside_content: float = 0.16
    # A link that an editor or the starter chose is not doubted in that way. It adds this much.
    chosen: float = 0.2
    # For seeds that have no plot or keywords, links are the only evidence, and the whole part counts this much.
    undescribed: float = 0.25


@dataclass(frozen=True)
class PeopleSettings:
    weight: float = 0.5
    # The size of the role's block in the joint space.
    block: float = 0.5
    # In that block a career counts as no longer than this, so that nobody owns a dimension.
    career: Positive = 2.0
    # The ith name on the bill counts i to the power of minus this.
    billing: Exponent = 0.0
    # Added to the squared length of a person's vector, so that a single film does not look like a career.
    shrinkage: Positive = 8.0
    # What the most similar other person counts. The same person counts 1 more.
    similar: float = 1.0
    # Similarity is measured against the best match, unless that is fainter than this.
    faint: Positive = 0.05
    # A reason says that two people's work is alike only if each has this many films and they are this similar.
    films_to_compare: int = 4
    similarity_to_tell: float = 0.2


@dataclass(frozen=True)
class GenreSettings:
    weight: float = 1.4
    block: float = 0.7
    language_block: float = 0.8
    # What shared genres count when a link is held against content, where the cosine of the plots counts 1.
    agreement: float = 0.3
    # A genre says little of tone, so each film's are smoothed: its own count as this many linked films', and those
    # that its place in the joint space predicts count this much.
    own: Positive = 4.0
    predicted: float = 0.7
    # What a shared country or language adds. A commoner one adds less, and the commonest nothing.
    country: float = 0.5
    language: float = 0.5
    # How hard a genre, country or language is held back once a long history has clearly avoided it.
    habit: float = 2.4
    # The smoothed genres are dense. If a catalogue uses free tags as genres, only this many of them count.
    most: int = 64
    # A genre that more than this share of the films have tells nothing, as a reason or as an angle.
    broad: float = 0.3


@dataclass(frozen=True)
class DateSettings:
    weight: float = 0.42
    # Nearness falls by a factor of e over this many years.
    years: Positive = 10.0
    # How hard a decade is held back once a long history has clearly avoided it.
    habit: float = 10.5
    # A reason mentions the date only within this many years.
    same_time: int = 5


@dataclass(frozen=True)
class PlotSettings:
    weight: float = 3.2
    # Sentence vectors keep this many principal components, each divided by its spread to the power `whitening`.
    # Otherwise the first few, which only repeat the genre, decide every cosine.
    components: int = 96
    whitening: Exponent = 0.4
    meaning_block: float = 1.3
    # They are used once this share of the described films has one. Until then, words are.
    least_embedded: Share = 0.9
    # A reason calls two stories similar from this cosine on, which fewer than one pair in a hundred reaches.
    similar_story: float = 0.5
    words_block: float = 0.25
    # Cosines between the words of two plots are small, so they are multiplied by this.
    words: float = 1.5
    # A term is a word's first letters, which stems any language roughly.
    stem: int = 6
    # A term that is in more than this share of the plots is a stop word.
    common: float = 0.08
    # A term counts in full once the mean cosine between the films that use it is this: "kidnapping" does, "along" not.
    topical: Positive = 0.1
    # This many uses are added to a term's when that mean is taken, since a few films prove little.
    few_uses: Positive = 8.0
    # This share of the mean squared length is added to each plot's, so that a one-word plot matches nothing strongly.
    short: float = 0.15
    # A match of words counts by the films' cosine in the joint space, plus this.
    far: float = 0.15


@dataclass(frozen=True)
class ThemeSettings:
    weight: float = 4.2
    block: float = 1.0
    # What shared keywords count when a link is held against content.
    agreement: float = 2.0
    # In the block, a keyword counts as no more than this many films' worth, as a career does.
    spread: Positive = 2.0
    # This share of the mean squared length is added to each film's, so that one lone keyword matches nothing strongly.
    short: float = 0.5
    # The cosine enters by its root, since the first shared keywords tell most. This is added under the root.
    softness: float = 0.01
    # A reason names a keyword only if the two films are, on average, this alike to the others that have it. This
    # many unlike films are added to those, since a few prove little.
    topical: float = 0.17
    few_films: Positive = 4.0


@dataclass(frozen=True)
class ToneSettings:
    weight: float = 0.15
    # The penalties of the two ridge regressions that estimate tone: on a film's terms, and on its place in the space.
    term_penalty: Positive = 4.0
    place_penalty: Positive = 2.0
    # A place in the space is enough for an estimate once this many films of the catalogue have marks.
    fewest_marked: int = 100
    # A scale counts half where the seeds' variance on it is this.
    tolerance: Positive = 0.5
    # What a film gains by having the tone that a mood asks for. One that is a step short of it gains nothing.
    mood: float = 8.0
    # A mood asks for this many marks beyond the seeds or, without seeds, beyond the middle of the scale.
    step: Positive = 2.0
    # It asks for nothing nearer than this to the end of a scale, which estimates seldom reach.
    margin: float = 0.3
    # A film that is not alike at all gains this share, and one gains in full from this cosine on.
    unlike: float = 0.2
    alike: Positive = 0.45
    # A film that has not moved loses this share of a mood's worth, times its cosine. Otherwise the seeds' sequels and
    # linked films, which lead by far, would stay on top whatever was asked.
    unmoved: float = 1.0
    # A reason says "lighter" from this many marks on, and "light" from this many below the middle.
    difference_to_tell: float = 0.5
    end_to_tell: float = 0.8


@dataclass(frozen=True)
class ReaderSettings:
    weight: float = 0.6
    block: float = 1.5
    # Added to every count of grades that is divided by.
    shrinkage: Positive = 5.0
    # A history is written as a sum of at most this many people's, by ridge regression with this penalty.
    neighbours: int = 400
    penalty: float = 150.0
    # Somebody who shares this much of their likes with the history, both ways, is the asker, and tells nothing new.
    same_person: float = 0.9
    # What people with the same likes went on to like says little for one film and much for fifty. The part grows to
    # `gain` times its size, and is halfway there at `long` likes.
    gain: float = 45.0
    long: float = 11.0
    # It grows only as far as other people's likes explain the history: in full from this share on.
    explained: Positive = 0.35
    # The best prediction is scaled to 1, unless it is fainter than this.
    faint: float = 0.03
    # A reason counts people from this many on, and only if they are this many times what chance would give.
    fewest_to_tell: int = 3
    lift_to_tell: float = 2.0
    # The share of members' grades that each build draws at random: see `similarity.space.shared_grades`.
    member_sample: Share = 0.7


@dataclass(frozen=True)
class FameSettings:
    weight: float = 4.3
    # A film's attention is a weighted mean of its grades, votes and links, each against what is usual.
    grades: float = 0.65
    votes: float = 0.35
    links: float = 0.05
    # "Usual" lies this far from the catalogue's mean towards that of the film's own years, which reach this far.
    own_years: Share = 0.9
    years: Positive = 2.0
    # This many average films are added to every year, for the sake of the thin ones.
    year_prior: float = 50.0
    # Fame is one half at this much attention, and then flattens: a known film gains much on an unheard-of one, and a
    # blockbuster next to nothing on a known one.
    half: Positive = 1.1
    # Links alone are a poor measure. Attention that rests on nothing else counts this much.
    links_alone: Positive = 0.2
    # A film without votes or grades has the attention that goes with its mark of renown: this much for the middle
    # mark, and this many times more for each mark above.
    middle_renown: float = 1.5
    renown_growth: float = 2.7
    # Fame counts this much for a film that is not alike at all, and in full from this cosine on. So it breaks ties
    # among alike films, and does not lift an unlike one.
    unlike: float = 0.65
    alike: Positive = 0.6
    # Fame counts less for somebody whose own films are little known: by this much where they are unheard of.
    obscure_seeds: float = 0.6
    # What a film loses for being more prominent than the person's own films are.
    appetite: float = 0.3
    # Prominence is the share of films that are less known, to this power: 0.6 for the top 4%, and 0.07 for the top 20%.
    prominence_power: float = 12.0
    # What the most prominent film loses while the slider stands at 0.
    obscure: float = 9.0
    # A long history shows its appetite more surely, and other people's likes pull it harder towards famous films. So
    # both of those losses grow with it, by up to this many times their size.
    long_history: float = 3.0


@dataclass(frozen=True)
class QualitySettings:
    weight: float = 0.5
    # This many average votes are added to each film's, and a rating without a count is taken to rest on that many.
    prior_votes: float = 30.0
    uncounted_votes: float = 100.0
    # Points above the catalogue's mean count only up to here, or the canon would lead every list.
    ceiling: float = 1.2
    # A film without a rating is judged by its grades: likes less dislikes, per grade, are worth this many points.
    points_per_like: float = 2.5
    prior_grades: Positive = 6.0


@dataclass(frozen=True)
class QuerySettings:
    # 10 on a slider is this many times 5.
    slider_range: float = 30.0
    # The dislikes together, against the likes together.
    dislike: float = 0.4
    # A film that is liked for a reason counts this much in the signals that the reason names, and in the others.
    named_aspect: Positive = 12.0
    other_aspects: Positive = 0.5
    # A kind of film is taken as avoided when a history has far fewer of it than chance would give. This many films are
    # added to both counts, so that a short history proves nothing.
    habit_prior: Positive = 3.0
    # Nothing is avoided of which the history has at least one in this many of what chance would give.
    habit_tolerance: float = 10.0
    # Habits count half at this many likes, and next to nothing for a handful.
    habit_length: float = 15.0
    # In company, this much of a score is that of whoever likes the film least.
    least_happy: Share = 0.8
    # In company, other people's likes count this much. They would otherwise make every compromise a blockbuster.
    others_in_company: float = 0.1
    # What fame and ratings count in company, where likeness to everybody is scarce and would be outweighed.
    priors_in_company: float = 0.6


@dataclass(frozen=True)
class OrderSettings:
    # Each screen of the first page holds at most this many films of one director or series.
    page: int = 24
    screen: int = 12
    most_on_a_screen: int = 3
    # How far down the list a crowded page may look for other films.
    window: int = 96
    # Likes are split into at most this many tastes, by clustering at most this many of them.
    most_tastes: int = 6
    clustered: int = 200
    # On the first page, each taste gets at least this much of the share that it has of the likes.
    fair_share: float = 0.6
    # Films for one taste are sought among this many nearest to it, and their cosine with it adds this much.
    taste_pool: int = 100
    taste_pull: float = 8.0
    # A film says that it stands in for a later part if it scores under this share of that part's score.
    stand_in: float = 0.7


@dataclass(frozen=True)
class ShortlistSettings:
    """How a large catalogue's candidates are found. benchmarks/shortlist.py measures what that loses and saves."""

    # A catalogue with fewer thousands of films than this gets no index, and all its films are scored.
    from_thousands: float = 25.0
    # One shortlist serves this many results. The next serves `deeper` times as many, and is longer by `growth` times
    # its length.
    results: int = 48
    deeper: int = 5
    growth: int = 2
    # So many films near the seeds get a rough score, with this many from each signal that has leads.
    nearest: int = 2000
    leads: int = 400
    # For a steered list or a company, so many films with the best first impression replace the near ones.
    by_first_impression: int = 800
    # So many more are taken near each of a person's separate tastes.
    nearest_to_taste: int = 900
    # So many of those are scored in full.
    finalists: int = 200
    # Those numbers grow this many times in company, beside wishes, and where a signal counts less than usual.
    widened: int = 4
    # For a long history the search reaches up to this many times as far, and is halfway there at `long` likes.
    long_history: int = 15
    long: Positive = 36.0
    # In choosing where to look, a film's fame counts this much beside its cosine with the seeds.
    fame: float = 0.3
    # If filters and shelves allow no more films than this, all of those are scored in full.
    narrow: int = 3000
    # Means are taken from a sample of this many films. Wishes need a spread too, and a company one for each person,
    # whose ratio must be right to about 1%.
    sample: int = 192
    sample_for_wishes: int = 800
    sample_for_company: int = 4000
    # The most similar people are sought among this many times the root of the number of seeds, up to `long_history`
    # times as many. The films of the best this many are leads.
    people: int = 1400
    similar_people: int = 120
    # The most entries that are read for one step along the links, and, in thousands, for the leads from keywords, for
    # those from the words of plots, and for finding the readers who are nearest to a history.
    links_read: int = 3000
    keywords_read_thousands: float = 15.0
    words_read_thousands: float = 100.0
    grades_read_thousands: float = 1000.0
    # Where that limit leaves some liked films unread, this many readers' whole histories are compared.
    readers: int = 4000

    def length_at(self, level: int) -> int:
        """How many times as long as the first a later shortlist is."""
        return (1 + self.growth) ** level

    def is_for(self, films: int) -> bool:
        return films >= 1000 * self.from_thousands


@dataclass(frozen=True)
class AngleSettings:
    rows: int = 6
    rows_from_one_signal: int = 2
    longest_row: int = 6
    shortest_row: int = 3
    # How many times more a row counts its signal's part: if it is confined to some films, and if it is not.
    emphasis: float = 3.0
    sole_emphasis: float = 15.0
    # What a second row from one signal is worth.
    repeat: float = 0.8
    candidates: int = 60
    # From this many likes on, the first rows are the person's separate tastes.
    likes_for_tastes: int = 20
    taste_rows: int = 4


@dataclass(frozen=True)
class ModelSettings:
    joint: JointSettings = field(default_factory=JointSettings)
    links: LinkSettings = field(default_factory=LinkSettings)
    director: PeopleSettings = field(default_factory=lambda: PeopleSettings(weight=1.0))
    # A cast says less than a director, and less still further down the bill.
    actors: PeopleSettings = field(
        default_factory=lambda: PeopleSettings(weight=0.7, block=0.5, billing=0.5, similar=0.5)
    )
    genre: GenreSettings = field(default_factory=GenreSettings)
    date: DateSettings = field(default_factory=DateSettings)
    plot: PlotSettings = field(default_factory=PlotSettings)
    themes: ThemeSettings = field(default_factory=ThemeSettings)
    tone: ToneSettings = field(default_factory=ToneSettings)
    readers: ReaderSettings = field(default_factory=ReaderSettings)
    fame: FameSettings = field(default_factory=FameSettings)
    quality: QualitySettings = field(default_factory=QualitySettings)
    query: QuerySettings = field(default_factory=QuerySettings)
    wishes: WishSettings = field(default_factory=WishSettings)
    order: OrderSettings = field(default_factory=OrderSettings)
    shortlist: ShortlistSettings = field(default_factory=ShortlistSettings)
    angles: AngleSettings = field(default_factory=AngleSettings)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read changes to the defaults, as in "links.steps=3, fame.weight=1.5". Raises `ValueError`."""
        changes = {}
        for item in text.replace(",", " ").split():
            name, _, value = item.partition("=")
            try:
                changes[name] = float(value)
            except ValueError:
                raise ValueError(f'"{item}" is not NAME=NUMBER, as in links.steps=3.') from None
        return cls().changed(changes)

    def values(self) -> dict[str, float]:
        """Every constant, by a name such as "links.steps"."""
        return {f"{section}.{name}": value for section, own in asdict(self).items() for name, value in own.items()}

    def changes(self) -> str:
        """What differs from the defaults, in the form that `parse` reads."""
        defaults = ModelSettings().values()
        return ", ".join(f"{name}={value}" for name, value in self.values().items() if value != defaults[name])

    def changed(self, changes: Mapping[str, float]) -> Self:
        """A copy with other values for these names. Raises `ValueError`."""
        defaults, settings = ModelSettings().values(), self
        for name, value in changes.items():
            if name not in defaults:
                raise ValueError(f'The model has no constant called "{name}".')
            section, _, constant = name.partition(".")
            own = getattr(settings, section)
            allowed = checked(name, type(own).__annotations__[constant], value)
            settings = replace(settings, **{section: replace(own, **{constant: allowed})})
        return settings
