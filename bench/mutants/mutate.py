"""Finds the mutants of a source file: each changes one operator, or deletes one statement."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import tree_sitter_python
import tree_sitter_rust
from tree_sitter import Language, Node, Parser

PARSERS = {
    ".rs": Parser(Language(tree_sitter_rust.language())),
    ".py": Parser(Language(tree_sitter_python.language())),
}
# What each operator becomes. An assignment such as `+=` changes as its operator does.
COMPARISONS = {"==": "!=", "!=": "==", "<": "== > <=", ">": "== < >=", "<=": ">", ">=": "<"}
LOGIC = {"&&": "||", "||": "&&", "and": "or", "or": "and"}
ARITHMETIC = {"+": "- *", "-": "+ /", "*": "+ /", "/": "% *", "//": "% *", "%": "/ +"}
BITS = {"<<": ">>", ">>": "<<", "&": "| ^", "|": "& ^", "^": "& |"}
ASSIGNMENTS = {
    f"{old}=": " ".join(f"{one}=" for one in new.split())
    for old, new in (ARITHMETIC | BITS).items()
}
CHANGES = COMPARISONS | LOGIC | ARITHMETIC | BITS | ASSIGNMENTS
BINARY = {"binary_expression", "binary_operator", "boolean_operator", "comparison_operator"}
UPDATES = {"compound_assignment_expr", "augmented_assignment"}
UNARY = {"unary_expression", "unary_operator", "not_operator"}
DELETABLE = UPDATES | {"assignment_expression", "call_expression", "assignment", "call"}


@dataclass(frozen=True)
class Mutant:
    file: Path
    # Where its function or macro begins, and the bytes that it replaces.
    function: int
    start: int
    end: int
    old: bytes
    new: bytes
    line: int
    is_statement: bool

    def __str__(self) -> str:
        old, new = (" ".join(text.decode().split()) for text in (self.old, self.new))
        return f"{self.file.name}:{self.line}: `{old}` becomes `{new}`"


def mutants_of(file: Path, source: bytes) -> list[Mutant]:
    """They are in the order of the source, with an outer expression before those inside it."""
    found = []
    for node, function in nodes(PARSERS[file.suffix], source, 0, len(source), None):
        start, end = node.start_byte, node.end_byte
        is_statement = node.type in UPDATES or node.type == "expression_statement"
        for new in changes(node, source, b"pass" if file.suffix == ".py" else b""):
            line = source.count(b"\n", 0, start) + 1
            old = source[start:end]
            found.append(Mutant(file, function, start, end, old, new, line, is_statement))
    return found


def nodes(
    parser: Parser, source: bytes, start: int, end: int, function: int | None
) -> Iterator[tuple[Node, int]]:
    """Each node of this range that is in a function or a macro, with the start of that."""

    def walk(node: Node, function: int | None) -> Iterator[tuple[Node, int]]:
        if node.type == "macro_rule" and (body := node.child_by_field_name("right")):
            yield from nodes(
                parser, source, body.start_byte + 1, body.end_byte - 1, body.start_byte
            )
            return
        if node.type in {"function_item", "function_definition"}:
            function = node.start_byte
        if function is not None and not node.has_error:
            yield node, function
        name = node.child_by_field_name("name") if node.type == "mod_item" else None
        if node.type != "type" and not (name and b"test" in (name.text or b"")):
            for child in node.children:
                yield from walk(child, function)

    # A macro's body parses as code once its variables are plain names.
    text = b" " * start + source[start:end].replace(b"$", b"_")
    return walk(parser.parse(text).root_node, function)


def changes(node: Node, source: bytes, nothing: bytes) -> Iterator[bytes]:
    if node.type in BINARY | UPDATES and node.child_count == 3:
        operator = node.children[1]
        before = source[node.start_byte : operator.start_byte]
        for new in CHANGES.get(operator.type, "").split():
            yield before + new.encode() + source[operator.end_byte : node.end_byte]
    elif node.type in UNARY and node.children[0].type in {"!", "-", "not", "~"}:
        yield source[node.children[1].start_byte : node.end_byte]
    elif node.type == "expression_statement" and node.children[0].type in DELETABLE:
        yield nothing


# What goes before and after a mutant's own text, given its number.
Wrap = Callable[[int, Mutant], tuple[bytes, bytes]]


def embed(source: bytes, mutants: dict[int, Mutant], wrap: Wrap) -> tuple[bytes, dict[int, range]]:
    """Puts all of a file's mutants in its source. Returns the bytes that each then spans, too."""
    inserts = []
    for number, mutant in mutants.items():
        before, after = wrap(number, mutant)
        # At one place, inner mutants end first, and then outer ones begin first.
        inserts.append((mutant.start, 1, number, number, before))
        inserts.append((mutant.end, 0, -number, number, after))
    text, done, starts, spans = bytearray(), 0, {}, {}
    for place, is_start, _, number, insert in sorted(inserts):
        text += source[done:place]
        if is_start:
            starts[number] = len(text)
        text += insert
        spans[number], done = range(starts[number], len(text)), place
    return bytes(text) + source[done:], spans
