"""The parts of a random nest: loops, and arrays that are exactly as large as their subscripts need.

Every loop's range is known here, so an access that strays by one element leaves its allocation.
"""

import re
from dataclasses import dataclass, field
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice(Random):
    def chance(self, percent: float) -> bool:
        return self.random() * 100 < percent

    def mostly(self, usual: T, *others: T, percent: float = 75) -> T:
        return usual if self.chance(percent) else self.choice(others)


@dataclass(frozen=True)
class Loop:
    index: str
    header: str
    low: int
    high: int
    trips: int  # At most.


@dataclass
class Array:
    name: str
    element: str  # A C type.
    member: str = ""  # Or it is an array of structs, and this is the field in use.
    length: int = 1
    origin: int = 0  # The element that its pointer points to.
    aliases: list[str] = field(default_factory=list)  # Statements that give it another name.

    @property
    def type(self) -> str:
        return f"struct {self.element.replace(' ', '_')}_pair" if self.member else self.element


# One subscript of an array: multiples of loops' indices.
Dimension = list[tuple[int, Loop]]


@dataclass(frozen=True)
class View:
    """An array with the subscripts of its rows and columns, the slowest first."""

    array: Array
    subscripts: list[str]
    pitches: list[str]
    halo: int
    rows: str = ""  # A name for the array that takes each subscript in brackets of its own.

    def at(self, shifts: list[int] | None = None) -> str:
        subscripts = [
            f"{subscript} {'+' if shift > 0 else '-'} {abs(shift)}" if shift else subscript
            for subscript, shift in zip(self.subscripts, shifts or [0] * len(self.subscripts))
        ]
        if self.rows:
            return f"{self.rows}[{']['.join(subscripts)}]{self.array.member}"
        offset = ""
        for subscript, pitch in zip(subscripts, self.pitches):
            offset = f"({offset}) * {pitch} + ({subscript})" if offset else subscript
        return f"{self.array.name}[{offset or 0}]{self.array.member}"


@dataclass
class Nest:
    """What one function with one parallel loop takes and allocates."""

    dice: Dice
    index_types: list[str]
    constant_sizes: int  # In percent.
    is_aligned: bool  # Sizes and starts mostly allow wide accesses.
    nested_arrays: int  # In percent: a[i][j] for a[i * n + j].
    sizes: dict[str, int] = field(default_factory=dict)
    arrays: list[Array] = field(default_factory=list)
    names: int = 0

    @property
    def is_signed(self) -> bool:
        return set(self.index_types) <= {"int", "long"}

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def size(self, value: int, is_pitch: bool = False) -> str:
        """A constant or a parameter. A short constant pitch under a loop of unknown length would
        be refused as a race."""
        if self.dice.chance(self.constant_sizes) and (self.constant_sizes == 100 or not is_pitch):
            return str(value)
        name = self.name("n")
        self.sizes[name] = value
        return name

    def loop(self, stem: str, trips: int, is_constant: bool = False) -> Loop:
        dice, index, kind = self.dice, self.name(stem), self.dice.choice(self.index_types)
        usual = 92 if self.is_aligned else 65
        low = dice.mostly(0, 1, 1, 2, 5, 16, -3 if self.is_signed else 3, percent=usual)
        step = dice.mostly(1, 2, 3, percent=usual + 7)
        high = low + (trips - 1) * step

        def size(value: int) -> str:
            return str(value) if is_constant else self.size(value)

        if high >= 0 and not dice.chance(usual + 5) and (self.is_signed or low >= step):
            header = f"{kind} {index} = {size(high)}; {index} >= {low}; {index} -= {step}"
        elif high >= 0 and dice.chance(15):
            header = f"{kind} {index} = {low}; {index} <= {size(high)}; {index} += {step}"
        else:
            first = size(low) if low > 0 and dice.chance(30) else low
            limit = size(max(high + 1, low, 0) if trips or low >= 0 else 0)
            high = max(high, -1)
            header = f"{kind} {index} = {first}; {index} < {limit}; {index} += {step}"
        return Loop(index, header, low, max(high, low), max((high - low) // step + 1, 0))

    def loop_after(self, stem: str, outer: Loop, may_be_band: bool = True) -> Loop:
        """A loop whose range follows an outer index: a triangle or a band."""
        index, kind, i = self.name(stem), self.dice.choice(self.index_types), outer.index
        bottom, end = min(outer.low, 0), max(outer.high, 0) + 1
        first, test, low, high = self.dice.choice(
            [
                (f"{bottom}", f"< {i}", bottom, outer.high - 1),
                (f"{bottom}", f"<= {i}", bottom, outer.high),
                (f"{i} + 1", f"< {self.size(end)}", outer.low + 1, end - 1),
                (f"{i}", f"< {self.size(end)}", outer.low, end - 1),
                *[(f"{i}", f"< {i} + 19", outer.low, outer.high + 18)] * may_be_band,
            ]
        )
        header = f"{kind} {index} = {first}; {index} {test}; {index}++"
        return Loop(index, header, low, max(high, low), max(high - low + 1, 0))

    def again(self, loop: Loop) -> Loop:
        """The same range under another name."""
        index = self.name(loop.index[0])
        header = re.sub(rf"{loop.index}\b", index, loop.header)
        return Loop(index, header, loop.low, loop.high, loop.trips)

    def subscript(self, dimension: Dimension, halo: int) -> tuple[str, int, int]:
        """Its text, and its least and greatest values. With unsigned indices no part wraps."""
        low = sum(min(m * loop.low, m * loop.high) for m, loop in dimension) - halo
        high = sum(max(m * loop.low, m * loop.high) for m, loop in dimension) + halo
        shift = -low if low < 0 and (not self.is_signed or self.dice.chance(60)) else 0
        text = str(shift) if shift or all(m < 0 for m, _ in dimension) else ""
        for multiple, loop in sorted(dimension, key=lambda term: term[0] < 0):
            factor = f"{abs(multiple)} * " if abs(multiple) > 1 else ""
            text += f"{' - ' if multiple < 0 else ' + ' if text else ''}{factor}{loop.index}"
        return text, low + shift, high + shift

    def view(self, stem: str, element: str, dimensions: list[Dimension], halo: int = 0) -> View:
        """A new array, in which different subscripts name different elements."""
        dice = self.dice
        array = Array(self.name(stem), element, dice.mostly("", ".x", ".y", percent=92))
        self.arrays.append(array)
        subscripts: list[str] = []
        pitches, first, last, least, heights = [], 0, 0, 0, []
        for dimension in dimensions:
            text, low, high = self.subscript(dimension, halo)
            pitch = high - min(low, 0) + 1
            is_row = self.is_aligned and dimension is dimensions[-1]
            pitch += -pitch % 16 if is_row else dice.mostly(0, 1, 3)
            first, last = first * pitch + low, last * pitch + high
            pitches.append(self.size(pitch, is_pitch=True) if subscripts else "")
            subscripts.append(text)
            least = min(least, low)
            heights.append(high + 1)
        array.origin = max(-first, 0)
        array.origin += -array.origin % 16 if self.is_aligned else dice.mostly(0, 1, 2, 3)
        array.length = array.origin + max(last, 0) + 1
        has_rows = len(dimensions) > 1 and least == 0 and dice.chance(self.nested_arrays)
        rows = self.name_rows(array, pitches[1:], heights[0]) if has_rows else ""
        return View(array, subscripts, pitches, halo, rows)

    def name_rows(self, array: Array, pitches: list[str], height: int) -> str:
        """Declares a pointer to the array's rows, or a table of pointers to them."""
        name = f"{array.name}_rows"
        if len(pitches) == 1 and height < 20_000 and self.dice.chance(40):
            array.aliases += [
                f"{array.type} **{name} = malloc({height} * sizeof *{name});",
                f"for (long row = 0; row < {height}; row++)",
                f"    {name}[row] = {array.name} + row * {pitches[0]};",
            ]
        else:
            lengths = "".join(f"[{pitch}]" for pitch in pitches)
            array.aliases.append(f"{array.type} (*{name}){lengths} = (void *){array.name};")
        return name
