"""The single-operator API: `aclnnXxxGetWorkspaceSize` and `aclnnXxx`, generated from an operator's definition."""

from kernscope.operators.aclnn.library import calling_options, opapi_folder

__all__ = ["calling_options", "opapi_folder"]
