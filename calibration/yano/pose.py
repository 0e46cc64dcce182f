"""The camera's tilt, which decides where on the field a sphere stands that is seen at a point."""

import numpy as np

from calibration.types import Array

#: A webcam's focal length over its picture's longer side, for want of a lens file. Near enough: it shifts a
#: sphere's foot by a small fraction of its radius.
_USUAL_FOCAL = 0.8


def usual_camera(width: int, height: int) -> Array:
    focal = _USUAL_FOCAL * max(width, height)
    return np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])


def footing(camera: Array, holes: Array, circle: Array, sphere_px: float) -> Array:
    """The homography from the centre of a loose sphere in the picture to the spot that it stands on."""
    rays = np.column_stack([np.vstack([holes, circle]), np.ones(len(holes) + len(circle))]) @ np.linalg.inv(camera).T
    down = _downward(rays[:7], rays[7:])
    depth_in_radii = camera[0, 0] / (sphere_px / 2)
    height_in_radii = depth_in_radii * float(rays[0] @ down)
    lowered: Array = camera @ (np.eye(3) + np.outer(down, down) / height_in_radii) @ np.linalg.inv(camera)
    return lowered


def _downward(holes: Array, circle: Array) -> Array:
    """The field's normal: the one under which the circle is roundest, and the holes most evenly set within it."""
    best = np.zeros(2)
    for reach in (1.2, 0.15, 0.02):
        slopes = best + np.stack(np.meshgrid(*[np.linspace(-reach, reach, 21)] * 2), 2).reshape(-1, 2)
        best = slopes[_unevenness(slopes, holes, circle).argmin()]
    return np.asarray(np.append(best, 1) / float(np.hypot(np.hypot(*best), 1)))


def _unevenness(slopes: Array, holes: Array, circle: Array) -> Array:
    normals = np.column_stack([slopes, np.ones(len(slopes))])

    def on_plane(rays: Array) -> Array:
        points: Array = rays / np.maximum(normals @ rays.T, 0.05)[..., None]
        return points

    line, spots = on_plane(circle), on_plane(holes)
    # Weighted by length, since the points are evenly spread only in the picture.
    lengths = np.linalg.norm(np.roll(line, 1, 1) - np.roll(line, -1, 1), axis=2, keepdims=True)
    middle = (line * lengths).sum(1, keepdims=True) / lengths.sum(1, keepdims=True)
    radii, spokes = np.linalg.norm(line - middle, axis=2), np.linalg.norm(spots[:, 1:] - spots[:, :1], axis=2)
    off_centre = np.linalg.norm(spots.mean(1) - middle[:, 0], axis=1) / radii.mean(1)
    cost: Array = radii.var(1) / radii.mean(1) ** 2 + 0.1 * spokes.var(1) / spokes.mean(1) ** 2 + 0.05 * off_centre**2
    return np.asarray(cost + 2e-4 * (slopes**2).sum(1))
