"""It comes with torch_npu, and many eager tests import it. Graph mode is not modelled, so a call ends the run."""

from torch_npu._device import not_modelled


def __getattr__(name: str) -> object:
    if name.startswith("_"):
        raise AttributeError(f"kernscope's stand-in for torchair has no `{name}`")
    return not_modelled(f"torchair.{name}")
