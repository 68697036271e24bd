"""The folder .tehon/calibrations/: how each judge did when it was last calibrated."""

from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from tehon.errors import FileError
from tehon.files import STATE_FOLDER, digest, inside, read_text, scratch_folder, write_bytes
from tehon.wording import Language, say

_FOLDER = "calibrations"
Trust = Literal["good", "strict", "weak", "useless", "failing", "too-few"]


class Standing(Struct, frozen=True, kw_only=True):
    """`cases` were answered, of so many kinds of `defects`."""

    reference: Literal["none", "digest", "full"]
    verdict: Trust
    recall: float | None
    false_alarm_rate: float | None
    cases: int
    defects: int


class LastCalibration(Struct, frozen=True):
    day: date
    arms: tuple[Standing, ...]


def save_calibration(root: Path, identity: str, calibration: LastCalibration) -> None:
    file = scratch_folder(root, _FOLDER) / f"{digest(identity)}.json"
    write_bytes(file, msgspec.json.encode(calibration), f"{STATE_FOLDER}/{_FOLDER}")


def calibration_line(root: Path, identity: str, language: Language, *, reference: bool) -> str | None:
    """On the arm most like a run with or without a `reference`. None if the judge has no calibration."""
    with suppress(FileError, msgspec.DecodeError):
        text = read_text(inside(root, f"{STATE_FOLDER}/{_FOLDER}/{digest(identity)}.json"))
        last = msgspec.json.decode(text, type=LastCalibration)
        if arm := max(
            reversed(last.arms), key=lambda it: (it.reference != "none") == reference, default=None
        ):
            recall, alarms = ("-" if it is None else f"{it:.0%}" for it in (arm.recall, arm.false_alarm_rate))
            return say(
                language,
                "calibration.last",
                day=last.day,
                view=say(language, f"calibration.view_{arm.reference}"),
                recall=recall,
                alarms=alarms,
                cases=arm.cases,
                defects=arm.defects,
                advice=say(language, f"calibration.advice_{arm.verdict}"),
            )
    return None
