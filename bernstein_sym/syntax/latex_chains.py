"""Find the links of a displayed formula: which expression is compared with which, and whether that is asserted.

Where the layout leaves a doubt, a "refused" token is put on the side that it touches.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from .latex_layout import units
from .latex_parser import APPLIED
from .latex_symbols import GAP, LINKS
from .parser import Token

_OPERATORS = {"+", "-", "*", "/"}
_CONDITION = re.compile(
    r"(?:for|if|when|whenever|provided|assuming|given|such that|s\.t\.?|subject to)"
    r"(?: (?:all|any|every|each|that))?(?: real)?(?: |$)"
)
_QUALIFIER = re.compile(
    r"(?:unless|otherwise|else|on|a\.s|a\.e|w\.p|w\.h\.p|almost|with (?:high )?probability|up to)\b"
)
_IMPLICATION = re.compile(
    r"(?:iff|if and only if|only if|implies|(?:which|this) implies|or|then|is equivalent to|vs\.?|versus)$"
)
_CONNECTIVE = re.compile(
    r"(?:and ?)?(?:so|so that|hence|thus|therefore|but|while|whereas|i\.e|that is|whence|giving|)$"
)
_LEAD_IN = re.compile(r"(?::|\)|\.|\b(?:get|have|obtain|gives|yields|so|and|then)) *$")
_REMARK = re.compile(r"(?:by|since|because|using|from|as|see|with equality)\b")
_OTHER_ARITHMETIC = re.compile(r"\b(?:mod|modulo|base|binary|GF|million|billion|thousand|percent|false|wrong)\b")


class Role(Enum):
    CLAIM = auto()
    CONDITION = auto()  # after "for all" or "if"
    WHERE = auto()  # after "where" or "with": a condition, or a value that is asserted
    REMARK = auto()


@dataclass
class Link:
    left: list[Token]
    sign: Token
    right: list[Token]
    role: Role
    label: str
    conditions: list[list[Token]]
    doubt: str  # why the author may not be asserting it


@dataclass
class _Piece:
    """One chain, condition or remark."""

    role: Role
    after: str  # what parts it from the piece before: "row", "comma", "gap", "column", "and" or "word"
    units: list[list[Token]] = field(default_factory=list)

    @property
    def has_link(self) -> bool:
        return any(unit[0].kind in LINKS for unit in self.units)

    @property
    def is_unfinished(self) -> bool:
        return not self.units or self.units[-1][0].kind in LINKS or self.units[-1][0].kind in (*_OPERATORS, "^", "_")


@dataclass
class _Row:
    pieces: list[_Piece] = field(default_factory=lambda: [_Piece(Role.CLAIM, "row")])
    label: str = ""
    is_indented: bool = False  # nothing stands before its first `&`
    is_aligned: bool = False  # it has an `&`
    is_closed: bool = False  # it ends in punctuation
    doubt: str = ""

    def start(self, role: Role, after: str) -> _Piece:
        if self.pieces[-1].units or self.pieces[-1].role is not Role.CLAIM:
            self.pieces.append(_Piece(role, after))
        else:
            self.pieces[-1].role = role
        return self.pieces[-1]

    def of_role(self, *roles: Role) -> list[_Piece]:
        return [piece for piece in self.pieces if piece.role in roles and piece.units]


def links_of(tokens: list[Token]) -> tuple[list[Link], list[Token]]:
    """Every link outside brackets; and the first token of each part that belongs to no link or condition."""
    rows = [_Row()]
    lines: list[list[list[Token]]] = [[]]
    for unit in units(tokens):
        if unit[0].kind == "row":
            rows.append(_Row())
            lines.append([])
        elif unit[0].kind == "label":
            rows[-1].label = unit[0].typed
        else:
            lines[-1].append(unit if len(unit) == 1 else [token for token in unit if token.kind != "label"])
    row_of: dict[int, _Row] = {}
    for row, line in zip(rows, lines, strict=True):
        _split(row, line)
        _find_bounds(row)
        _doubt_lists(row)
        row_of |= {id(unit): row for piece in row.pieces for unit in piece.units}
    _join_rows(rows)
    doubt = next((row.doubt for row in rows if row.doubt), "")
    if any(_changes_arithmetic(token) for token in tokens):
        doubt = "a remark beside it changes what the numbers mean"
    return _links(rows, row_of, doubt)


def _links(rows: list[_Row], row_of: dict[int, _Row], doubt: str) -> tuple[list[Link], list[Token]]:
    claiming = {
        id(row_of[id(unit)])
        for row in rows
        for piece in row.of_role(Role.CLAIM)
        for unit in piece.units
        if id(unit) in row_of
    }
    last = max((index for index, row in enumerate(rows) if id(row) in claiming), default=0)
    # A condition on the last line, or on a line of its own, is said of the whole formula.
    general = [row for index, row in enumerate(rows) if index == last or id(row) not in claiming]
    shared = [tokens for row in general for tokens in _conditions(row)]
    only_label = labels[0] if len(labels := [row.label for row in rows if row.label]) == 1 else ""
    links, strays = [], []
    for piece in (piece for row in rows for piece in row.pieces if piece.units):
        sides: list[list[Token]] = [[]]
        signs = []
        for unit in piece.units:
            if unit[0].kind in LINKS:
                signs.append(unit)
                sides.append([])
            else:
                sides[-1] += unit
        if not signs and piece.role is Role.CLAIM:
            strays.append(piece.units[0][0])
        for sign, (left, right) in zip(signs, pairwise(sides), strict=True):
            row = row_of[id(sign)]
            own = [] if row is rows[last] else _conditions(row)
            links.append(
                Link(left, sign[0], right, piece.role, row.label or only_label, shared + own if own else shared, doubt)
            )
    return links, strays


def _conditions(row: _Row) -> list[list[Token]]:
    return [[token for unit in piece.units for token in unit] for piece in row.of_role(Role.CONDITION, Role.WHERE)]


def _changes_arithmetic(token: Token) -> bool:
    return token.kind == "modulo" or (token.kind in ("text", "word") and bool(_OTHER_ARITHMETIC.search(token.typed)))


def _split(row: _Row, line: list[list[Token]]) -> None:
    columns = 0
    pending = line[::-1]
    while pending:
        unit, piece = pending.pop(), row.pieces[-1]
        first = unit[0]
        if first.kind == "&":
            columns += 1
            row.is_indented |= not row.is_aligned and len(row.pieces) == 1 and not piece.units
            row.is_aligned = True
            continue
        following = pending[-1][0] if pending else None
        is_apart = columns > 0 or first.space >= GAP
        row.is_closed = first.kind in (",", ";")
        if first.kind == "text" and _read_words(row, first, is_apart, following):
            pass
        elif first.kind == "implies":
            row.doubt = "what stands around an implication need not be asserted"
            row.start(Role.CLAIM, "word")
        elif first.kind in ("forall", "exists"):
            row.start(Role.CONDITION, "word").units += (
                [] if first.kind == "forall" else [_refusal(first, "`there exists`")]
            )
        elif first.kind in (",", ";"):
            if piece.role is not Role.CONDITION or first.kind == ";":
                row.start(piece.role, "comma" if first.kind == "," else "word")
            else:
                piece.units.append(unit)
        elif (role := _bracketed_aside(unit, piece, is_apart, following)) is not None:
            inside = units(unit[1:-1])
            if role is Role.REMARK and not piece.units and len(row.pieces) == 1:
                continue  # it numbers the line
            row.start(role, "word")
            pending += inside[::-1]
        else:
            _append(row, unit, columns if is_apart else None)
        columns = 0


def _append(row: _Row, unit: list[Token], columns: int | None) -> None:
    """Add to the last piece, unless it is set apart from that, by so many `&` or by a gap."""
    piece, kind = row.pieces[-1], unit[0].kind
    if columns is not None and not piece.is_unfinished:
        starts_statement = kind not in LINKS and kind not in _OPERATORS
        if starts_statement or (kind in LINKS and columns > 1 and piece.has_link):
            piece = row.start(piece.role, "column" if columns else "gap")
        elif kind == "-" and piece.has_link:
            piece.units.append(_refusal(unit[0], "whether this minus sign goes on or starts anew"))
    piece.units.append(unit)


def _read_words(row: _Row, token: Token, is_apart: bool, following: Token | None) -> bool:
    """Act on words that part or qualify statements. False for those that are part of an expression."""
    piece = row.pieces[-1]
    words = " ".join(token.typed.lower().split()).strip("()[],.;: ")
    is_operand = (
        following is not None
        and following.space < GAP
        and following.kind in (*LINKS, *_OPERATORS, "^", "_")
        and following.kind != "-"
    )
    if _IMPLICATION.match(words):
        row.doubt = f"what stands around `{words}` need not be asserted"
        row.start(Role.CLAIM, "word")
    elif _CONNECTIVE.match(words):
        is_list = words in ("and", "")
        row.start(piece.role if is_list else Role.CLAIM, "and" if is_list else "word")
    elif (match := _CONDITION.match(words.removeprefix("and "))) or _QUALIFIER.match(words):
        is_plain = match is not None and match.end() == len(match.string)
        row.start(Role.CONDITION, "word").units += [] if is_plain else [_refusal(token, f"the condition `{words}`")]
    elif words in ("where", "with"):
        row.start(Role.WHERE, "word")
    elif piece.role is Role.CONDITION or (piece.units and piece.is_unfinished and piece.role is Role.CLAIM):
        return False
    elif len(row.pieces) == 1 and not piece.units:
        if following is None or following.space >= GAP or _LEAD_IN.search(token.typed):
            return not is_operand
        return following.kind == "&" and " " in token.typed.strip()
    elif piece.role is Role.REMARK or _REMARK.match(words) or token.typed.lstrip().startswith(("(", "[", ",", ".")):
        row.start(Role.CONDITION if _CONDITION.fullmatch(words.rpartition(" ")[2]) else Role.REMARK, "word")
    elif (is_apart or not piece.units) and not is_operand and (following is None or following.kind != "&"):
        row.start(Role.CLAIM if token.typed.rstrip().endswith(":") else Role.REMARK, "word")
    else:
        return False
    return True


def _bracketed_aside(unit: list[Token], piece: _Piece, is_apart: bool, following: Token | None) -> Role | None:
    """The role of a bracket that is a label, a remark or a condition, and not a factor."""
    if unit[0].kind not in ("(", "[") or len(unit) < 3 or unit[-1].kind not in (")", "]"):
        return None
    is_followed = following is not None and following.kind not in (",", ";", "&") and following.space < GAP
    if is_followed or (piece.units and piece.is_unfinished):
        return None
    if unit[1].kind == "text" and (is_apart or " " in unit[1].typed):
        return Role.REMARK
    if unit[1].kind == "forall" or any(inner[0].kind in LINKS for inner in units(unit[1:-1])):
        return Role.CONDITION if is_apart or (not piece.units and piece.after != "row") else None
    is_label = len(unit) == 3 or all(token.typed in ("i", "v", "x", "*") for token in unit[1:-1])
    leads_line = not piece.units and following is not None and following.kind not in ("&", *LINKS)
    return Role.REMARK if is_label and (leads_line or (is_apart and piece.units)) else None


def _find_bounds(row: _Row) -> None:
    r"""In `e^x \ge 1 + x, \quad x \ge 0` the second part bounds a letter of the first: it is a condition."""
    claims = row.of_role(Role.CLAIM)
    if len(claims) < 2 or not claims[0].has_link:
        return
    letters = {token.typed for unit in claims[0].units for token in unit if token.kind == "name"}
    for piece in claims[1:]:
        kinds = [unit[0].kind for unit in piece.units]
        names = [token.typed for unit in piece.units for token in unit if token.kind == "name"]
        if (
            piece.after in ("word", "and")
            or {"==", "≈", "defines", "other"} & set(kinds)
            or not APPLIED.isdisjoint(names)
        ):
            continue
        ends = [True, *(kind in LINKS or kind in ("|", "_", "mark") for kind in kinds), True]
        is_listed = piece is not claims[-1] and kinds == ["name"]
        if any(
            kind == "name"
            and ends[at]
            and ends[at + 2]
            and (piece.has_link or is_listed)
            and piece.units[at][0].typed in letters
            and names.count(piece.units[at][0].typed) == 1
            for at, kind in enumerate(kinds)
        ):
            piece.role = Role.CONDITION
    for one, other in pairwise(claims[1:]):
        if one.role is other.role is Role.CONDITION and not one.has_link:  # a, b > 0
            other.units[:0], one.units = [*one.units, [Token(",", ",", one.units[0][0].at)]], []


def _doubt_lists(row: _Row) -> None:
    """In `x, y = 1, 2` no two neighbours are compared."""
    for one, other in pairwise(row.of_role(Role.CLAIM, Role.WHERE, Role.REMARK)):
        if other.after != "word" and one.role is other.role and not (one.has_link and other.has_link):
            _doubt(one, other, "whether this is one expression, a list or two statements")


def _doubt(one: _Piece, other: _Piece, what: str) -> None:
    refusal = _refusal(other.units[0][0], what)
    one.units.append(refusal)
    other.units.insert(0, refusal[:])


def _refusal(token: Token, what: str) -> list[Token]:
    reason = f"it is unclear {what}" if what.startswith("whether") else f"{what} cannot be read as a formula"
    return [Token("refused", reason, token.at)]


def _join_rows(rows: list[_Row]) -> None:
    """Move each row that goes on from the one above into that row's chain."""
    above: _Row | None = None
    chain: _Piece | None = None  # the one that the next row may continue
    has_left = False
    for row in rows:
        claims = row.of_role(Role.CLAIM)
        if not claims:
            continue
        piece, current = claims[0], claims[0]
        if above is not None and piece is row.pieces[0]:
            kind, last = piece.units[0][0].kind, chain or above.of_role(Role.CLAIM)[-1]
            own_left = kind == "-" and piece.has_link and last.has_link and not row.is_indented
            if last.is_unfinished or kind in LINKS or (kind in _OPERATORS and not own_left):
                if chain is None:
                    _doubt(last, piece, "whether this row goes on from the first statement above or the last")
                else:
                    has_left |= kind in LINKS
                    chain.units += piece.units
                    piece.units, current = [], chain
            elif not above.is_closed and (
                not (piece.has_link and last.has_link)
                or (own_left and not row.is_aligned)
                or (row.is_indented and has_left)
            ):
                _doubt(last, piece, "whether this row goes on from the one above")
        if current is piece:
            has_left = row.is_aligned and not row.is_indented
        afters = {claim.after for claim in claims[1:]}
        chain = current if afters <= {"column"} else claims[-1] if afters == {"word"} else None
        above = row
