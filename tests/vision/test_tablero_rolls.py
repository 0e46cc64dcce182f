"""Telling a roll's two dice from glints that pass for dice."""

import numpy as np

from vision.dice.faces import Face
from vision.dice.finder import Spot
from vision.evidence import PooledAnswers
from vision.tablero.tracking.dice import DieTrack, DieTracker
from vision.tablero.tracking.rolls import RollSpotter


def lying(value, x, since, die=1.0):
    answers = PooledAnswers(np.array([die, *np.eye(6)[value - 1]]), since)
    return DieTrack(Face(Spot(x, 0, 20), die, value, 1.0), (x, x), answers, since, since, since, 9, tumbled=die == 1)


def test_glints_neither_join_a_roll_nor_start_another():
    spotter, rolls = RollSpotter(tracker := DieTracker()), []
    for track in (lying(6, 1, 2, die=0.6), lying(5, 2, 10), lying(1, 3, 10, die=0.55), lying(3, 4, 10.2)):
        tracker.tracks.append(track)
        if track.since >= 10:
            for _ in range(3):
                spotter.see(track.since + 0.3)
                rolls.append(spotter.roll)
    assert {roll.at for roll in rolls if roll} == {10}
    assert (rolls[-1].faces, rolls[-1].legible) == ((5, 3), True)


def test_a_throw_is_a_roll_though_a_glint_stood_in_for_a_die_of_the_last():
    spotter = RollSpotter(tracker := DieTracker())
    tracker.tracks += [true := lying(3, 1, 10), glint := lying(2, 2, 10, die=0.6)]
    spotter.see(11)
    true.in_view, glint.seen_at = False, 22
    tracker.tracks.append(lying(4, 5, 20))
    for clock in (20.3, 20.6, 21.1):
        spotter.see(clock)
    assert (spotter.roll.at, spotter.roll.dice_found) == (20, 1)


def test_the_second_die_of_a_throw_takes_the_place_of_a_glint_from_a_little_earlier():
    spotter = RollSpotter(tracker := DieTracker())
    tracker.tracks += [lying(6, 1, 8.5, die=0.55), lying(2, 2, 10)]
    spotter.see(10.3)
    tracker.tracks.append(lying(4, 3, 10.3))
    spotter.see(10.6)
    assert spotter.roll.faces == (2, 4)


def test_a_glint_that_seems_to_tumble_is_no_roll_while_the_dice_lie_in_view():
    spotter = RollSpotter(tracker := DieTracker())
    tracker.tracks += [lying(2, 1, 10), lying(3, 2, 10)]
    spotter.see(10.3)
    tracker.tracks.append(glint := lying(6, 5, 12, die=0.6))
    glint.tumbled = True
    for clock in (12.3, 12.6, 13.1):
        spotter.see(clock)
    assert spotter.roll.at == 10


def test_a_roll_is_picked_up_once_both_its_dice_are_out_of_view():
    spotter, picked_up = RollSpotter(tracker := DieTracker()), []
    tracker.tracks += [lying(2, 1, 10), lying(3, 2, 10)]
    spotter.see(10.3)
    for track in tracker.tracks:
        track.in_view = False
        spotter.see(11)
        picked_up.append(spotter.roll.picked_up)
    assert picked_up == [False, True]
