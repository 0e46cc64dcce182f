"""The two yardsticks of `benchmarks.watching`, run as `python benchmarks/usual_method.py CLIP [SPHERE_PX]`.

With no size it only decodes the clip. With one it also does what most sphere-counting tutorials do to every frame:
Hough circles of that size, each named by fixed ranges of hue.
"""

import sys
from collections import Counter

import cv2
import numpy as np

#: The top of each colour's range, in OpenCV's hues of 0 to 180.
_HUES = ((7, "red"), (20, "orange"), (35, "yellow"), (90, "green"), (125, "blue"), (165, "purple"), (180, "red"))


def _colours(picture: cv2.typing.MatLike, sphere_px: float) -> list[str]:
    grey = cv2.medianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), 5)
    radii = round(sphere_px * 0.4), round(sphere_px * 0.6)
    circles = cv2.HoughCircles(grey, cv2.HOUGH_GRADIENT, 1, sphere_px * 0.8, None, 100, 18, *radii)
    hsv, names = cv2.cvtColor(picture, cv2.COLOR_BGR2HSV), []
    for x, y, _ in () if circles is None else circles[0].tolist():
        hue, saturation, value = np.median(cv2.getRectSubPix(hsv, (9, 9), (x, y)), axis=(0, 1))
        tinted = next(name for top, name in _HUES if hue <= top)
        names.append("black" if value < 60 else "white" if saturation < 60 else tinted)
    return names


def main(clip: str, sphere_px: str | None = None) -> None:
    cv2.setNumThreads(1)
    capture, seen = cv2.VideoCapture(clip, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1]), Counter[str]()
    while (frame := capture.read())[0]:
        seen.update(_colours(frame[1], float(sphere_px)) if sphere_px else ["frames"])
    print(dict(seen))


if __name__ == "__main__":
    main(*sys.argv[1:])
