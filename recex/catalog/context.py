from collections.abc import Callable

from django.http import HttpRequest

from recex.catalog.models import Link


def starter_notice(request: HttpRequest) -> dict[str, Callable[[], bool]]:
    """Lets a page say that links are model-labelled. It costs a query only where a template asks."""
    return {"has_starter_links": Link.objects.filter(starter=True).exists}
