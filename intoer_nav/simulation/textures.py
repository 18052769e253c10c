"""Seeded pictures of house fronts, paving and clothes."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

PX_PER_M = 80
WORDS = ("CAFE", "BOOKS", "POST", "BAKERY", "EXIT", "HALL", "CLINIC", "MARKET", "OPEN", "STUDIO")
GRAIN_SIDE_PX = 1024


def blank(size_m: tuple[float, float]) -> np.ndarray:
    return _canvas(size_m, (168, 172, 175))


def house_front(size_m: tuple[float, float], rng: Generator, sign_rng: Generator) -> np.ndarray:
    """Look-alike worlds share `rng`, and differ only in the signs that `sign_rng` writes."""
    image = _canvas(size_m, _colour(rng, 110, 210, 10))
    if rng.random() < 0.6:
        _lay_blocks(image, rng, rng.uniform(0.3, 0.9), rng.uniform(0.15, 0.4))
    left_m = rng.uniform(0.1, 0.5)
    while (width_m := rng.uniform(0.7, 1.3)) < size_m[0] - left_m:
        draw = (_door, _window, _poster, _shrub)[rng.integers(4)]
        draw(image, rng, left_m, width_m)
        if rng.random() < 0.6:
            _sign(image, sign_rng, left_m, width_m, rng.uniform(2.15, 2.8))
        left_m += width_m + rng.uniform(0.1, 0.6)
    _scatter(image, rng, 4 * size_m[0] * size_m[1], 0.06)
    return _weathered(image, rng)


def paving(size_m: tuple[float, float], rng: Generator) -> np.ndarray:
    image = _canvas(size_m, _colour(rng, 95, 160, 4))
    if rng.random() < 0.7:
        _lay_blocks(image, rng, rng.uniform(0.4, 1.0), rng.uniform(0.35, 0.8))
    height, width = image.shape[:2]
    for _ in range(3):
        crack = rng.uniform(0, (width, height)) + rng.normal(0, 12, (8, 2)).cumsum(axis=0)
        cv2.polylines(image, [crack.astype(np.int32)], False, (60, 60, 60), 1, cv2.LINE_AA)
    _scatter(image, rng, 7 * size_m[0] * size_m[1], 0.08)
    return _weathered(image, rng)


def cloth(size_m: tuple[float, float], rng: Generator) -> np.ndarray:
    image = _canvas(size_m, _colour(rng, 30, 170, 40))
    _scatter(image, rng, 40 * size_m[0] * size_m[1], 0.07)
    return _weathered(image, rng)


def _canvas(size_m: tuple[float, float], colour: tuple[int, ...]) -> np.ndarray:
    size = [max(2, round(side * PX_PER_M)) for side in size_m]
    return cv2.resize(np.array([[colour]], np.uint8), size, interpolation=cv2.INTER_NEAREST)


def _colour(rng: Generator, low: float = 20, high: float = 235, tint: float = 22) -> tuple:
    return tuple(
        (rng.uniform(low, high) + rng.normal(0, tint, 3)).clip(0, 255).astype(int).tolist()
    )


def _box(
    image: np.ndarray, left_m: float, width_m: float, low_m: float, top_m: float
) -> np.ndarray:
    """The part of a wall between two heights above its foot."""
    top, low = (max(0, len(image) - round(m * PX_PER_M)) for m in (top_m, low_m))
    return image[top:low, round(left_m * PX_PER_M) : round((left_m + width_m) * PX_PER_M)]


def _fill(part: np.ndarray, colour: tuple, frame: tuple) -> None:
    corner = (part.shape[1] - 1, len(part) - 1)
    cv2.rectangle(part, (0, 0), corner, colour, cv2.FILLED)
    cv2.rectangle(part, (0, 0), corner, frame, 5)


def _lay_blocks(image: np.ndarray, rng: Generator, width_m: float, height_m: float) -> None:
    base, step = image[0, 0].astype(float), round(height_m * PX_PER_M)
    joint = (base * 0.72).tolist()
    for top in range(0, len(image), step):
        count = round(2 * image.shape[1] / (width_m * PX_PER_M)) + 2
        edges = (rng.uniform(0.6, 1.4, count).cumsum() - 1.4) * width_m * PX_PER_M
        colours = (base * rng.uniform(0.84, 1.14, (count, 1))).tolist()
        for left, colour in zip(edges[edges < image.shape[1]].astype(int).tolist(), colours):
            cv2.rectangle(image, (left, top), (image.shape[1], top + step), colour, cv2.FILLED)
            cv2.line(image, (left, top), (left, top + step), joint)
        cv2.line(image, (0, top), (image.shape[1], top), joint)


def _panes(part: np.ndarray, rng: Generator, margin: int, frame: tuple) -> None:
    for row in np.array_split(part, rng.integers(1, 4)):
        for pane in np.array_split(row, rng.integers(1, 3), axis=1):
            _fill(pane[margin : len(pane) - margin, margin:-margin], _colour(rng, 30, 150), frame)


def _door(image: np.ndarray, rng: Generator, left_m: float, width_m: float) -> None:
    door = _box(image, left_m, width_m, 0, 2.05)
    _fill(door, _colour(rng, 40, 160, 45), _colour(rng))
    _panes(door, rng, 8, _colour(rng))
    cv2.circle(door, (9, len(door) // 2), 3, (200, 220, 230), cv2.FILLED, cv2.LINE_AA)


def _window(image: np.ndarray, rng: Generator, left_m: float, width_m: float) -> None:
    window = _box(image, left_m, width_m, rng.uniform(0.5, 1.1), rng.uniform(1.7, 2.1))
    _panes(window, rng, 1, _colour(rng, 190, 245))
    _scatter(window, rng, 6, 0.12)


def _poster(image: np.ndarray, rng: Generator, left_m: float, width_m: float) -> None:
    poster = _box(image, left_m, width_m, rng.uniform(0.3, 1.0), rng.uniform(1.5, 2.1))
    _fill(poster, _colour(rng, tint=50), _colour(rng))
    _scatter(poster, rng, 10, 0.35)
    _scatter(poster, rng, 16, 0.12)


def _shrub(image: np.ndarray, rng: Generator, left_m: float, width_m: float) -> None:
    top_m = rng.uniform(0.9, 1.9)
    centre = np.array([left_m + width_m / 2, len(image) / PX_PER_M - top_m / 2 - 0.2])
    spots = (centre + rng.normal(0, (width_m / 5, top_m / 5), (70, 2))) * PX_PER_M
    for spot, (radius, light) in zip(spots.astype(int).tolist(), rng.uniform(3, 9, (70, 2))):
        cv2.circle(image, spot, int(radius), (7 * light, 18 * light, 9 * light), cv2.FILLED)
    _fill(_box(image, left_m + 0.1, width_m - 0.2, 0, 0.35), _colour(rng), _colour(rng))


def _sign(image: np.ndarray, rng: Generator, left_m: float, width_m: float, low_m: float) -> None:
    sign = _box(image, left_m, width_m, low_m, low_m + 0.36)
    dark, light = _colour(rng, 10, 70, 40), _colour(rng, 200, 250)
    paper, ink = (dark, light) if rng.random() < 0.5 else (light, dark)
    _fill(sign, paper, ink)
    text = f"{rng.integers(1, 99)} {rng.choice(WORDS)}"
    cv2.putText(sign, text, (5, 21), cv2.FONT_HERSHEY_DUPLEX, 0.55, ink, 1, cv2.LINE_AA)


def _scatter(image: np.ndarray, rng: Generator, count: float, size_m: float) -> None:
    """Leaves, stains and shapes."""
    number = int(count)
    centres = rng.uniform(0, image.shape[1::-1], (number, 1, 2))
    radii = rng.uniform(0.3, 1, (number, 1, 1)) * size_m * PX_PER_M
    shapes = (centres + radii * rng.normal(0, 0.8, (number, 5, 2))).astype(np.int32)
    colours = rng.uniform(25, 215, (number, 1)) + rng.normal(0, 20, (number, 3))
    for shape, colour in zip(shapes, colours.tolist()):
        cv2.fillConvexPoly(image, cv2.convexHull(shape), colour)


def _weathered(image: np.ndarray, rng: Generator) -> np.ndarray:
    height, width = image.shape[:2]
    top, left = rng.integers(0, GRAIN_SIDE_PX - np.array([height, width]))
    grain = _grain()[top : top + height, left : left + width]
    return cv2.multiply(cv2.blur(image, (2, 2)), grain, scale=1 / 128)


@cache
def _grain() -> np.ndarray:
    """Noise at every scale, as in photographs; 128 leaves a pixel as it is."""
    rng, size = np.random.default_rng(0), (GRAIN_SIDE_PX, GRAIN_SIDE_PX)
    octaves = (rng.standard_normal((side, side), np.float32) for side in (16, 40, 90, 200, 450))
    total = sum(cv2.resize(octave, size, interpolation=cv2.INTER_CUBIC) for octave in octaves)
    return cv2.cvtColor(cv2.convertScaleAbs(total, alpha=5.5, beta=128), cv2.COLOR_GRAY2BGR)
