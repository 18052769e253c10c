"""A walk's announcements as one sound file."""

import subprocess
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path

import numpy as np

from intoer_nav.device.audio.server import PLACEHOLDER_SINK, SoundServer
from intoer_nav.guidance.announcement import Announcement
from intoer_nav.guidance.settings import Settings
from intoer_nav.network.atlas import Atlas
from intoer_nav.speech.rendering import Speech, recorded_names
from intoer_nav.speech.samples import seconds, silence, stream_wav

SHORTEST_GAP_S = 0.25


def write_wav(
    path: Path,
    announcements: Iterable[Announcement],
    settings: Settings,
    atlas: Atlas | None = None,
    longest_gap_s: float = 600.0,
) -> None:
    """16-bit PCM, each announcement at its time in the walk or as soon after as there is room."""
    files = {source.route.id: source.reader.path for source in atlas.sources} if atlas else {}
    with path.open("wb") as file:
        stream_wav(file, _parts(announcements, settings, files, longest_gap_s))


def play_wav(path: Path) -> bool:
    """Plays it through on the default output. False where there is no sound device."""
    try:
        with closing(SoundServer()) as server:
            if all(output.name == PLACEHOLDER_SINK for output in server.outputs()):
                return False
        subprocess.run(["paplay", path.resolve()], check=True, stderr=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError):
        return False
    return True


def _parts(
    announcements: Iterable[Announcement],
    settings: Settings,
    route_files: Mapping[str, Path],
    longest_gap_s: float,
) -> Iterator[np.ndarray]:
    speech, reached_s = Speech(settings), 0.0
    for announcement in announcements:
        samples = speech.render(announcement.text, recorded_names(announcement.clips, route_files))
        gap_s = max(announcement.time_s - reached_s, SHORTEST_GAP_S)
        yield silence(min(gap_s, longest_gap_s))
        yield samples * (settings.volume_percent / 100)
        reached_s += gap_s + seconds(samples)
    yield silence(SHORTEST_GAP_S)
