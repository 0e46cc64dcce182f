"""Tablero on a phone and the wall, with no camera."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.web.plays import tap

SETUP = "A7+B7+C7+d4+E1+F1+G1"


@contextmanager
def one_action(phone):
    before = phone.locator("[data-prompt]").get_attribute("data-prompt")
    yield
    phone.wait_for_selector(f"[data-prompt]:not([data-prompt='{before}'])")


def square(phone, name):
    return phone.locator(f"button[data-square={name}]")


def roll(phone, *dice):
    with one_action(phone):
        for index, pips in enumerate(dice):
            phone.locator(f"input[name='dice[{index}]'][value='{pips}']").check()
        phone.locator("form:has(.dice) button").click()


def walk(phone, *legs):
    for leg in legs:
        square(phone, leg[:2]).click()
        phone.locator(f"button[data-square={leg[2:]}][data-steps]").click()


def done(phone, *legs):
    walk(phone, *legs)
    with one_action(phone):
        tap(phone, "Done")


def name_glass(phone, button, glass):
    with one_action(phone):
        tap(phone, button)
        square(phone, glass).click()


def test_a_whole_game_by_taps(server, screens):
    server.start("tablero", ["Ann", "Bo"], supply=10)
    wall, phone = screens.wall(server), screens.phone(server)
    roll(phone, 4, 5)
    roll(phone, 6, 1)
    roll(phone, 3, 3)
    square(phone, "b7").click()
    expect(square(phone, "b4")).to_have_attribute("data-steps", "3")
    expect(square(phone, "b1")).to_have_attribute("data-steps", "6")
    expect(square(phone, "g7")).not_to_have_attribute("data-steps", "3")
    screens.audit(phone)
    done(phone, "e1e4", "a7a4")

    # Ann forgets the Queen. The empty glass jumps e4, bounces and jumps back.
    roll(phone, 4, 5)
    done(phone, "d4d4", "f1f4")
    expect(wall.locator(".ticker")).to_contain_text("Ann drinks the jumped glass")
    expect(wall.locator(".tb-trail")).to_have_count(2)
    expect(wall.locator("[data-square=e4]")).to_have_attribute("data-level", "0.0")
    screens.audit(wall)
    name_glass(phone, "Treason!", "d4")
    roll(phone, 4, 5)
    name_glass(phone, "Toast", "c7")
    assert server.state()["scores"] == {"Ann": 5, "Bo": 7}
    done(phone, "g1g4")
    roll(phone, 3, 3)
    done(phone, "b7b4", "c7c4")
    expect(wall.locator(".tb-winning")).to_have_count(7)

    phone.get_by_role("combobox").select_option("across")
    for name in ("a7", "b4", "c4"):
        square(phone, name).click()
    done(phone)
    roll(phone, 3, 3)
    done(phone, "a7a4", "g7g4")
    expect(wall.locator("#headline")).to_have_text("Bo wins!")
    assert server.state()["scores"] == {"Ann": 5, "Bo": 1}


def test_a_choice_of_jumps_half_a_move_and_a_false_toast(server, screens):
    screens.allow("409")
    server.start("tablero", ["Ann", "Bo"])
    glasses = dict.fromkeys(("a7", "b7", "c7", "e4", "f1", "g1"), "full") | {"d4": "empty"}
    server.act({"do": "ruling", "kind": "board", "glasses": glasses})
    for verb, dice in (("queen", [4, 5]), ("first", [6, 1]), ("roll", [1, 4])):
        server.act({"do": verb, "dice": dice})
    phone = screens.phone(server)
    tap(phone, "Toast")
    square(phone, "a7").click()
    expect(phone.locator("#toast")).to_contain_text("No toast is due")
    walk(phone, "a7a3")
    tap(phone, "Done")
    expect(phone.locator("#toast")).to_contain_text("No play goes from a7 to a3")
    tap(phone, "Start again")
    walk(phone, "d4e5")
    expect(square(phone, "e4")).to_have_attribute("data-glass", "full")
    tap(phone, "Jumping e4")
    expect(square(phone, "e4")).to_have_attribute("data-glass", "empty")
    done(phone, "a7a6")
    assert server.state()["turn"] == "Bo"


@pytest.mark.parametrize(
    "query",
    [
        "",
        "glasses=A1+b2&start=a1&die=1&die=2",
        f"glasses={SETUP}&start=a1&die=1&die=2",
        f"glasses={SETUP}&start=d4&die=6&die=6",
        f"glasses={SETUP}&start=d4&die=1&die=99",
    ],
)
def test_a_senseless_question_about_walks_is_refused(server, query):
    assert server.request("GET", f"/tablero/walks?{query}")[0] == 400
