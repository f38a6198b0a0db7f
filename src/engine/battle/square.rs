//! Squares, and the grid and edges of the field.

use std::fmt;

use crate::words::worded;

/// A square of the field, counted from 0 at the top left. Squares sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    pub row: u8,
    pub column: u8,
}

impl Square {
    pub const fn new(column: u8, row: u8) -> Self {
        Self { row, column }
    }

    /// Reads a name such as `b3` or `B 3`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut letters = text.trim().chars();
        let letter = letters.next().filter(char::is_ascii_alphabetic)?.to_ascii_lowercase();
        let digits = Some(letters.as_str().trim_start()).filter(|rest| rest.bytes().all(|b| b.is_ascii_digit()))?;
        let row = digits.parse::<u8>().ok().filter(|row| (1..=Grid::LONGEST_SIDE).contains(row))?;
        Some(Self::new(letter as u8 - b'a', row - 1))
    }

    pub fn letter(self) -> char {
        char::from(b'a'.saturating_add(self.column))
    }

    /// Steps along rows and columns, or king's moves where `diagonals` count.
    #[inline]
    pub fn distance(self, other: Self, diagonals: bool) -> u8 {
        let (across, down) = (self.column.abs_diff(other.column), self.row.abs_diff(other.row));
        if diagonals { across.max(down) } else { across + down }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.letter(), u16::from(self.row) + 1)
    }
}

worded! {
    /// The edge of the field that a side calls its own.
    pub enum Edge {
        Top = "top" | "north" | "up",
        Bottom = "bottom" | "south" | "down",
        Left = "left" | "west",
        Right = "right" | "east",
    }
}

impl Edge {
    pub fn opposite(self) -> Self {
        match self {
            Self::Top => Self::Bottom,
            Self::Bottom => Self::Top,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// The size of the field in squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    columns: u8,
    rows: u8,
}

impl Grid {
    pub const LONGEST_SIDE: u8 = 26;
    /// The steps to a square's neighbours, across and down, in reading order.
    pub const STRAIGHT: &'static [(i8, i8)] = &[(0, -1), (-1, 0), (1, 0), (0, 1)];
    pub const ALL_ROUND: &'static [(i8, i8)] = &[(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

    /// `None` if the field is empty or over 26 squares either way.
    pub fn new(columns: usize, rows: usize) -> Option<Self> {
        let side = |n: usize| u8::try_from(n).ok().filter(|n| (1..=Self::LONGEST_SIDE).contains(n));
        Some(Self { columns: side(columns)?, rows: side(rows)? })
    }

    /// Reads `5x3`: columns, then rows.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_lowercase().replace("by", "x");
        let (columns, rows) = text.split_once(['x', '×', '*'])?;
        Self::new(columns.trim().parse().ok()?, rows.trim().parse().ok()?)
    }

    pub fn columns(self) -> u8 {
        self.columns
    }

    pub fn rows(self) -> u8 {
        self.rows
    }

    #[inline]
    pub fn contains(self, square: Square) -> bool {
        square.column < self.columns && square.row < self.rows
    }

    /// The square's place in reading order.
    #[inline]
    pub fn index(self, square: Square) -> usize {
        usize::from(square.row) * usize::from(self.columns) + usize::from(square.column)
    }

    /// Every square, in reading order.
    pub fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.rows).flat_map(move |row| (0..self.columns).map(move |column| Square::new(column, row)))
    }

    /// The squares next to this one, in reading order.
    #[inline]
    pub fn neighbours(self, square: Square, diagonals: bool) -> impl Iterator<Item = Square> {
        (if diagonals { Self::ALL_ROUND } else { Self::STRAIGHT })
            .iter()
            .map(move |&(x, y)| Square::new(square.column.wrapping_add_signed(x), square.row.wrapping_add_signed(y)))
            .filter(move |next| self.contains(*next))
    }

    /// How many squares lie between this one and the edge.
    #[inline]
    pub fn depth(self, square: Square, edge: Edge) -> u8 {
        match edge {
            Edge::Top => square.row,
            Edge::Bottom => self.rows - 1 - square.row,
            Edge::Left => square.column,
            Edge::Right => self.columns - 1 - square.column,
        }
    }

    /// The square's file, counted from the left hand of an army that stands on the edge.
    pub fn file(self, square: Square, edge: Edge) -> u8 {
        let left_hand = match edge {
            Edge::Top => Edge::Right,
            Edge::Bottom => Edge::Left,
            Edge::Left => Edge::Top,
            Edge::Right => Edge::Bottom,
        };
        self.depth(square, left_hand)
    }

    /// The length of the edge in squares.
    pub fn frontage(self, edge: Edge) -> u8 {
        if matches!(edge, Edge::Top | Edge::Bottom) { self.columns } else { self.rows }
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.columns, self.rows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squares_are_named_from_the_top_left() {
        assert_eq!(Square::parse(" B 3"), Some(Square::new(1, 2)));
        assert_eq!(Square::new(25, 25).to_string(), "z26");
        assert_eq!(["b0", "b27", "3b", "b", "b+1", "é1"].map(Square::parse), [None; 6]);
    }

    #[test]
    fn a_corner_has_two_neighbours_or_three_with_diagonals() {
        let grid = Grid::parse("5 x 3").unwrap();
        let names =
            |diagonals| grid.neighbours(Square::new(0, 0), diagonals).map(|s| s.to_string()).collect::<Vec<_>>();
        assert_eq!(names(false), ["b1", "a2"]);
        assert_eq!(names(true), ["b1", "a2", "b2"]);
    }
}
