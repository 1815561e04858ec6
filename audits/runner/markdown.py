"""Tables and figures, as both pages write them."""

HEADER = "<!-- Written by `audits/run --pages`. Edit audits/rows.toml or audits/runner. -->\n"


def table(columns: list[str], lines: list[list[str]]) -> str:
    lines = [columns, ["---"] * len(columns), *lines]
    return "".join(
        f"| {' | '.join(cell.replace('|', '&#124;') for cell in line)} |\n" for line in lines
    )


def rate(share: float) -> str:
    if share == 0 or share >= 0.001:
        return f"{share * 100:.3g}%"
    return f"{share:.1e}".replace(".0e", "e").replace("e-0", "e-")


def times(ratio: float) -> str:
    figure = f"{float(f'{ratio:.2g}'):,.0f}" if ratio >= 10 else f"{ratio:#.2g}".rstrip(".")
    return figure + "\N{MULTIPLICATION SIGN}"
