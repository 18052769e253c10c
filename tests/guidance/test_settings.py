import re
from string import Formatter

import pytest

from intoer_nav.errors import UserError
from intoer_nav.guidance.catalogue import languages, load_catalogue
from intoer_nav.guidance.settings import Settings, load_settings
from intoer_nav.guidance.wording import Wording


def load(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "config.yaml"
    path.write_bytes(text.encode(encoding))
    return load_settings(path, Settings)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    text = "# mine\r\nunits: Feet  # not metres\r\n\r\nsteering: Yes\r\nspeech_rate_wpm: 300\r\n"
    assert load(tmp_path, text, encoding) == Settings(
        units="feet", steering=True, speech_rate_wpm=300
    )


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "---\n", "units: meters"])
def test_defaults(tmp_path, text):
    assert load(tmp_path, text) == Settings()
    assert not Settings().steering


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("verbosty: brief", "'verbosty' is not a setting. Did you mean 'verbosity'?"),
        ("rate: 200", "'rate' is not a setting. Did you mean 'speech_rate_wpm'?"),
        ("units: yards", "units is 'yards', but it should be 'metres' or 'feet'."),
        ("volume_percent: 400", "volume_percent is '400', but it should be less than or equal"),
        ("language: No", "language is 'No', but it should be one of en, zh."),
        ("steering:", "steering has no value."),
        ("units: feet\nunits: metres", "line 2: 'units' is given twice"),
        ("units=feet", "should hold one setting a line"),
    ],
)
def test_a_mistake_is_named_in_one_line(tmp_path, text, message):
    with pytest.raises(UserError, match=re.escape(message)) as refusal:
        load(tmp_path, text)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("language", languages())
def test_every_language_has_every_phrase_with_the_same_slots(language):
    def slots(catalogue):
        return {
            key: {slot for _, slot, _, _ in Formatter().parse(template) if slot}
            for key, template in catalogue.templates.items()
        }

    assert slots(load_catalogue(language)) == slots(load_catalogue("en"))


@pytest.mark.parametrize(
    ("metres", "in_metres", "in_feet"),
    [
        (1.2, "1 metre", "4 feet"),
        (12.4, "12 metres", "40 feet"),
        (83, "85 metres", "270 feet"),
        (2460, "2.5 kilometres", "1.5 miles"),
    ],
)
def test_distances_are_round_figures(metres, in_metres, in_feet):
    assert Wording(Settings()).distance(metres).text == in_metres
    assert Wording(Settings(units="feet")).distance(metres).text == in_feet
