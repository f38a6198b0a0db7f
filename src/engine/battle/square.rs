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
        let digits = letters.as_str().trim_start();
        if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let row = digits.parse::<u8>().ok().filter(|row| (1..=Grid::LONGEST_SIDE).contains(row))?;
        Some(Self::new(letter as u8 - b'a', row - 1))
    }

    pub fn letter(self) -> char {
        char::from(b'a'.saturating_add(self.column))
    }

    /// The square so far across and down from this one, which may be off the field.
    #[inline(always)]
    pub fn stepped(self, across: i8, down: i8) -> Self {
        Self::new(self.column.wrapping_add_signed(across), self.row.wrapping_add_signed(down))
    }

    /// Steps along rows and columns, or king's moves where `diagonals` count.
    #[inline]
    pub fn distance(self, other: Self, diagonals: bool) -> u8 {
        let across = self.column.abs_diff(other.column);
        let down = self.row.abs_diff(other.row);
        if diagonals { across.max(down) } else { across + down }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.letter(), u16::from(self.row) + 1)
    }
}

/// A set of squares, with a word for each row and a bit of it for each column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Squares([u32; Grid::LONGEST_SIDE as usize]);

impl Squares {
    /// False if it was there already.
    #[inline]
    pub fn insert(&mut self, square: Square) -> bool {
        let row = &mut self.0[usize::from(square.row)];
        let bit = 1 << square.column;
        let is_new = *row & bit == 0;
        *row |= bit;
        is_new
    }

    #[inline]
    pub fn remove(&mut self, square: Square) {
        self.0[usize::from(square.row)] &= !(1 << square.column);
    }

    /// In reading order.
    pub fn each(&self, mut visit: impl FnMut(Square)) {
        for (row, bits) in (0..).zip(self.0) {
            each_in_row(row, bits, &mut visit);
        }
    }

    /// Whether they and the edges of the field close the square in on its four sides.
    #[inline]
    pub fn surround(&self, grid: Grid, square: Square) -> bool {
        let is_shut = |next: Square| !grid.contains(next) || (self.0[usize::from(next.row)] >> next.column) & 1 == 1;
        Grid::STRAIGHT.iter().all(|&(across, down)| is_shut(square.stepped(across, down)))
    }

    /// The distance to the nearest of them, or 255 if there are none.
    #[inline]
    pub fn distance_from(&self, centre: Square, diagonals: bool) -> u8 {
        let mut least = u8::MAX;
        for down in 0..Grid::LONGEST_SIDE {
            if down >= least {
                break;
            }
            // The row so far below and the row so far above, taken as one.
            let row = |row: u8| self.0.get(usize::from(row)).copied().unwrap_or(0);
            let bits = row(centre.row + down) | row(centre.row.wrapping_sub(down));
            if bits != 0 {
                let to_right = (bits >> centre.column).trailing_zeros();
                let to_left = (bits << (31 - centre.column)).leading_zeros();
                let across = to_right.min(to_left) as u8;
                least = least.min(if diagonals { across.max(down) } else { across + down });
            }
        }
        least
    }

    /// Those within so many steps of a square, in a time that does not depend on how many are farther off.
    #[inline(always)]
    pub fn each_within(&self, grid: Grid, centre: Square, steps: u8, diagonals: bool, mut visit: impl FnMut(Square)) {
        let first_row = centre.row.saturating_sub(steps);
        let end_row = centre.row.saturating_add(steps).saturating_add(1).min(grid.rows);
        for row in first_row..end_row {
            let bits = self.0[usize::from(row)];
            if bits == 0 {
                continue;
            }
            // Without diagonals, the steps taken to reach the row are not left for going along it.
            let steps_taken = u8::from(!diagonals) * row.abs_diff(centre.row);
            let aside = (steps - steps_taken).min(Grid::LONGEST_SIDE);
            let first_column = centre.column.saturating_sub(aside);
            let last_column = centre.column + aside;
            let columns = ((2_u64 << last_column) - (1 << first_column)) as u32;
            each_in_row(row, bits & columns, &mut visit);
        }
    }
}

#[inline(always)]
fn each_in_row(row: u8, mut bits: u32, visit: &mut impl FnMut(Square)) {
    while bits != 0 {
        visit(Square::new(bits.trailing_zeros() as u8, row));
        bits &= bits - 1;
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
        let steps = if diagonals { Self::ALL_ROUND } else { Self::STRAIGHT };
        steps.iter().map(move |&(across, down)| square.stepped(across, down)).filter(move |next| self.contains(*next))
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
    fn the_squares_within_some_steps_are_those_at_no_greater_distance() {
        let grid = Grid::parse("26x26").unwrap();
        let mut all = Squares::default();
        assert!(grid.squares().all(|square| all.insert(square)));
        for centre in ["a1", "z26", "m2", "z1"].map(|name| Square::parse(name).unwrap()) {
            for steps in [0, 1, 3, 30, 255] {
                for diagonals in [false, true] {
                    let mut near = Vec::new();
                    all.each_within(grid, centre, steps, diagonals, |square| near.push(square));
                    let expected: Vec<_> =
                        grid.squares().filter(|it| it.distance(centre, diagonals) <= steps).collect();
                    assert_eq!(near, expected);
                }
            }
        }
    }

    #[test]
    fn the_distance_to_a_set_is_that_to_its_nearest_square() {
        let members = ["a1", "z3", "m26", "k9"].map(|name| Square::parse(name).unwrap());
        let mut set = Squares::default();
        assert!(members.iter().all(|square| set.insert(*square)));
        for square in Grid::parse("26x26").unwrap().squares() {
            for diagonals in [false, true] {
                let nearest = members.iter().map(|member| member.distance(square, diagonals)).min();
                assert_eq!(Some(set.distance_from(square, diagonals)), nearest);
            }
        }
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
