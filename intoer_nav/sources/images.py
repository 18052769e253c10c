"""Decoding one image file, at no more cost than its use needs."""

import io
import warnings
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from intoer_nav.errors import UnreadableFrame

FORMATS = ("JPEG", "PNG", "BMP", "PPM", "TIFF", "WEBP")
SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".bmp", ".ppm", ".pgm", ".tif", ".tiff", ".webp")
MAX_PIXELS = 120_000_000
MAX_FILE_BYTES = 400_000_000
MIN_SIDE_PX = 16
ENOUGH_PIXELS = 300 * 300
WHITE_LEVELS = tuple(2**bits - 1 for bits in (8, 10, 12, 14, 16))
REDUCED_MODES = {
    8: cv2.IMREAD_REDUCED_COLOR_8,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    2: cv2.IMREAD_REDUCED_COLOR_2,
}

# Our own limit and messages stand in for the libraries'.
warnings.filterwarnings("ignore", module="PIL")
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


@dataclass(frozen=True)
class ImageFile:
    """A file whose header has been checked. Every fault is an UnreadableFrame."""

    path: Path
    data: bytes
    size: tuple[int, int]  # width and height as stored
    is_jpeg: bool

    @staticmethod
    def read(path: Path) -> "ImageFile":
        try:
            if not path.is_file():
                raise UnreadableFrame(f"{path} is missing.")
            if path.stat().st_size > MAX_FILE_BYTES:
                raise UnreadableFrame(f"{path} is over the limit of {MAX_FILE_BYTES // 10**6} MB.")
            data = path.read_bytes()
        except OSError as error:
            raise UnreadableFrame(f"{path} cannot be read: {error.strerror}.") from error
        try:
            header = Image.open(io.BytesIO(data), formats=FORMATS)
            if header.format == "PNG":
                header.verify()  # libpng would print its own complaint about a damaged file
        except Image.DecompressionBombError as error:
            raise UnreadableFrame(_too_large(path)) from error
        except (OSError, SyntaxError, ValueError, IndexError) as error:
            raise UnreadableFrame(_damaged(path)) from error
        if problem := size_problem(path, *header.size):
            raise UnreadableFrame(problem)
        return ImageFile(path, data, header.size, header.format in ("JPEG", "MPO"))

    def colour(self, enough_pixels: int | None) -> np.ndarray:
        """8-bit BGR, upright by its EXIF tag. A JPEG is reduced while `enough_pixels` remain."""
        if self.is_jpeg and enough_pixels:
            for factor, mode in REDUCED_MODES.items():
                if self.size[0] * self.size[1] >= enough_pixels * factor**2:
                    return self.decoded(mode)
        image = self.decoded(cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH)
        if image.dtype == np.uint8:
            return image
        if image.dtype != np.uint16:
            raise UnreadableFrame(f"{self.path} is neither an 8-bit nor a 16-bit picture.")
        # Cameras put 10 or 12 bits in a 16-bit file, which would be black if taken for 16.
        brightest = image.max()
        white = next((level for level in WHITE_LEVELS if brightest <= level), WHITE_LEVELS[-1])
        return cv2.convertScaleAbs(image, alpha=255 / white)

    def decoded(self, mode: int) -> np.ndarray:
        try:
            image = cv2.imdecode(np.frombuffer(self.data, np.uint8), mode)
        except cv2.error as error:
            raise UnreadableFrame(_damaged(self.path)) from error
        if image is None:
            raise UnreadableFrame(_damaged(self.path))
        return image


def size_problem(path: Path, width: int, height: int) -> str | None:
    if width * height > MAX_PIXELS:
        return _too_large(path)
    if min(width, height) < MIN_SIDE_PX:
        return f"{path} is only {width} by {height} pixels; the least is {MIN_SIDE_PX} a side."
    return None


def _too_large(path: Path) -> str:
    return f"{path} is over the limit of {MAX_PIXELS // 10**6} megapixels."


def _damaged(path: Path) -> str:
    return f"{path} is damaged or is not a picture."
