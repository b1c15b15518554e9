"""What this app registers once Django has loaded."""

from profiles import guest_lists
from profiles.merging import combine_grades, combine_saved_films
from profiles.models import ProfileGrade, SavedFilm
from profiles.portability import dump_profiles, load_profiles
from profiles.queries import seen_films
from profiles.views import film_buttons, packs
from recex.accounts.portability import Section, sections
from recex.extensions import explore_addresses, film_panels, home_panels, seen_film_sources, sign_up_steps
from similarity.web.curation.merging import combiners

combiners[ProfileGrade] = combine_grades
combiners[SavedFilm] = combine_saved_films
sections["profiles"] = Section(dump_profiles, load_profiles)
explore_addresses.append(film_buttons.explore_address)
film_panels.insert(0, film_buttons.panel)
film_panels.insert(0, guest_lists.film_panel)
home_panels.append(packs.panel)
seen_film_sources.append(seen_films)
sign_up_steps.append(guest_lists.keep_for_new_member)
