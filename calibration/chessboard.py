"""Fitting a lens to photos of a chessboard."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.document import CalibrationError
from calibration.lens import Lens
from calibration.types import Array, Picture

MIN_VIEWS = 3
#: The search is slow and unreliable on a phone's full-size photo; the corners are refined at full size.
_SEARCH_SIDE_PX = 1280
#: Views that all face the same way leave the focal length undetermined, however well they fit.
_MIN_TILT_SPREAD_DEG = 8
#: As a share of the picture's width. Good fits miss by under a thousandth.
_MAX_RMS_SHARE = 0.004


@dataclass(frozen=True)
class View:
    """One photo's inner corners, row by row."""

    corners: Array
    pattern: tuple[int, int]
    size: tuple[int, int]


def find_chessboard(picture: Picture, pattern: tuple[int, int]) -> View:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    scale = min(1.0, _SEARCH_SIDE_PX / max(grey.shape))
    small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    flags = cv2.CALIB_CB_ADAPTIVE_THRESH | cv2.CALIB_CB_NORMALIZE_IMAGE | cv2.CALIB_CB_FAST_CHECK
    found, rough = cv2.findChessboardCorners(small, pattern, flags=flags)
    if not found:
        raise CalibrationError(
            f"no chessboard with {pattern[0]}x{pattern[1]} inner corners is in it; "
            "count where four squares meet, and keep the whole board in the picture"
        )
    corners = ((rough.reshape(-1, 1, 2) + 0.5) / scale - 0.5).astype(np.float32)
    grid = corners.reshape(pattern[1], pattern[0], 2)
    square_px = min(np.linalg.norm(np.diff(grid, axis=axis), axis=2).min() for axis in (0, 1))
    reach = max(2, int(square_px * 0.4))  # As wide as it can be without touching the next corner.
    until = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 40, 0.001)
    refined = cv2.cornerSubPix(grey, corners, (reach, reach), (-1, -1), until)
    return View(refined.reshape(-1, 2), pattern, (grey.shape[1], grey.shape[0]))


def fit_lens(views: Sequence[View]) -> Lens:
    if len(views) < MIN_VIEWS:
        raise CalibrationError(
            f"found the chessboard in {len(views)} of the photos; a lens needs {MIN_VIEWS}, and ten or more are better"
        )
    size = views[0].size
    if any(view.size != size for view in views):
        raise CalibrationError("the photos differ in size; take them all with one camera, held the same way up")
    boards, corners = [_flat_board(view.pattern) for view in views], [view.corners for view in views]
    try:
        rms, matrix, terms, turns, _ = cv2.calibrateCamera(
            boards, corners, size, np.eye(3), np.zeros(5), flags=cv2.CALIB_FIX_ASPECT_RATIO
        )
    except cv2.error as error:
        raise CalibrationError("no lens fits these photos; tilt the chessboard another way in each") from error
    if not _tilt_spread_deg(turns) >= _MIN_TILT_SPREAD_DEG:
        raise CalibrationError("the chessboard faces the same way in every photo; tilt it another way in each")
    if not rms <= _MAX_RMS_SHARE * size[0]:
        raise CalibrationError(f"the best lens misses by {rms:.1f} pixels; keep the board flat and the photos sharp")
    fx, fy, cx, cy = (float(matrix[at]) for at in ((0, 0), (1, 1), (0, 2), (1, 2)))
    return Lens(*size, fx, fy, cx, cy, tuple(float(term) for term in terms.ravel()), float(rms))


def _flat_board(pattern: tuple[int, int]) -> Array:
    return np.array([(x, y, 0) for y in range(pattern[1]) for x in range(pattern[0])], np.float32)


def _tilt_spread_deg(turns: Sequence[Array]) -> float:
    normals = np.array([cv2.Rodrigues(turn)[0][:, 2] for turn in turns])
    return float(np.degrees(np.arccos(np.clip(np.abs(normals @ normals.T).min(), 0, 1))))
