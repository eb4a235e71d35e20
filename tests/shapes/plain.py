"""The shape rules, spelled out on dictionaries from (layer, quadrant) to a two-letter part."""


def read(code):
    return {
        (layer, q): text[2 * q : 2 * q + 2]
        for layer, text in enumerate(code.split(":"))
        for q in range(4)
        if text[2 * q] != "-"
    }


def write(parts):
    layers = range(height(parts) or 1)
    return ":".join("".join(parts.get((i, q), "--") for q in range(4)) for i in layers)


def height(parts):
    return max((layer + 1 for layer, _ in parts), default=0)


def spread(cells, neighbours):
    found, waiting = set(cells), list(cells)
    while waiting:
        new = set(neighbours(*waiting.pop())) - found
        found |= new
        waiting += new
    return found


def is_crystal(parts, cell):
    return parts.get(cell, "--")[0] == "c"


def joined(parts, layer, q):
    beside = [(layer, (q + 1) % 4), (layer, (q - 1) % 4)]
    return [c for c in beside if c in parts and "P-" not in (parts[c], parts[layer, q])]


def held(parts):
    def holds(layer, q):
        above = [(layer + 1, q)] * ((layer + 1, q) in parts)
        hanging = is_crystal(parts, (layer, q)) and is_crystal(parts, (layer - 1, q))
        return above + joined(parts, layer, q) + [(layer - 1, q)] * hanging

    return spread([cell for cell in parts if cell[0] == 0], holds)


def gravity(parts):
    firm = held(parts)
    parts = {c: part for c, part in parts.items() if c in firm or part[0] != "c"}
    firm = held(parts)
    result = {cell: parts[cell] for cell in firm}
    loose = {cell: part for cell, part in parts.items() if cell not in firm}
    while loose:
        group = spread([min(loose)], lambda layer, q: joined(loose, layer, q))
        layer = min(group)[0]
        while layer > 0 and not any((layer - 1, q) in result for _, q in group):
            layer -= 1
        result.update({(layer, cell[1]): loose.pop(cell) for cell in group})
    return result


def shatter(parts, cells):
    def touching(layer, q):
        around = [(layer, (q + 1) % 4), (layer, (q - 1) % 4), (layer + 1, q), (layer - 1, q)]
        return [cell for cell in around if is_crystal(parts, cell)]

    broken = spread([cell for cell in cells if is_crystal(parts, cell)], touching)
    return {cell: part for cell, part in parts.items() if cell not in broken}


def rotate(parts, turns):
    return {(layer, (q + turns) % 4): part for (layer, q), part in parts.items()}


def cut(parts):
    parts = shatter(parts, [(i, q) for i, q in parts if is_crystal(parts, (i, 3 - q))])
    return [gravity({c: p for c, p in parts.items() if c[1] in half}) for half in ((2, 3), (0, 1))]


def swap(first, second):
    (west, east), (other_west, other_east) = cut(first), cut(second)
    return [east | other_west, other_east | west]


def raised(parts, layers):
    return {(layer + layers, q): part for (layer, q), part in parts.items()}


def trimmed(parts):
    return {cell: part for cell, part in parts.items() if cell[0] < 4}


def stack(bottom, top):
    return trimmed(gravity(bottom | raised(top, height(bottom) + 1)))


def pin_push(parts):
    pushed = raised(parts, 1) | {cell: "P-" for cell in parts if cell[0] == 0}
    return gravity(trimmed(shatter(pushed, [(4, q) for q in range(4)])))


def paint(parts, colour):
    top = height(parts) - 1
    return {c: p[0] + colour if c[0] == top and p[0] not in "Pc" else p for c, p in parts.items()}


def crystal(parts, colour):
    everywhere = {(layer, q): "c" + colour for layer in range(height(parts)) for q in range(4)}
    return everywhere | {cell: part for cell, part in parts.items() if part != "P-"}
