"""`kernscope objects`."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from kernscope.binaries import Inventory, find_device, locate_pc, read_binaries, visible_devices
from kernscope.binaries.objects_report import objects_report
from kernscope.binaries.visible_gpus import variables_in_force
from kernscope.cli.reporting import reporting, write_report
from kernscope.errors import UsageError
from kernscope.report import Finding, Report

if TYPE_CHECKING:
    from rich.text import Text

_PATH = click.Path(path_type=Path)


def _summary(report: Report) -> "Iterable[Text]":
    from kernscope.binaries.summary import objects_summary  # Rich is slow to load

    return objects_summary(report)


@click.command()
@click.argument("files", nargs=-1, required=True, type=_PATH)
@click.option("--device", "names", multiple=True, metavar="ID", help="A target ID or a product name. Repeatable.")
@click.option("--rocminfo", type=_PATH, help="Take the GPUs from saved rocminfo output or a copied KFD topology.")
@click.option("--kernels", is_flag=True, help="List each AMD code object with its kernels.")
@click.option("--extract", type=_PATH, metavar="FOLDER", help="Write each code object into this folder.")
@click.option("--pc", "pcs", multiple=True, metavar="[KERNEL+]OFFSET", help="Give the source of an Ascend pc offset.")
@click.option("--roc-obj-ls", is_flag=True, help="Print only the layout and URIs of roc-obj-ls.")
@reporting("objects", summary=_summary)
def objects(
    files: tuple[Path, ...],
    names: tuple[str, ...],
    rocminfo: Path | None,
    kernels: bool,
    extract: Path | None,
    pcs: tuple[str, ...],
    roc_obj_ls: bool,
) -> Report:
    """List the AMD and Ascend device code in FILES, and say whether it runs on a GPU.

    FILES are programs, libraries, object files, static archives, wheels, code objects or folders.
    With neither --device nor --rocminfo, the GPUs of this machine are judged, if it has any.
    """
    given = click.get_current_context().params
    if roc_obj_ls and (names or rocminfo or kernels or pcs or given["output"] or given["form"] != "text"):
        raise UsageError("`--roc-obj-ls` prints a fixed layout, and goes with no option but `--extract`")
    devices = [find_device(name) for name in dict.fromkeys(names)]
    sites = [site for pc in pcs for site in locate_pc(files, *_parse_pc(pc))]
    inventory = read_binaries(files, kernels=kernels, extract_to=extract)
    if roc_obj_ls:
        _print_roc_obj_ls(inventory)
    from_machine = rocminfo is not None or (not names and bool(inventory.choices))
    found = visible_devices(rocminfo) if from_machine else []
    report = objects_report(inventory, devices + found, sites)
    report.result["variables"] = variables_in_force() if found or rocminfo else {}
    if from_machine and not found and visible_devices(rocminfo, {}):
        hiding = " ".join(f"{name}={value}" for name, value in variables_in_force().items())
        report.findings.append(Finding("no-visible-device", "warning", f"every GPU is hidden by {hiding}"))
    return report


def _parse_pc(text: str) -> tuple[int, str | None]:
    kernel, _, offset = text.rpartition("+")
    if not re.fullmatch(r"0[xX][0-9a-fA-F]{1,16}|0|[1-9][0-9]{0,18}", offset):
        raise UsageError(f"`--pc {text}` is not an offset", help="for example: --pc add_custom+0x200")
    return int(offset, 0), kernel or None


def _print_roc_obj_ls(inventory: Inventory) -> NoReturn:
    """Scripts read standard output, so everything else goes to standard error."""
    for entry in inventory.entries:
        entry_id = entry.entry_id.encode("unicode_escape").decode()
        click.echo(f"{entry.bundle:<8}{entry_id:<40}{'file://':>35}{entry.uri.removeprefix('file://')}")
    report = Report("objects", inventory.findings, complete=inventory.complete)
    report.strict = click.get_current_context().params["strict"]
    if not all(entry.exact for entry in inventory.entries):
        message = "compressed code has no offset, so its URI names the compressed bundle or the wheel around it"
        report.findings.append(Finding("inexact-uri", "warning", message, help="`--extract FOLDER` unpacks it"))
    if report.findings:
        write_report(report, "text", sys.stderr)
    sys.exit(report.exit_status)
