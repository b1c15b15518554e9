"""The constants by which a request's wishes are matched. They are the section `wishes` of `ModelSettings`."""

from dataclasses import dataclass

from similarity.engine.limits import Exponent, Positive, Share


@dataclass(frozen=True)
class WishSettings:
    """How a request's wishes are matched. benchmarks/requests.py chooses the weights of what is preferred."""

    # In a catalogue that has an index, words are matched against this many films that have them, and this many near
    # those and near the liked ones.
    scope: int = 2000
    # From so many thousand films on, that number grows with the root of theirs.
    scope_grows_from_thousands: Positive = 80.0
    # A film's match is the share of the words that it has, plus this many times its cosine with their meaning.
    meaning: float = 1.0
    # A word is plainest as a keyword. It counts this much within a longer keyword, and this much in the plot alone.
    within_keyword: float = 0.8
    in_plot: float = 0.6
    # A keyword may be a passing detail, so this share of it counts only if the plot has the word too.
    confirmation: float = 0.2
    # What a related keyword counts, such as "mafia" for "gangster".
    related: float = 0.7
    # What a telling word of two counts alone, such as "shark" for "shark attack".
    half_a_phrase: float = 0.45
    # What a word that is no keyword counts beside one that is.
    plain_word: float = 0.6
    # A word counts by its rarity, but only up to here, or one stray word would decide.
    most_rarity: float = 6.0
    # So many of the best matches stand for the words in the joint space, and fame raises their say by this much.
    feedback: int = 30
    feedback_fame: float = 0.5
    # A match counts up to this many times the mean of those. Among films that plainly fit, taste and fame decide.
    most_fit: float = 1.15
    # Where few films match, that mean is too low a standard, and this share of the best match takes its place.
    least_standard: float = 0.75
    # The logarithm of the odds that a film is about a wanted topic starts this far below 0. It rises by so much for
    # having the words, for having them as a label, for the cosine with their meaning, and for that with the best
    # matches. It falls if the starter describes the film without that label.
    odds_against: float = 5.8
    odds_by_words: float = 3.8
    odds_by_label: float = 2.5
    odds_by_meaning: float = 1.5
    odds_by_nearness: float = 7.0
    odds_without_label: float = 0.7
    # Plain words are seldom spelt as a plot spells them, so their meaning counts more than a keyword's.
    odds_by_meaning_of_words: float = 6.0
    # Films are ordered by the chance that it is their main topic, whose odds are this much lower.
    odds_of_main_topic: float = 3.0
    # A subject's first listed example counts 1. Each next one keeps this share of the lead over what the last counts.
    later_example: Share = 0.93
    last_example: Share = 0.45
    # The logarithm of what an example counts rises this steeply with its cosine with the very words that were used.
    meaning_among_examples: float = 1.2
    # An example counts this share if neither its keywords, its plot nor its labels have those words.
    unconfirmed_example: Share = 0.5
    # A topic's matches are measured against its best, or against this if that is less.
    least_best_match: Share = 0.2
    # A film that is not listed counts at most this much, and an example of only a broader subject this much.
    unlisted: Share = 0.35
    broader_example: Share = 0.1
    # Each of a film's labels counts this share of the one before it, and a label for a related keyword this much.
    later_label: float = 0.88
    related_label: float = 0.3
    # A word that is no label borrows that of its subject, as "motherhood" does "parenthood". That counts this much.
    borrowed_label: Share = 0.55
    # A label that only contains the word, as "cold war" does "war", counts this much.
    within_label: Share = 0.7
    # Two labels count this much for the phrase that they make, such as "undercover" and "police".
    two_labels: Share = 0.8
    # So much of a label's worth depends on the catalogue's keywords or plot having the word too.
    label_confirmation: Share = 0.6
    # The odds of a film that has none of a keyword's words fall by this much.
    odds_without_words: float = 0.7
    # Those of any film rise by this much for a plot that is nearer in meaning than is usual with those words.
    odds_by_plainer_meaning: float = 4.0
    # In choosing those best matches, having the words counts this much beside the cosine with their meaning.
    words_among_best: float = 0.35
    # Their say rises with this power of their match, so that a few true matches outweigh many near ones.
    say_of_best: Exponent = 3.0
    # A rare word seems to tell little, for want of examples. So without a keyword, words have at least this say.
    least_say: Share = 0.5
    # A film that seems to lack one of several topics fits fully if it matches this well beside the best that has all.
    nearly_the_best: Share = 0.1
    # With no liked film, what is preferred counts as one more topic, with this much say.
    preferred_topic: Share = 0.5
    # A film fits fully if its chance of each topic is this share of the best film's.
    least_chance: float = 0.2
    least_chance_without_words: float = 0.45
    # A word must be had only if it tells this much.
    telling_word: float = 0.8
    # Less will do if nothing else is asked for.
    telling_word_alone: float = 0.3
    # A film loses this much for each kind of thing that it lacks, which puts it after those that fit fully.
    fitting_in_part: float = 20.0
    # The weights of the match, and of the cosine with the best matches, for what is wanted and what is preferred.
    wanted_words: float = 8.0
    wanted_nearness: float = 3.0
    preferred_words: float = 2.0
    preferred_nearness: float = 2.0
    avoided_words: float = 4.0
    # Beside up to so many liked films, a match of this share of the best is enough, and likeness decides the rest.
    few_likes: int = 5
    enough_beside_likes: Share = 0.7
    # For "the same themes": the weights of having all of a liked film's labels, and of a link to it in the starter.
    shared_labels: float = 8.0
    starter_link: float = 3.0
    # That of being in all the lists of examples that a liked film is in.
    shared_examples: float = 8.0
    # What the films that are two such links away share.
    second_link: float = 3.0
    # Where those themes are wanted, having all the labels that recur among the liked films adds this much.
    recurring_labels: float = 12.0
    # Words lift poor films as readily as good ones. So beside words, each point of rating counts this much more. That
    # alone would bring the best-known films back, so they lose this much.
    rating_beside_words: float = 3.5
    prominence_beside_words: float = 1.0
    # The weights of a genre, country, language, person or range. A preferred genre is mild only beside liked films.
    wanted_name: float = 4.5
    wanted_genre: float = 5.5
    wanted_country: float = 7.0
    preferred_genre: float = 1.5
    preferred_name: float = 4.0
    avoided_name: float = 6.0
    # An avoided series goes to the very end of a list.
    avoided_series: float = 100.0
    # This share of a genre's or a country's weight is for being typical of it.
    typical: float = 0.85
    # This share of what fame and ratings add depends on being typical of the wanted genres.
    typical_priors: Share = 0.4
    # A film is fully typical of a genre from this cosine with it on, so that it need not be nothing else.
    typical_genre: float = 0.6
    # A film is only this typical of a genre that the starter does not give it.
    denied_name: float = 0.3
    # The starter names the main one first. A genre counts this share of the one before it, and a later country this.
    later_genre: Share = 0.85
    later_country: Share = 0.5
    # How typical a film in the commonest language is of a country that mostly speaks another.
    second_language: Share = 0.4
    # Beside a topic, a film loses this much for each mark by which its tone is not this far beyond the middle.
    against_mood: float = 4.0
    clear_mood: float = 1.0
    # A film whose darkness and demand average more than this suits a child only if it was made for children.
    most_for_children: float = 2.55
    # One that was made for them gains this much.
    for_children: float = 3.0
    # With no liked film, one of fewer minutes than this loses so much.
    shortest_feature: int = 65
    not_a_feature: float = 4.0
    # With the fame slider this low, the starter's least known films gain so much, and its best known lose it.
    little_known: float = 2.0
    hidden_gem: float = 5.0
    # A film that is less typical than this of a wanted genre fits only in part.
    least_typical: float = 0.2
    # What a person's films count outside their usual role.
    other_role: float = 0.5
    # What an actor's part counts in a film whose leads the starter names without them.
    supporting_part: Share = 0.5
    # A language is a country's own if this share of the films that it made alone are in it.
    native_language: float = 0.1
    # A film whose language is unknown fits fully if its countries give it this chance of being in a wanted one.
    least_chance_of_language: Share = 0.5
    # With no liked film to go by, fame and ratings count this many times more.
    priors_alone: float = 2.5
    # Fame is judged within a film's own years, which alone would fill such a list with early classics. So the most
    # prominent films gain this much, unless less famous ones are asked for.
    prominence_alone: float = 1.5
    # A long history's scores spread widely. Beside something wanted, they are scaled to at most this deviation.
    taste_spread: float = 0.8
    # When a request on a profile names films, this many of its likes join them, with this share of the weight.
    profile_likes: int = 8
    profile_share: float = 0.3
