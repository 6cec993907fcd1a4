import refmlc
import refmlc.oracle
from tests.reference_page import PAGE, page


def test_the_reference_is_current_and_has_every_public_name():
    text = PAGE.read_text(encoding="utf-8")
    assert text == page(), "run python -m tests.reference_page"
    for name in [*refmlc.__all__, *refmlc.oracle.__all__]:
        assert f"`{name}`" in text or f"`oracle.{name}`" in text
