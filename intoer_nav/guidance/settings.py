"""What the wearer can adjust, and reading it from a YAML file."""

from difflib import get_close_matches
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from intoer_nav.errors import UserError
from intoer_nav.guidance.catalogue import languages
from intoer_nav.typed.yaml_file import read_yaml
from intoer_nav.vision.geometry import Geometry


class Verbosity(StrEnum):
    BRIEF = "brief"  # no notes, and advance notice only of turns and hazards
    NORMAL = "normal"
    DETAILED = "detailed"  # adds reassurance


class Units(StrEnum):
    METRES = "metres"
    FEET = "feet"


class Directions(StrEnum):
    SIDES = "sides"
    CLOCK = "clock"


class LaneWarnings(StrEnum):
    OFF = "off"
    DEFAULT = "default"  # what a cane misses: things overhead, and steps down
    EVERYTHING = "everything"  # obstacles and steps up too


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    language: str = "en"
    speech_rate_wpm: int = Field(default=180, ge=80, le=450)
    volume_percent: int = Field(default=80, ge=5, le=100)
    verbosity: Verbosity = Verbosity.NORMAL
    units: Units = Units.METRES
    directions: Directions = Directions.SIDES
    steering: bool = False
    lane: LaneWarnings = LaneWarnings.DEFAULT
    geometry: Geometry = Geometry.FUNDAMENTAL

    @field_validator(
        "language", "verbosity", "units", "directions", "lane", "geometry", mode="before"
    )
    @classmethod
    def _in_any_spelling(cls, word: object) -> object:
        if not isinstance(word, str):
            return word
        return word.strip().lower().replace("meters", "metres")

    @field_validator("language")
    @classmethod
    def _has_catalogue(cls, language: str) -> str:
        if language not in languages():
            raise ValueError(f"it should be one of {', '.join(languages())}")
        return language


AnySettings = TypeVar("AnySettings", bound=Settings)


def load_settings(path: Path | None, model: type[AnySettings]) -> AnySettings:
    """The defaults of `model`, changed by the file where there is one."""
    typed = (read_yaml(path) if path else None) or {}
    if not isinstance(typed, dict):
        raise UserError(f"{path} should hold one setting a line, such as 'units: feet'.")
    try:
        return model.model_validate(typed)
    except ValidationError as error:
        problems = " ".join(_explained(problem, model) for problem in error.errors()[:3])
        raise UserError(f"{path}: {problems}") from error


def _explained(problem: Any, model: type[Settings]) -> str:
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        known = list(model.model_fields)
        near = get_close_matches(key.lower(), known, 1) or [k for k in known if key.lower() in k]
        return f"{key!r} is not a setting." + (f" Did you mean {near[0]!r}?" if near else "")
    if problem["input"] is None:
        return f"{key} has no value."
    reason = problem["msg"].removeprefix("Value error, ").replace("Input", "it", 1)
    return f"{key} is {problem['input']!r:.60}, but {reason}."
