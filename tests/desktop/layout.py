"""What a page can be asked about where its parts lie."""


def overlapping(first, second):
    boxes = f"[$('{first}'), $('{second}')].map((part) => part.getBoundingClientRect())"
    return f"(([a, b]) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)({boxes})"


def above(first, second):
    return f"$('{first}').getBoundingClientRect().bottom <= $('{second}').getBoundingClientRect().top"
