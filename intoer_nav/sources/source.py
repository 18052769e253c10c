"""What every source of frames has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Self

from intoer_nav.frame import Frame

STALLED_AFTER_S = 2.0  # a camera that sends nothing for this long has failed


class Source(ABC):
    """Iterate once. Frames are numbered from 0, and their times never go back."""

    description: str  # for people: the file, or the camera and its mode
    live: bool = False  # a camera, whose frames cannot be had again
    frame_count: int | None = None  # where known; a trimmed video may play fewer
    duration_s: float | None = None  # the time of the last of them

    @abstractmethod
    def __iter__(self) -> Iterator[Frame]:
        """Raises SourceError where the source as a whole fails."""

    def close(self) -> None:  # noqa: B027 - only some sources hold anything open
        pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
