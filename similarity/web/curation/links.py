"""Editing one link. A form carries the version that its editor saw."""

from typing import Any

from django.contrib.admin.models import ADDITION, LogEntry
from django.db import transaction

from recex.catalog.editing import log_links
from recex.catalog.models import Film, Link, LinkEdit
from recex.catalog.revisions import exclude_other_writers
from recex.catalog.text import tidy
from similarity.web.curation.models import RemovedLink

GONE = "That film has been deleted or merged since this page was loaded."


class Refused(Exception):
    """The message is for the editor."""


def version(link: Link | None, last_edit: LinkEdit | None) -> str:
    return f"{link.pk}:{link.kind}:{link.weight}:{last_edit.pk if last_edit else 0}" if link else ""


@transaction.atomic
def set_link(editor: Any, source: Film, target_id: int, kind: str, seen: str | None, reason: str | None = None) -> None:
    """Add or retype a link or, with no kind, remove it. With no version `seen`, whatever is there gives way.

    Asking for what already holds changes nothing, so a link keeps its weight and a second click does no harm.
    With no `reason`, the link keeps the one that it has.
    """
    target = locked_target(source, target_id)
    pair = {"source": source, "target": target}
    link, edits = Link.objects.filter(**pair).first(), LinkEdit.objects.filter(**pair)
    old_kind, old_reason = (link.kind, link.reason) if link else ("", "")
    reason = tidy(reason) if kind and reason is not None else old_reason
    if (kind, reason) == (old_kind, old_reason):
        if link and link.starter:
            # The editor vouches for the starter's link, which now outlives the starter.
            Link.objects.filter(pk=link.pk).update(starter=False)
            log_links(editor, [(source.pk, target.pk, kind)])
        return
    if seen not in (None, version(link, edits.last())):
        raise Refused(f"The link to {target} has changed since this page was loaded. It is shown here as it is now.")
    log_links(editor, [(source.pk, target.pk, kind)])
    if kind:
        # An old weight would go on overriding the new kind.
        weight = link.weight if link and kind == old_kind else None
        values = {"kind": kind, "weight": weight, "reason": reason, "starter": False}
        Link.objects.update_or_create(source=source, target=target, defaults=values)
    elif link:
        RemovedLink.objects.create(removal=edits.latest("pk"), link_key=link.pk, **values_of(link))
        link.delete()


@transaction.atomic
def restore_link(editor: Any, source: Film, target_id: int) -> None:
    """Undo the latest removal of a link, so that imports treat the link as they did before."""
    target = locked_target(source, target_id)
    pair = {"source": source, "target": target}
    if Link.objects.filter(**pair).exists():
        return
    removed = RemovedLink.objects.filter(removal=LinkEdit.objects.filter(**pair).last()).first()
    if removed is None:
        raise Refused(f"There is no removed link to {target} to bring back.")
    link = put_back(source, target, removed.link_key, values_of(removed))
    LogEntry.objects.log_actions(editor.pk, [link], ADDITION, "Undid its removal.")
    removed.removal.delete()


def values_of(link: Link | RemovedLink) -> dict[str, Any]:
    return {"kind": link.kind, "weight": link.weight, "reason": link.reason, "starter": link.starter}


def put_back(source: Film, target: Film, key: int, values: dict[str, Any]) -> Link:
    """Make a link as it was. It gets its primary key back, by which the journal of an import knows it."""
    Link.objects.filter(source=source, target=target).delete()
    free_key = None if Link.objects.filter(pk=key).exists() else key
    return Link.objects.create(pk=free_key, source=source, target=target, **values)


def locked_target(source: Film, target_id: int) -> Film:
    """The film to link to. Until the transaction ends, nobody else can change the catalogue."""
    exclude_other_writers()
    target = Film.objects.filter(pk=target_id).first()
    if target is None or not Film.objects.filter(pk=source.pk).exists():
        raise Refused(GONE)
    if target == source:
        raise Refused("A film cannot link to itself.")
    return target
