"""The option that chooses the published method, which the wearer's commands do not have."""

from typing import Annotated

from typer import Option

from intoer_nav.papers.preset import Preset

PresetOption = Annotated[
    Preset | None,
    Option("--preset", help="The published frame-by-frame method. Needs --models."),
]
