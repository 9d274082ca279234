"""The vendor has several headers for each high-level function. Ours are generated, and each includes an umbrella."""

from collections.abc import Iterator
from pathlib import Path

from kernscope.toolchain.cache import cached, digest

_STEMS = {
    "activation": "geglu gelu logsoftmax reglu sigmoid silu simplesoftmax simple_softmax softmax softmaxflash "
    "softmax_flash softmaxflashv2 softmax_flashv2 softmaxflashv3 softmaxgrad softmax_grad swiglu swish",
    "broadcast": "broadcast",
    "filter": "dropout",
    "index": "arithprogression",
    "math": "acos acosh asin asinh atan atanh axpy ceil clamp cos cosh cumsum digamma erf erfc exp floor fmod frac "
    "lgamma log power round sign sin sinh tan tanh trunc xor",
    "normalization": "batchnorm deepnorm groupnorm layernorm layernormgrad layernorm_grad layernormgradbeta "
    "layernorm_grad_beta normalize rmsnorm welfordfinalize",
    "pad": "broadcast pad",
    "quantization": "ascend_antiquant ascend_dequant ascend_quant",
    "reduce": "mean reduce reduce_xor_sum sum",
    "select": "selectwithbytesmask",
    "sort": "sort topk",
    "transpose": "confusion_transpose transdata",
    "utils": "init_global_memory",
}
_SPELLINGS = {
    "kernel_operator.h": (("lib", "adv_api"), ("{}.h", "kernel_operator_{}_intf.h")),
    "tiling/tiling_api.h": (("lib", "adv_api", "tiling"), ("{}_tiling.h", "{}_tiling_intf.h")),
}


def single_headers() -> Path:
    """A folder for the include path."""

    def make(folder: Path) -> None:
        for name, umbrella in _forwardings():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(f'#include "{umbrella}"\n')

    return cached("headers", digest(_STEMS, _SPELLINGS), make)


def _forwardings() -> Iterator[tuple[Path, str]]:
    for umbrella, (roots, patterns) in _SPELLINGS.items():
        for family, stems in _STEMS.items():
            names = [pattern.format(stem) for stem in stems.split() for pattern in patterns]
            yield from ((Path(root, family, name), umbrella) for root in roots for name in names)
