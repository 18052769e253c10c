"""A route as plain values, for `info --json`."""

from dataclasses import asdict
from typing import Any

from intoer_nav.routes.store.reader import RouteReader


def exported(reader: RouteReader) -> dict[str, Any]:
    route, poses = reader.route(), reader.poses()
    keyframes = route.keyframes
    columns = (keyframes.id, keyframes.frame, keyframes.time_s, keyframes.segment)
    return {
        "name": route.name,
        "id": route.id,
        "return_id": route.return_id,
        "finished": route.finished,
        "frames": route.last_frame + 1,
        "duration_s": round(route.duration_s, 3),
        "length_m": None if route.length_m is None else round(route.length_m, 3),
        "places": [asdict(mark) for mark in route.marks],
        "appearances": [name for name, searched in reader.appearances().values() if searched],
        "keyframes": [
            {
                "frame": frame,
                "time_s": round(time_s, 3),
                "segment": None if segment < 0 else segment,
                "distance_m": None if segment < 0 else round(distance_m, 3),
                "position_m": poses[key][:3, 3].round(4).tolist() if key in poses else None,
            }
            for key, frame, time_s, segment, distance_m in zip(
                *(column.tolist() for column in (*columns, keyframes.distance_m))
            )
        ],
    }
