"""One thing that `doctor` found."""

from dataclasses import dataclass
from enum import StrEnum


class Severity(StrEnum):
    OK = "OK"
    NOTE = "Note"  # it works, but could be better
    PROBLEM = "Problem"


@dataclass(frozen=True)
class Finding:
    subject: str
    severity: Severity
    detail: str
    fix: str = ""

    def __str__(self) -> str:
        return f"{self.subject}: {self.severity}. {self.detail}" + (
            self.fix and f" Fix: {self.fix}"
        )
