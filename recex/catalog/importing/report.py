"""What an import did, or would do."""

from dataclasses import dataclass, field
from typing import Any, get_args

from recex.catalog.formats.records import Place, Problem, Subject

OUTCOMES = ("added", "updated", "unchanged", "rejected")


@dataclass
class Report:
    counts: dict[str, dict[str, int]] = field(
        default_factory=lambda: {subject: dict.fromkeys(OUTCOMES, 0) for subject in get_args(Subject)}
    )
    problems: list[Problem] = field(default_factory=list)

    def count(self, subject: Subject, outcome: str) -> None:
        self.counts[subject][outcome] += 1

    def note(self, problem: Problem) -> None:
        self.problems.append(problem)
        if problem.rejected:
            self.count(problem.rejected, "rejected")

    def reject(self, subject: Subject, place: Place, message: str) -> None:
        self.note(Problem(place, message, subject))

    def total(self, outcome: str) -> int:
        return sum(counts[outcome] for counts in self.counts.values())

    @property
    def accepted(self) -> int:
        return self.total("added") + self.total("updated") + self.total("unchanged")

    def as_json(self) -> dict[str, Any]:
        problems = sorted(self.problems, key=lambda problem: problem.place)
        return {**self.counts, "problems": [{**item.place._asdict(), "message": item.message} for item in problems]}
