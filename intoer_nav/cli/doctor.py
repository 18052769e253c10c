"""`intoer-nav doctor`."""

import typer

from intoer_nav.cli.navigate import (
    ConfigOption,
    OutputOption,
    RoutesOption,
    SomeMapsOption,
    settings_from,
)
from intoer_nav.cli.options import ModelsOption
from intoer_nav.cli.terminal import show


def doctor(
    maps: SomeMapsOption = None,
    config: ConfigOption = None,
    routes: RoutesOption = None,
    output: OutputOption = None,
    models: ModelsOption = None,
) -> None:
    """Check the camera, sound, buttons, models and routes.

    Each problem comes with a way to fix it.
    """
    from intoer_nav.device.checks import examine
    from intoer_nav.device.findings import Severity
    from intoer_nav.device.worker.feed import LiveCamera

    settings, problems = settings_from(config, routes=routes, output=output), 0
    for finding in examine(settings, LiveCamera(settings.camera), maps or (), models):
        show(str(finding))
        problems += finding.severity is Severity.PROBLEM
    show(f"Problems found: {problems}.")
    raise typer.Exit(min(problems, 1))
