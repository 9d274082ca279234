"""From a failing run's logs to its root cause: lines become events, and the events a verdict."""

from kernscope.triage.capturing import capture
from kernscope.triage.codes import Code
from kernscope.triage.diagnose import triage
from kernscope.triage.lookup import explain_code

__all__ = ["Code", "capture", "explain_code", "triage"]
