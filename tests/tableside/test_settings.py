"""The settings file as people save it, and what overrides it."""

import re
from pathlib import Path

import pytest

from tableside.settings import SettingsError, load_settings

SAMPLE = (Path(__file__).parents[1] / "formats" / "settings-1.toml").read_text(encoding="utf-8")


def settings_from(folder, data, environment=None, **flags):
    (folder / "settings.toml").write_bytes(data)
    return load_settings({"data": folder, **flags}, environment or {})


def test_the_stored_sample_opens(tmp_path):
    settings = settings_from(tmp_path, SAMPLE.encode())
    assert (settings.name, settings.port, settings.camera, settings.photo_days) == ("Café Barsoom", 8123, "0", 7)
    assert settings.calibration == tmp_path / "window.json"
    assert settings.allowed_hosts == ("scores.example.org",)


def test_flags_beat_the_environment_which_beats_the_file(tmp_path):
    environment = {"TABLESIDE_PORT": "9000", "TABLESIDE_NAME": "Snug", "TABLESIDE_CAMERA": ""}
    settings = settings_from(tmp_path, SAMPLE.encode(), environment, port=0, name=None)
    assert (settings.port, settings.name, settings.camera, settings.host) == (0, "Snug", "0", "0.0.0.0")
    assert load_settings({}, {"TABLESIDE_DATA": str(tmp_path)}).port == 8123


@pytest.mark.parametrize(
    "saved",
    [
        *(SAMPLE.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")),
        SAMPLE.replace("\n", "\r\n\r\n").encode(),
        SAMPLE.replace("\n", "\r").encode(),
        SAMPLE.replace("port", "PORT").replace("allowed_hosts", "Allowed-Hosts").encode(),
        SAMPLE.replace("8123", '"8123"').replace("= 1", '= "1"').encode(),
        SAMPLE.replace('"Café Barsoom"', "“Café Barsoom”").replace("= ", "=\N{NO-BREAK SPACE}").encode(),
    ],
    ids=range(10),
)
def test_other_ways_of_saving_give_the_same_settings(tmp_path, saved):
    assert settings_from(tmp_path, saved) == settings_from(tmp_path, SAMPLE.encode())


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ('port = 80\nname = "Caf', "cut off"),
        ("prot = 80", "did you mean port?"),
        ("port = 70000", "port must be a whole number from 0 to 65535"),
        ("port = true", "port must be a whole number"),
        ("port = 1\nPort = 2", "port is set twice"),
        ("[camera]\nx = 1", "camera must be text"),
        ('address = "pi:8080"', "address must be like"),
        ("format = 2", "update Tableside"),
        ('calibration = "C:\\Users\\bar.json"', "single quotes"),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, written, message):
    with pytest.raises(SettingsError, match=rf"settings\.toml: .*{re.escape(message)}"):
        settings_from(tmp_path, written.encode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_cut_anywhere_is_read_or_explained(tmp_path, encoding):
    data, explained = SAMPLE.encode(encoding), 0
    for length in range(len(data)):
        try:
            settings_from(tmp_path, data[:length])
        except SettingsError as error:
            explained += "settings.toml" in str(error)
    assert explained > len(data) / 2


def test_a_named_file_must_exist_and_a_bad_variable_is_named(tmp_path):
    with pytest.raises(SettingsError, match=r"absent\.toml: No such file"):
        load_settings({"settings": tmp_path / "absent.toml"}, {})
    with pytest.raises(SettingsError, match="TABLESIDE_PORT must be"):
        load_settings({"data": tmp_path}, {"TABLESIDE_PORT": "eighty"})


def test_passwords_stay_out_of_a_logged_value(tmp_path):
    settings = settings_from(tmp_path, b'camera = "rtsp://me:hunter2@cam/"\ntoken = "hunter2"')
    assert settings.token == "hunter2" and "hunter2" not in repr(settings)
