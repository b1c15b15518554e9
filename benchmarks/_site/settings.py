from recex.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks._site.urls"
