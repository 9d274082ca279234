"""kernscope's stand-in for torch_npu. It runs in the user's Python, so it imports nothing of kernscope."""


def _autoload() -> None:
    """torch calls this at the end of its own import, which may come in the middle of ours."""


import torch  # noqa: E402

from . import _device, npu  # noqa: E402

__version__ = str(torch.__version__)
_PLAIN_FORMATS = (0, 2, 30)  # NCHW, ND and NCDHW


def get_npu_format(tensor: torch.Tensor) -> int:
    return 2


def npu_format_cast(tensor: torch.Tensor, acl_format: int) -> torch.Tensor:
    if acl_format not in _PLAIN_FORMATS:
        _device.unsupported(f"a PyTorch tensor in the format {int(acl_format)}")
    return tensor


def __getattr__(name: str) -> object:
    if name.startswith("npu_"):
        return _device.not_modelled(f"torch_npu.{name}")
    raise AttributeError(f"kernscope's stand-in for torch_npu has no `{name}`")


_device.register(npu)
