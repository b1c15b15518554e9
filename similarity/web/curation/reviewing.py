"""The review queue: which film is next, an editor's answers to its suggestions, and undoing them."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, F, Func, OuterRef, QuerySet, Subquery

from recex.catalog.models import Film, Link, LinkEdit
from recex.catalog.revisions import exclude_other_writers
from recex.catalog.shelves.choices import ShelfChoice
from similarity.web.curation.links import Refused, locked_target, put_back, set_link, values_of, version
from similarity.web.curation.models import Verdict


def next_film(shelves: ShelfChoice) -> Film | None:
    """The film with the fewest links, and of those the best known. A film comes again only when all have had a turn."""
    turns = Verdict.objects.filter(source=OuterRef("pk"), answer=Verdict.Answer.NEXT)
    links_out, links_in = (Link.objects.filter(**{end: OuterRef("pk")}) for end in ("source", "target"))
    best_known = ("-popularity", F("votes").desc(nulls_last=True), "pk")
    keys = Film.objects.filter(shelves.condition()).values_list("pk", flat=True)
    # A large catalogue nearly always has a film with no link and no turn, which is found without counting.
    key = keys.filter(~Exists(links_out), ~Exists(links_in), ~Exists(turns)).order_by(*best_known).first()
    if key is None:
        key = keys.order_by(_count(turns), _count(links_out) + _count(links_in), *best_known).first()
    return None if key is None else Film.objects.filter(pk=key).first()


def _count(rows: QuerySet) -> Subquery:
    return Subquery(rows.annotate(count=Func("pk", function="COUNT")).values("count"))


def films_reviewed_by(editor: Any) -> int:
    return Verdict.objects.filter(editor=editor, answer=Verdict.Answer.NEXT).values("source").distinct().count()


def last_verdict(editor: Any) -> Verdict | None:
    return Verdict.objects.filter(editor=editor).select_related("source", "target").order_by("pk").last()


@transaction.atomic
def answer(editor: Any, source: Film, target_id: int, given: str, seen: str, reason: str | None = None) -> None:
    """Link the films as close or creative, or record a no, which also removes a link. A repeat changes nothing."""
    target = locked_target(source, target_id)
    link_before, edit_before = _state(source, target)
    is_no = given == Verdict.Answer.NO
    set_link(editor, source, target_id, "" if is_no else given, seen, reason)
    link, edit = _state(source, target)
    is_first_no = is_no and not Verdict.objects.filter(source=source, target=target, answer=given).exists()
    if edit != edit_before or is_first_no:
        Verdict.objects.create(
            editor=editor,
            source=source,
            target=target,
            answer=given,
            edit=None if edit == edit_before else edit,
            link_before={"key": link_before.pk, "values": values_of(link_before)} if link_before else None,
            version_after=version(link, edit),
        )


def finish(editor: Any, film: Film) -> None:
    Verdict.objects.create(editor=editor, source=film, answer=Verdict.Answer.NEXT)


def undo(editor: Any, verdict_id: int) -> Verdict:
    """Take back the editor's last verdict, as if it had never been given.

    If its link has changed since, the link stays and the verdict is still dropped, so that earlier ones can be undone.
    """
    with transaction.atomic():
        exclude_other_writers()
        verdict = last_verdict(editor)
        if verdict is None or verdict.pk != verdict_id:
            raise Refused("That is no longer your last answer, so nothing was undone.")
        verdict.delete()
        if _restore_link(verdict):
            return verdict
    raise Refused(f"The link to {verdict.target} has changed since you answered, so it stays as it is.")


def _restore_link(verdict: Verdict) -> bool:
    """False if the link is no longer as the verdict left it."""
    if verdict.target is None or verdict.edit is None:
        return True
    link, edit = _state(verdict.source, verdict.target)
    if edit != verdict.edit or version(link, edit) != verdict.version_after or verdict.source == verdict.target:
        return False
    verdict.edit.delete()
    if verdict.link_before:
        put_back(verdict.source, verdict.target, verdict.link_before["key"], verdict.link_before["values"])
    elif link:
        link.delete()
    return True


def _state(source: Film, target: Film) -> tuple[Link | None, LinkEdit | None]:
    """The pair's link and its last edit."""
    pair = {"source": source, "target": target}
    return Link.objects.filter(**pair).first(), LinkEdit.objects.filter(**pair).last()
