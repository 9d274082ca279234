"""Lists of numbers in few words."""


def spans(numbers: list[int]) -> list[str]:
    """[0, 1, 2, 5] gives "0-2" and "5"."""
    present = set(numbers)
    firsts = [number for number in numbers if number - 1 not in present]
    lasts = [number for number in numbers if number + 1 not in present]
    return [str(first) if first == last else f"{first}-{last}" for first, last in zip(firsts, lasts, strict=True)]
