import bloomcheck
import pytest
from filters import Broken, Sound


class BesideItsTest(Sound):
    """Only pytest's own path leads to this module."""


def test_a_sound_class_passes():
    assert bloomcheck.audit(BesideItsTest, capacity=20, cases=60).startswith("PASS")


def test_a_broken_class_fails_and_its_finding_replays(tmp_path):
    with pytest.raises(AssertionError, match=r"^FAIL[\s\S]*lost-key"):
        bloomcheck.audit(Broken, capacity=20, fail_fast=True, out=tmp_path)
    with pytest.raises(AssertionError, match="lost-key"):
        bloomcheck.replay(tmp_path, Broken)


def test_a_sound_class_passes_a_case(tmp_path):
    case = tmp_path / "case.json"
    case.write_text('{"capacity": 20, "seed": 0, "ops": [["add", ""], ["has", ""]]}')
    report = bloomcheck.replay([case], "filters:Sound", bind=["add=add"], json=False, cases=1)
    assert report.startswith("PASS")


def test_no_verdict_is_no_pass():
    with pytest.raises(AssertionError, match="--no-such-flag"):
        bloomcheck.audit(Sound, no_such_flag=True)
    with pytest.raises(AssertionError, match=r"^INCONCLUSIVE"):
        bloomcheck.audit(Sound, cases=1)


def test_a_class_that_its_name_does_not_lead_to_is_refused():
    impostor = type("Sound", (Broken,), {"__module__": "filters"})
    with pytest.raises(ValueError, match="top of a module"):
        bloomcheck.audit(impostor)
