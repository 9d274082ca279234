"""What the operator should compute, for `kernscope sweep --reference`."""


def scale_rows(x, bias, alpha):
    return alpha * x.astype("float32") + (0 if bias is None else bias)
