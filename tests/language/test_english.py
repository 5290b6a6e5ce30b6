import pytest

from rebut.language.english import is_foreign


@pytest.mark.parametrize(
    "text",
    [
        "可以借。",
        "Вы можете вернуть товар.",
        "Sie können das Gerät nicht zurückgeben.",
        "Vous pouvez emprunter un ordinateur.",
        "Los socios pueden pedir un portátil.",
        "Haluan palauttaa tuotteen",
    ],
)
def test_other_languages_are_told(text):
    assert is_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        "Yes.",
        "No.",
        "20 kg",
        "Begin at 0.5 mg/kg daily.",
        "Sale items: refund denied",
        "I flew to Los Angeles.",
        "The café serves crème brûlée.",
        "Ferritin < 30 µg/L",
        "",
    ],
)
def test_english_is_not(text):
    assert not is_foreign(text)
