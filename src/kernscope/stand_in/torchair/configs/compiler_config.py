"""For `from torchair.configs.compiler_config import CompilerConfig`."""

from torch_npu._device import not_modelled

CompilerConfig = not_modelled("torchair.CompilerConfig")
