"""Keyframe pictures and depth, which cannot be recomputed, as a route file keeps them."""

import io
from dataclasses import astuple

import cv2
import numpy as np
from PIL import Image

from intoer_nav.frame import Intrinsics, View
from intoer_nav.routes.store.database import explained
from intoer_nav.routes.store.reader import RouteReader, finite
from intoer_nav.routes.store.writer import RouteWriter
from intoer_nav.vision.picture import resized

IMAGE_LONG_SIDE_PX = 640
DEPTH_LONG_SIDE_PX = 160
JPEG_QUALITY = 75
MAX_STORED_SIDE_PX = 4096
DEPTH_STEPS_PER_E = 500  # log depth in steps of 0.2%, finer than the camera's own noise
NEAREST_DEPTH_M = 0.05


def save_view(writer: RouteWriter, keyframe: int, view: View) -> None:
    size = _fitted(view.image, IMAGE_LONG_SIDE_PX)
    options = [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
    camera = view.intrinsics and view.intrinsics.scaled(size[0] / view.image.shape[1])
    writer.write(
        "INSERT INTO views VALUES (?, ?, ?, ?, ?)",
        keyframe,
        camera and np.array(astuple(camera), "<f8").tobytes(),
        None if view.down is None else view.down.astype("<f8").tobytes(),
        cv2.imencode(".jpg", resized(view.image, size), options)[1].tobytes(),
        None if view.depth_m is None else _packed_depth(view.depth_m),
    )


def load_view(reader: RouteReader, keyframe: int) -> View:
    rows = reader.rows(
        "SELECT intrinsics, down, image, depth FROM views WHERE keyframe = ?", int(keyframe)
    )
    with explained(reader.path):
        if not rows:
            raise ValueError("a keyframe has no picture")
        camera, down, image, depth = rows[0]
        return View(
            _decoded(image, "JPEG", cv2.IMREAD_COLOR),
            None if depth is None or camera is None else _unpacked_depth(depth),
            None if camera is None else _intrinsics(camera),
            None if down is None else finite(down, "<f8").reshape(3),
        )


def _intrinsics(data: bytes) -> Intrinsics:
    values = finite(data, "<f8").reshape(4)
    if not (values[:2].min() >= 1 and np.abs(values).max() < 1e6):
        raise ValueError("a keyframe's lens is impossible")
    return Intrinsics(*values.tolist())


def _fitted(image: np.ndarray, long_side_px: int) -> tuple[int, int]:
    height, width = image.shape[:2]
    scale = min(1.0, long_side_px / max(height, width))
    return max(1, round(width * scale)), max(1, round(height * scale))


def _packed_depth(depth_m: np.ndarray) -> bytes:
    # Averaging would invent surfaces between near and far ones.
    size = _fitted(depth_m, DEPTH_LONG_SIDE_PX)
    small_m = np.nan_to_num(cv2.resize(depth_m, size, interpolation=cv2.INTER_NEAREST_EXACT))
    steps = np.log(np.maximum(small_m / NEAREST_DEPTH_M, 1)) * DEPTH_STEPS_PER_E
    options = [cv2.IMWRITE_PNG_COMPRESSION, 4]
    return cv2.imencode(".png", steps.round().astype(np.uint16), options)[1].tobytes()


def _unpacked_depth(data: bytes) -> np.ndarray:
    steps = _decoded(data, "PNG", cv2.IMREAD_ANYDEPTH).clip(0, 10_000).astype(np.float32)
    return NEAREST_DEPTH_M * np.exp(steps / DEPTH_STEPS_PER_E) * (steps > 0)


def _decoded(data: bytes, kind: str, mode: int) -> np.ndarray:
    try:
        size = Image.open(io.BytesIO(data), formats=[kind]).size
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError("a keyframe's picture is unreadable") from error
    if max(size) > MAX_STORED_SIDE_PX:
        raise ValueError(f"a keyframe's picture is over {MAX_STORED_SIDE_PX} pixels a side")
    if (image := cv2.imdecode(np.frombuffer(data, np.uint8), mode)) is None:
        raise ValueError("a keyframe's picture is unreadable")
    return image
