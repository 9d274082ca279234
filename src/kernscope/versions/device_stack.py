"""Judging the vendor's own packages: driver, firmware, CANN and ToolBox."""

from collections.abc import Collection
from dataclasses import dataclass

from kernscope.versions import rules
from kernscope.versions.model import Judgement, Ranges, Stated
from kernscope.versions.names import AscendVersion


@dataclass(frozen=True)
class _Side:
    """The driver or CANN, as far as their generations go."""

    generations: Collection[int]
    """Each that it may have; empty if unknown."""
    accepts: Collection[int] | None
    settled: bool = True
    """Whether its generation tells its age. A preview's does not."""

    def lists(self, other: "_Side") -> bool | None:
        """None where that cannot be told."""
        if not other.generations:
            return None
        if self.accepts is not None:
            answers = {generation in self.accepts for generation in other.generations}
            return answers.pop() if len(answers) == 1 else None
        if not (self.generations and self.settled and other.settled):
            return None
        lead = min(map(_in_time, other.generations)) - max(map(_in_time, self.generations))
        return False if lead > rules.table("drivers")["furthest_ahead"] else None

    def __str__(self) -> str:
        own = " or ".join(f"C{each}" for each in self.generations)
        if self.accepts is None:
            return f"is {own}, too early to list the other"
        return f"is {own} and lists {', '.join(f'C{each}' for each in sorted(self.accepts, key=_in_time))}"


def _in_time(generation: int) -> int:
    return int(rules.table("drivers")["early_generations"].get(str(generation), generation))


def _settled(stated: Stated) -> bool:
    return not (stated.ascend.preview or stated.ascend.at_least(rules.table("drivers")["renumbered"][stated.component]))


def _driver_side(driver: Stated) -> _Side:
    line = rules.line_of(driver.ascend) or rules.DriverLine(driver.version)
    generations = [driver.generation] if driver.generation else line.generations
    return _Side(generations, driver.generations or line.accepts, _settled(driver))


def _cann_side(cann: Stated) -> _Side:
    train, preview = rules.train_of(cann) or rules.Train(()), cann.ascend.preview
    # Some alpha builds are numbered in a series of their own.
    generation = (train.generation or cann.generation) if preview else (cann.generation or train.generation)
    accepts = cann.generations or (None if preview else train.accepts)
    return _Side([generation] if generation else [], accepts, _settled(cann))


def driver_and_cann(driver: Stated, cann: Stated, vouched: bool) -> Judgement:
    sources, train, line = rules.table("cann")["sources"], rules.train_of(cann), rules.line_of(driver.ascend)
    tested = train.drivers if train else ()
    ours, theirs = _driver_side(driver), _cann_side(cann)
    listed = {ours.lists(theirs), theirs.lists(ours)}
    advice = f"install driver {tested[0]}, with its firmware" if tested else "install the driver of this CANN's release"
    recommended = line is not None and line.name in tested
    # The files carry their own rule, which goes before a table; a table goes before what we infer.
    if listed == {False} and not vouched and (not recommended or (driver.generations and cann.generations)):
        reason = f"{driver} and {cann} do not accept each other: the driver {ours}; CANN {theirs}"
        return Judgement("mismatch", reason, sources["generations"], f"{advice}, or the CANN of the driver's release")
    if recommended:
        return Judgement("matches", f"{driver} is documented for {cann}", sources["drivers"])
    if vouched or True in listed:
        if not tested:
            return Judgement("matches", f"{driver} and {cann} accept each other", sources["generations"])
        reason = f"{driver} and {cann} accept each other, but the documented driver is {' or '.join(tested)}"
        return Judgement("untested", reason, sources["drivers"])
    reason = f"it is unknown whether {driver} and {cann} accept each other"
    return Judgement("unknown", reason, help="add driver/version.info and CANN's ascend_toolkit_install.info")


def _holds(ranges: Ranges | None, version: AscendVersion) -> bool:
    return any(version.within(low, high) for low, high in ranges or ())


def _spelt(ranges: Ranges) -> str:
    return ", ".join(low if low == high.rstrip(".") else f"{low} to {high}" for low, high in ranges)


def driver_and_firmware(driver: Stated, firmware: Stated, vouched: bool) -> Judgement:
    source, known = rules.table("drivers")["source"], rules.listed_ranges("firmware_of_driver")
    wanted = driver.ranges or known.get(driver.ascend)
    served = firmware.ranges or rules.listed_ranges("drivers_of_firmware").get(firmware.ascend)
    # Another patch of the driver's line is evidence for a pair, but never against one.
    line = rules.line_of(driver.ascend)
    likely = wanted or next((ranges for other, ranges in known.items() if line and line.holds(other)), None)
    if vouched or _holds(likely, firmware.ascend) or _holds(served, driver.ascend):
        return Judgement("matches", f"{driver} and {firmware} accept each other", source)
    # Firmware that is older than all that a driver takes came out too early to list it.
    if wanted and (served or not any(firmware.ascend.at_least(low) for low, _ in wanted)):
        reason = f"{driver} takes firmware {_spelt(wanted)}, not {firmware.version}"
        also = f", which takes drivers {_spelt(served)}" if served else ""
        return Judgement("mismatch", reason + also, source, "install the driver and the firmware of one package")
    reason = f"it is unknown whether {driver} and {firmware} accept each other"
    return Judgement("unknown", reason, help="add driver/version.info and firmware/version.info")


def cann_and_toolbox(cann: Stated, toolbox: Stated) -> Judgement:
    facts, train, release = rules.table("cann"), rules.train_of(cann), toolbox.ascend.release
    source = facts["sources"]["toolbox"]
    ranges = {AscendVersion.parse(name): ends for name, ends in facts["toolbox_ranges"].items()}
    for each in rules.trains():
        if each.toolbox:
            ranges.setdefault(AscendVersion.parse(each.toolbox), [each.cann[0], each.cann[-1]])
    if release not in ranges:
        own = f"the ToolBox of this CANN is {train.toolbox}" if train and train.toolbox else ""
        return Judgement("unknown", f"it is unknown which CANN {toolbox} is made for", help=own)
    if cann.ascend.within(*ranges[release]):
        return Judgement("matches", f"{toolbox} is documented for {cann}", source)
    reason = f"{toolbox} is documented for CANN {_spelt((tuple(ranges[release]),))}, not for {cann.version}"
    return Judgement("untested", reason, source)


def cann_and_nnal(cann: Stated, nnal: Stated) -> Judgement:
    if cann.ascend.release == nnal.ascend.release:
        return Judgement("matches", f"{cann} and {nnal} are of one release")
    return Judgement("untested", f"{cann} and {nnal} are of different releases")
