"""A walk's announcements as one sound file."""

import math
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from intoer_nav.device.audio.server import PLACEHOLDER_SINK, SoundServer
from intoer_nav.guidance.announcement import Announcement
from intoer_nav.guidance.settings import Settings
from intoer_nav.network.atlas import Atlas
from intoer_nav.speech.rendering import Speech, recorded_names
from intoer_nav.speech.samples import RATE_HZ, seconds, silence, stream_wav

AT_THE_END_S = 0.25


def write_wav(
    path: Path,
    announcements: Sequence[Announcement],
    settings: Settings,
    atlas: Atlas | None = None,
    longest_gap_s: float = 600.0,
) -> None:
    """16-bit PCM, from 0 on the announcements' clock. Each one's start cuts off the one before."""
    files = atlas.files if atlas else {}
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
    announcements: Sequence[Announcement],
    settings: Settings,
    route_files: Mapping[str, Path],
    longest_gap_s: float,
) -> Iterator[np.ndarray]:
    speech, reached_s = Speech(settings), 0.0
    next_starts_s = [*(said.start_s for said in announcements[1:]), math.inf]
    for said, next_start_s in zip(announcements, next_starts_s):
        samples = speech.render(said.text, recorded_names(said.clips, route_files))
        samples = samples[: round(min(next_start_s - said.start_s, seconds(samples)) * RATE_HZ)]
        yield silence(min(max(said.start_s - reached_s, 0), longest_gap_s))
        yield samples * (settings.volume_percent / 100)
        reached_s = said.start_s + seconds(samples)
    yield silence(AT_THE_END_S)
