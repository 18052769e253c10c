"""Drawing flat textured surfaces with a depth buffer: one perspective warp for each."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import cv2
import numpy as np

from intoer_nav.frame import Intrinsics
from intoer_nav.simulation.world import Surface

NEAR_M, FAR_M = 0.1, 45.0
SKY = (226, 212, 198)
SUBPIXEL_BITS = 4
OUTLINE = np.array([[0, 1, 1, 0], [0, 0, 1, 1], [1, 1, 1, 1.0]])


class Renderer:
    def __init__(
        self,
        surfaces: Sequence[Surface],
        texture: Callable[[Surface], np.ndarray] | None,
        intrinsics: Intrinsics,
        size_px: tuple[int, int],
    ) -> None:
        """Without `texture` it draws only depth."""
        self._surfaces, self._spans = list(surfaces), _spans(surfaces)
        self._texture, self._matrix, self._size_px = texture, intrinsics.matrix, size_px
        self._reduced = lru_cache(512)(self._reduce)
        self._sky = np.full((*size_px[::-1], 3), SKY, np.uint8)
        self._x, self._y = (np.arange(side, dtype=np.float32) for side in size_px)

    def __call__(
        self, world_t_camera: np.ndarray, moving: Sequence[Surface] = ()
    ) -> tuple[np.ndarray, np.ndarray]:
        """The image, and inverse depth in 1/m, which is 0 for the sky."""
        surfaces, spans = [*self._surfaces, *moving], np.concatenate([self._spans, _spans(moving)])
        spans[:, :, 2] -= world_t_camera[:3, 3]
        homographies = self._matrix @ world_t_camera[:3, :3].T @ spans
        corners = homographies @ OUTLINE
        x, y, z = corners.transpose(1, 0, 2)
        width, height = self._size_px
        outside = np.array([z < NEAR_M, z > FAR_M, x < 0, y < 0, x > width * z, y > height * z])
        seen = np.flatnonzero(~outside.all(axis=2).any(axis=0) & (np.linalg.det(spans) > 1e-6))
        seen = seen[np.argsort(z[seen].mean(axis=1))]  # nearest first: hidden ones need no warp
        image, inverse_depth = self._sky.copy(), np.zeros((height, width), np.float32)
        for number, inverse in zip(seen, np.linalg.inv(homographies[seen])):
            self._draw(
                surfaces[number], _projected(corners[number].T), inverse, image, inverse_depth
            )
        return image, inverse_depth

    def _draw(
        self,
        surface: Surface,
        outline_px: np.ndarray,
        surface_from_px: np.ndarray,
        image: np.ndarray,
        inverse_depth: np.ndarray,
    ) -> None:
        left, top, width, height = cv2.boundingRect(outline_px)
        left, top, right, bottom = max(left, 0), max(top, 0), left + width + 1, top + height + 1
        known = inverse_depth[top : max(bottom, 0), left : max(right, 0)]
        if not known.size:
            return
        height, width = known.shape
        mask = np.zeros((height, width), np.uint8)
        vertices = ((outline_px - (left, top)) * 2**SUBPIXEL_BITS).astype(np.int32)
        cv2.fillConvexPoly(mask, vertices, 255, cv2.LINE_8, SUBPIXEL_BITS)
        warp = surface_from_px @ np.array([[1, 0, left], [0, 1, top], [0, 0, 1.0]])
        per_x, per_y, at_corner = warp[2].tolist()
        own = per_x * self._x[:width] + (per_y * self._y[:height, None] + at_corner)
        mask *= own > known
        cv2.copyTo(own, mask, known)
        if self._texture is None or not cv2.countNonZero(mask):
            return
        texture = self._reduced(surface, *_detail(warp, width / 2, height / 2))
        rows, columns = texture.shape[:2]
        warp = np.array([[columns, 0, -0.5], [0, rows, -0.5], [0, 0, 1]]) @ warp
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        drawn = cv2.warpPerspective(
            texture, warp, (width, height), None, flags, cv2.BORDER_REPLICATE
        )
        cv2.copyTo(drawn, mask, image[top:bottom, left:right])

    def _reduce(self, surface: Surface, across: int, down: int) -> np.ndarray:
        """The texture with at most 2**across by 2**down pixels, so that it does not shimmer."""
        if self._texture and (across, down) == (9, 9):
            return self._texture(surface)
        finer = self._reduced(surface, min(across + 1, 9), min(down + 1, 9))
        size = (min(finer.shape[1], 2**across), min(len(finer), 2**down))
        return cv2.resize(finer, size)


def _spans(surfaces: Sequence[Surface]) -> np.ndarray:
    """Matrices that take (across, down, 1) on each surface to the world."""
    rows = np.array([(each.across, each.down, each.corner) for each in surfaces])
    return rows.reshape(-1, 3, 3).transpose(0, 2, 1)


def _projected(corners: np.ndarray) -> np.ndarray:
    """The pixels of an outline, less what lies behind the lens."""
    if corners[:, 2].min() < NEAR_M:
        kept = []
        for start, end in zip(corners, corners[[1, 2, 3, 0]]):
            if start[2] >= NEAR_M:
                kept.append(start)
            if (start[2] >= NEAR_M) != (end[2] >= NEAR_M):
                kept.append(start + (end - start) * (NEAR_M - start[2]) / (end[2] - start[2]))
        corners = np.array(kept)
    return (corners[:, :2] / corners[:, 2:]).astype(np.float32)


def _detail(warp: np.ndarray, x: float, y: float) -> list[int]:
    """For each axis, log2 of the texels that would be one to a pixel at (x, y)."""
    point = warp @ (x, y, 1)
    slopes = (warp[:2, :2] * point[2] - point[:2, None] * warp[2, :2]) / (point[2] ** 2 + 1e-12)
    return [min(9, max(1, round(0.6 - level))) for level in np.log2(np.hypot(*slopes.T) + 1e-9)]
