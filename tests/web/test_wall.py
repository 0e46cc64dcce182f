"""The wall: it fits, it keeps current, it speaks once, and an old television can run it."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from livetable.calls import Cue
from livetable.views import HOST
from tests.web.plays import NATURAL, camera_is_ready, camera_sees, tap_throw
from web.templating import NO_CAMERA, STATIC

NAMES = ["Bartholomew Featherstonehaugh-Cholmondeley III", "عبد الرحمن بن عبد العزيز", "山田太郎左衛門", "W" * 100]
NAMES += ["Ἀλέξανδρος", "प्रियंका चोपड़ा", "Zoë 🎲", "שרה", "Jo", "สมชาย", "Владимир", "Kim"]
SIZES = [(1920, 1080), (3840, 2160), (1080, 1920), (1024, 768)]
#: What pokes into the overscan margin, and what is cut off although it is not a name.
MISFITS = """() => {
    const shown = selector => [...document.querySelectorAll(selector)].filter(each => each.offsetParent);
    const outside = shown(".player, .caption, .masthead h1, .yano-ledger, #idle section, #troubles p").filter(each => {
        const box = each.getBoundingClientRect(), x = innerWidth * 0.035, y = innerHeight * 0.035;
        return box.left < x || box.top < y || box.right > innerWidth - x || box.bottom > innerHeight - y;
    });
    const cut = shown("#screen, #side, .sheet, .players, .player, .fit:not(.name):not(.badges)").filter(each => {
        const slack = parseFloat(getComputedStyle(each).fontSize) / 4;
        return each.scrollHeight > each.clientHeight + slack || each.scrollWidth > each.clientWidth + 1;
    });
    return [...outside, ...cut].map(each => each.id || each.className);
}"""
LISTEN = """window.spoken = [];
    window.SpeechSynthesisUtterance = function (text) { this.text = text };
    Object.defineProperty(window, "speechSynthesis", {value: {
        getVoices: () => [{lang: "en-GB", localService: true}], cancel() {}, speak: said => spoken.push(said.text)}})"""
#: Headless tabs all count as visible, so a tab is told when it is not.
HIDE = """Object.defineProperty(document, "hidden", {value: %s, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"))"""


def yano_games(server):
    return [game for game in server.table.games() if game.board == "yano"]


def settle(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def test_it_fits_at_every_size_with_one_to_twelve_long_names(server, screens):
    camera_is_ready(server)
    wall = screens.wall(server)
    for players in ([], NAMES[:1], NAMES[1:6], NAMES):
        if players:
            server.start("high-score", players)
            server.throw(**NATURAL)
            server.table.show_status("camera", "The camera is unplugged. Tap the throws in until it is back.")
            expect(wall.locator("#throw-total")).to_have_text("50")
            expect(wall.locator(".player")).to_have_count(len(players))
        for width, height in SIZES:
            wall.set_viewport_size({"width": width, "height": height})
            settle(wall)
            assert wall.evaluate(MISFITS) == [], (len(players), width, height)


def test_every_yano_game_takes_a_throw_by_taps_and_fits_the_wall(server, screens):
    wall, phone = screens.wall(server), screens.phone(server)
    for game in yano_games(server):
        server.start(game.name, ["Ann", "Bo"])
        expect(phone.locator(".eyebrow")).to_contain_text(game.title)
        if game.name == "seven-purses":
            phone.locator("[data-do=ante] button").first.click()
        tap_throw(phone)
        expect(wall.locator("#masthead h1")).to_have_text(game.title)
        expect(wall.locator(".yano-result, .yano-wait")).to_be_visible()
        expect(wall.locator("#headline")).to_have_text(phone.locator("#headline").inner_text())
        assert wall.evaluate(MISFITS) == [], game.name


def test_each_rule_card_is_one_screen_and_marks_our_rulings(server, screens):
    phone = screens.stranger(server)
    for game in yano_games(server):
        card = server.stranger().get(f"/games/{game.name}/rules")[1]
        assert card.count("Our ruling") == sum(rule.ours for rule in game.card)
        phone.evaluate("html => document.body.innerHTML = html", card.partition("</head>")[2])
        box = phone.locator(".rule-card ul").bounding_box()
        assert box["y"] + box["height"] <= phone.viewport_size["height"], game.name


def test_it_says_when_it_is_stale_and_speaks_each_result_once(serve, screens):
    screens.allow("ERR_CONNECTION", "ERR_EMPTY_RESPONSE")
    first = serve()
    first.start("free-play", ["Ann", "Bo"])
    first.throw(red="red")
    wall = screens.wall(first, script=LISTEN)
    first.throw(blue="blue")
    expect(wall.locator("#throw-total")).to_have_text("10")
    first.stop()
    expect(wall.locator("#stale")).to_be_visible()

    second = serve(data=first.data, port=first.port)
    expect(wall.locator("#stale")).to_be_hidden()
    second.table.show_status("disk", "The disk is full.")
    expect(wall.locator("#troubles")).to_have_text("The disk is full.")
    second.throw(blue="blue")
    expect(wall.locator("#headline")).to_have_text("Bo to throw")
    second.script.post("/play/mute", form={"on": "true"})
    expect(wall.locator("#sound")).to_have_text("Muted")
    second.throw(green="green")
    expect(wall.locator("#throw-total")).to_have_text("8")
    assert wall.evaluate("spoken") == ["Bo throws 10.", "Ann throws 10."]

    second.script.post("/play/mute", form={"on": "false"})
    wall.reload()
    expect(wall.locator("#throw-total")).to_have_text("8")
    second.throw(red="red")
    wall.wait_for_function("() => spoken.length")
    assert wall.evaluate("spoken") == ["Ann throws 2."]


def test_it_chimes_where_there_is_no_voice(server, screens):
    count = "window.notes = 0; OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => notes++"
    server.start("free-play", ["Ann"])
    wall = screens.wall(server, script=f"{count}; speechSynthesis.getVoices = () => []")
    wall.keyboard.press("Space")
    server.throw(red="red")
    expect(wall.locator("#throw-total")).to_have_text("2")
    assert wall.evaluate("notes") > 0


def test_a_television_is_paired_with_its_remote_alone(server, screens):
    wall = screens.wall(server, extra_http_headers={"X-Forwarded-For": "192.0.2.7"})
    expect(wall.locator(".join-code")).to_have_count(0)
    wall.keyboard.press("Enter")
    expect(wall.get_by_label("PIN")).to_be_focused()
    wall.keyboard.type(f"{server.pin}\n")
    expect(wall.locator(".join-code")).to_have_text(server.code)


def test_seven_tabs_of_one_browser_and_twenty_phones_stay_usable(server, screens):
    server.start("free-play", ["Ann"])
    tabs = [screens.phone(server)]
    for _ in range(6):
        tabs[-1].evaluate(HIDE % "true")
        tabs.append(tabs[0].context.new_page())
        tabs[-1].goto(f"{server.url}/play")
        screens.live(tabs[-1])
    with ExitStack() as stack:
        phones = [stack.enter_context(server.phone().stream("/play/events")) for _ in range(20)]
        assert all(phone.next() for phone in phones)
        tap_throw(tabs[-1], red="red")
        assert all("Ann throws 2" in str(phone.next()) for phone in phones)
    tabs[0].evaluate(HIDE % "false")
    expect(tabs[0].locator("#last")).to_contain_text("Ann throws 2")


def test_names_stay_text(server, screens):
    name = """<img src=x>'"{{7}}&lt;"""
    wall, phone = screens.wall(server), screens.phone(server)
    server.start("below-and-above", [name, "__proto__"])
    server.throw(red="red")
    server.table.house.join_queue(HOST, name + "!")
    expect(wall.locator(".name").first).to_have_text(name)
    bet = phone.locator("form[data-do=bet]")
    bet.locator("[name=player]").first.check()
    bet.get_by_label("Equal").check()
    bet.get_by_label("Stake").fill("2")
    bet.get_by_role("button", name="Bet").click()
    expect(wall.locator(".why")).to_contain_text(f"{name} bets 2")
    host = server.host()
    for path in ("/wall", "/play", "/host", "/games/cut", "/plays", "/plays/2"):
        page = host.get(path)[1]
        assert "&lt;img src=x" in page and "<img src=x" not in page, path


def test_forfeits_leave_no_word_of_drink(server):
    host = server.host()
    server.start("three-tens", ["Ann"])
    paths = ["/wall", "/play", "/games", *(f"/games/{game.name}/rules" for game in yano_games(server))]

    def drinking():
        return [path for path in paths if re.search(r"\b(drink|beer)", host.get(path)[1], re.I)]

    assert "/wall" in drinking()
    host.post("/host/forfeits", form={"on": "true"})
    assert drinking() == []


@pytest.mark.parametrize(
    "file", sorted(STATIC.glob("wall*")) + sorted(STATIC.glob("boards/*.css")), ids=lambda p: p.name
)
def test_the_walls_files_use_nothing_that_an_old_television_lacks(file):
    too_new = {
        ".css": r"display:\s*grid|\b(var|clamp|min|max)\(|:(is|has|where)\(|[\s;{](gap|inset|aspect-ratio):",
        ".js": r"=>|`|\b(let|const|class|async) |\?\.|\?\?|\.\.\.|\bfetch\(|\.(includes|closest|append)\(",
    }
    files = [file, STATIC / "live.js", STATIC / "caller.js", STATIC / "awake.js"] if file.suffix == ".js" else [file]
    code = re.sub(r"(?s:/\*.*?\*/)|// .*", "", "\n".join(each.read_text(encoding="utf-8") for each in files))
    assert re.search(too_new[file.suffix], code) is None


def test_players_get_one_plain_line_when_the_camera_dies_and_the_host_the_details(server):
    camera_is_ready(server)
    server.table.show_status("camera", "rtsp://192.0.2.9/live does not answer. Check its cable.")
    wall = server.script.get("/wall")[1]
    assert NO_CAMERA in wall and "192.0.2.9" not in wall
    assert "192.0.2.9" in server.host().get("/health")[1]


def test_it_says_how_many_plays_wait_behind_a_question(server):
    camera_is_ready(server)
    server.start("free-play", ["Ann"])
    camera_sees(server, {"red": "red"}, question="Red or orange?")
    for _ in range(3):
        camera_sees(server, {"blue": "blue"})
    assert "3 more plays wait" in server.script.get("/wall")[1]


def test_it_asks_for_the_screen_to_stay_on_with_a_wake_lock_or_without(server, screens):
    plain = screens.wall(server)
    plain.wait_for_function("() => !navigator.wakeLock && document.getElementById('awake').readyState > 1")
    assert not plain.evaluate("document.getElementById('awake').paused")
    lock = "window.asked = []; navigator.wakeLock = {request: async kind => void asked.push(kind)}"
    secure = screens.wall(server, script=lock)
    secure.evaluate(HIDE % "true")
    secure.evaluate(HIDE % "false")
    assert secure.evaluate("asked") == ["screen", "screen"]


def test_the_cameras_notice_is_shown_beside_its_question(server):
    server.table.start(HOST, {"game": "free-play", "players": ["Ann", "Bo"]})
    camera_is_ready(server)
    camera_sees(server, {"red": "red"}, question="Red or orange?")
    server.table.show_cue(Cue.READY, "2 more rolls wait.")
    assert "Answer on a phone. 2 more rolls wait." in server.script.get("/wall")[1]
