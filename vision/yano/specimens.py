"""What this set's spheres look like, worked out from the calibration's photos so that it outlives the networks."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from calibration.types import Array
from calibration.yano.profile import YanoProfile
from scorer.values.spheres import SPHERES
from vision.network import Network
from vision.yano import outputs as out
from vision.yano.judging import judge_with_outlines
from vision.yano.light import layers, light_gain
from vision.yano.view import ViewWindow, cut

#: A square that fits inside a sphere.
_FACE = (round(0.7 * out.SPHERE_PX),) * 2
#: The judge gives most key spheres higher log-odds than the first, and one that gets less is owed up to the second.
_USUAL_ODDS, _MOST_OWED = 8.0, 4.0


@dataclass(frozen=True)
class Specimens:
    #: The judge's description of each sphere.
    looks: Array
    #: For each hole and sphere, the root-mean-square difference between the two, in levels.
    contrasts: Array
    #: The log-odds that the judge lacks of each sphere being one, as when a lamp's highlights on it look like pips.
    owed: Array = field(default_factory=lambda: np.zeros(len(SPHERES)))


def learn_specimens(profile: YanoProfile, window: ViewWindow, network: Network) -> Specimens:
    stacks, answers, faces = dict[int, Array](), [], []
    for specimen in (profile.specimens[sphere] for sphere in SPHERES):
        if id(specimen.photo) not in stacks:
            view = cut(specimen.photo, window.to_photo, window.size)
            stacks[id(specimen.photo)] = layers(view, light_gain(view, window.empty), window.empty)
        stack, place = stacks[id(specimen.photo)], window.places(specimen.at)
        answers.append(judge_with_outlines(network, stack, place, (0, 1, 2, 3))[0])
        faces.append(cv2.getRectSubPix(np.ascontiguousarray(stack[..., 3:6]), _FACE, place[0].tolist()))
    holes = np.array([cv2.getRectSubPix(window.empty, _FACE, at) for at in window.places(profile.seats).tolist()])
    contrasts, judged = np.sqrt(((holes[:, None] - np.array(faces, float)) ** 2).mean((2, 3, 4))), np.array(answers)
    odds = judged[:, [out.LOOSE, out.HOLED]].max(1) - judged[:, out.NONE]
    return Specimens(judged[:, out.KEY_LOOK], contrasts, np.clip(_USUAL_ODDS - odds, 0, _MOST_OWED))
