"""One report for every command, and a module for each format that it is written in."""

from kernscope.report.finding import Finding, Frame, Location, Role, Severity
from kernscope.report.model import SCHEMA, Report, Status

__all__ = ["SCHEMA", "Finding", "Frame", "Location", "Report", "Role", "Severity", "Status"]
