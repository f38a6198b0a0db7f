//! Moving, relabelling, adding and deleting shapes so that they show a position.

use std::collections::{BTreeMap, BTreeSet};

use super::colour_for;
use super::figure::could_be_stretched;
use super::formation::{self, holds, overlap};
use super::wording::Wording;
use super::{FixedShape, Token, dots, lookalikes, stars, stencil};
use crate::engine::battle::{Arm, Ground, Setup, SideId, Square, Troops};
use crate::sorting::ColdSort;
use crate::workbook::board::memory::Owner;
use crate::workbook::board::outline::OutlineFamily;
use crate::workbook::board::write::FieldedUnit;
use crate::workbook::board::{Board, BoardMemory, Counter, Medium};
use crate::xlsx::{self, EMU_PER_PIXEL, Edit, Emu, Point, Rect, ShapeId, Size};

/// A counter that is ready to be put in its place.
struct ReadyCounter<'a> {
    id: ShapeId,
    /// The room that it needs.
    size: Size,
    /// Its square and box until now, unless it is new.
    was: Option<(Square, Rect)>,
    /// What to call it should its size change what it is taken for, unless its words settle that.
    sure_name: Option<String>,
    /// The size of the shape itself.
    own_size: Size,
    /// It is a rectangle that a wider column could turn into another arm.
    is_elastic: bool,
    /// If it is a row of dots, each of them and how far it is from the middle.
    dots: Vec<(ShapeId, Point)>,
    unit: &'a FieldedUnit<'a>,
}

struct CounterWriter<'a, 'b> {
    board: &'a Board,
    setup: &'a Setup,
    memory: &'a mut BoardMemory,
    edit: &'a mut Edit<'b>,
    fixtures: Vec<FixedShape>,
}

pub fn write(
    board: &Board,
    setup: &Setup,
    standing: &[FieldedUnit],
    ground: &[(Square, Ground)],
    memory: &mut BoardMemory,
    edit: &mut Edit,
) -> Result<(), xlsx::XlsxError> {
    let source = &board.source;
    source.drawing.renames.iter().for_each(|(id, name)| edit.set_shape_name(*id, name));
    let kept: BTreeSet<ShapeId> = standing.iter().filter_map(|unit| Some(unit.token?.1.shape.id)).collect();
    let gone = source.tokens.iter().flatten().filter(|token| !kept.contains(&token.shape.id));
    gone.flat_map(|token| token.dots.iter().chain([&token.shape])).for_each(|shape| edit.delete_shape(shape.id));
    memory.owners.retain(|owner| owner.nation.is_none());

    let mut writer = CounterWriter { board, setup, memory, edit, fixtures: source.drawing.fixtures.clone() };
    ground.iter().try_for_each(|(square, ground)| writer.draw_terrain(*square, *ground))?;
    let mut wings = BTreeMap::<Square, Vec<&FieldedUnit>>::new();
    standing.iter().for_each(|unit| wings.entry(unit.square).or_default().push(unit));
    for (square, wing) in &wings {
        let drawn = wing.iter().filter(|unit| unit.medium == Medium::Drawn);
        let pieces = drawn.map(|unit| writer.piece(unit, wing)).collect::<Result<Vec<_>, _>>()?;
        writer.place(*square, pieces, wing.iter().any(|unit| unit.medium == Medium::Typed));
    }
    writer.stars(standing)
}

impl<'a> CounterWriter<'a, '_> {
    fn rect(&self, square: Square) -> Rect {
        self.board.source.field.rect(square, &self.board.source.geometry)
    }

    fn size_of(&self, square: Square) -> Size {
        Size { width: self.rect(square).width(), height: self.rect(square).height() }
    }

    /// Along the foot of the square from the right, and on upwards.
    fn draw_terrain(&mut self, square: Square, ground: Ground) -> Result<(), xlsx::XlsxError> {
        let rect = self.rect(square);
        let gap = 2 * EMU_PER_PIXEL;
        for terrain in self.board.source.words.terrains.parts(ground) {
            let mut shape = stencil::terrain(terrain, self.size_of(square));
            let Size { width, height } = shape.size;
            let spot = |(up, back): (i64, i64)| Point {
                x: rect.right - gap - width / 2 - back * width / 8,
                y: rect.bottom - gap - height / 2 - up * (height + gap),
            };
            let is_free = |centre: &Point| {
                let bounds = Rect::around(*centre, shape.size);
                holds(rect, bounds)
                    && !self.fixtures.iter().any(|fixture| {
                        fixture.has_words && holds(rect, fixture.bounds) && overlap(fixture.bounds, bounds)
                    })
            };
            shape.centre = (0..4)
                .flat_map(|up| (0..32).map(move |back| (up, back)))
                .map(spot)
                .find(is_free)
                .unwrap_or(rect.centre());
            self.fixtures.push(FixedShape { bounds: Rect::around(shape.centre, shape.size), has_words: true });
            self.edit.add_shape(self.board.source.sheet, shape)?;
        }
        Ok(())
    }

    /// The unit's own shape, else a copy of a like one, else a new one; with the right words on it.
    fn piece<'u>(&mut self, unit: &'u FieldedUnit, wing: &[&FieldedUnit]) -> Result<ReadyCounter<'u>, xlsx::XlsxError> {
        let source = &self.board.source;
        let Some((counter, token)) = unit.token.or_else(|| self.model(unit)) else {
            return self.draw_counter(unit, wing);
        };
        let id = if unit.token.is_some() { token.shape.id } else { self.edit.duplicate_shape(token.shape.id)? };
        let has_moved = unit.token.is_none() || counter.square != unit.square;
        let is_own =
            |other: &&FieldedUnit| other.nation == unit.nation && other.token.is_none_or(|(_, token)| !token.is_stray);
        let is_lonely = token.is_stray && !wing.iter().any(|other| is_own(other) && !std::ptr::eq(*other, unit));
        let wording = Wording { words: &source.words, unit, counter, token };
        let text = wording.text();
        if let Some(text) = &text {
            self.edit.set_shape_text(id, text);
        }
        if let Some(name) = wording.name(is_lonely, has_moved) {
            self.edit.set_shape_name(id, &name);
        }
        if token.is_stray && !is_lonely {
            self.memory.owners.push(Owner {
                square: unit.square,
                colour: token.look.colour,
                nation: Some(unit.nation.to_owned()),
            });
        }
        let is_row = !token.dots.is_empty();
        let bounds = if is_row { dots::room(&token.shape, &token.dots) } else { token.shape.bounds };
        let offset = |dot: &xlsx::Shape| {
            (dot.id, Point { x: dot.centre.x - bounds.centre().x, y: dot.centre.y - bounds.centre().y })
        };
        let dots = token.dots.iter().chain([&token.shape]).filter(|_| is_row).map(offset).collect();
        let room = stencil::text_size(text.as_ref().unwrap_or(&token.shape.text));
        // Words that do not fit on a shape are put under it.
        let caption = if room.width > bounds.width() { 2 * room.height } else { 0 };
        let most = self.size_of(unit.square);
        let size = Size {
            width: bounds.width().max(room.width.min(most.width / 2)),
            height: bounds.height() + caption.min(most.height / 4),
        };
        let sure_name = (token.label.meaning.is_none() && !is_row).then(|| wording.full_name(is_lonely));
        // A name that ends in a number is Excel's, and no loss.
        let is_elastic = token.shape.name.ends_with(|c: char| c.is_ascii_digit())
            && could_be_stretched(&token.look.outline, Size { width: bounds.width(), height: bounds.height() });
        let was = unit.token.map(|_| (counter.square, bounds));
        Ok(ReadyCounter { id, size, was, sure_name, own_size: token.shape.size, is_elastic, dots, unit })
    }

    /// A counter of the same nation and type that is nobody in particular.
    fn model(&self, unit: &FieldedUnit) -> Option<(&'a Counter, &'a Token)> {
        let drawn = self
            .board
            .counters
            .iter()
            .zip(&self.board.source.tokens)
            .filter_map(|(counter, token)| Some((counter, token.as_ref()?)));
        let alike = drawn.filter(|(counter, _)| counter.nation == unit.nation && counter.troop.kind == unit.troop.kind);
        let plain = alike.filter(|(counter, token)| {
            counter.troop.name.is_none() && unit.troop.name.is_none() && token.dots.is_empty()
        });
        plain.min_by_key(|(_, token)| {
            (
                token.is_stray,
                token.shape.text.len(),
                std::cmp::Reverse(token.shape.size.width + token.shape.size.height),
            )
        })
    }

    fn draw_counter<'u>(
        &mut self,
        unit: &'u FieldedUnit,
        wing: &[&FieldedUnit],
    ) -> Result<ReadyCounter<'u>, xlsx::XlsxError> {
        let words = &self.board.source.words;
        let troop = &unit.troop;
        let colour = colour_for(unit.nation, self.board, self.setup, self.memory);
        let arm = words.troops[troop.kind].arm;
        let title = words.alone(troop, unit.nation);
        let brackets = words.brackets(troop, unit.nation);
        let is_plain = troop.name.is_none() && brackets.is_empty() && words.troops[troop.kind].name == arm.to_string();
        // Types with strength to lose fight one to a square, and need room to show it.
        let is_alone = wing.iter().filter(|other| other.troop.kind != Troops::GENERAL).count() == 1
            && words.troops[troop.kind].strength.total() > 1;
        let text = match is_plain && !is_alone {
            true => String::new(),
            false if is_alone => format!("{title}\n{}", brackets.trim()).trim().to_owned(),
            false => format!("{title}{brackets}"),
        };
        let mut shape =
            stencil::counter(arm, colour, &text, self.size_of(unit.square), self.setup.sides[unit.side].edge, is_alone);
        // A name overrules the outline, so only where that might be taken for something else.
        if self.board.medium == Medium::Typed {
            shape.name = format!("{}: {title}", unit.nation);
        } else if self.board.source.has_key || lookalikes::is_like_a_tree(Some(arm), Some(colour)) {
            shape.name.clone_from(&title);
        }
        let size = shape.size;
        let sure_name = (text.is_empty() && self.board.medium == Medium::Drawn).then_some(title);
        let is_elastic = could_be_stretched(&OutlineFamily::of_preset(&shape.preset), size);
        let id = self.edit.add_shape(self.board.source.sheet, shape)?;
        Ok(ReadyCounter { id, size, was: None, sure_name, own_size: size, is_elastic, dots: Vec::new(), unit })
    }

    /// Leaves alone a square that nobody has come to, and keeps the formation of a wing that has come whole.
    fn place(&mut self, square: Square, mut pieces: Vec<ReadyCounter>, has_typed_troops: bool) {
        let Some(first) = pieces.first() else { return };
        if pieces.iter().all(|piece| piece.was.is_some_and(|(was, _)| was == square)) {
            return;
        }
        let rect = self.rect(square);
        let edge = self.setup.sides[first.unit.side].edge;
        let obstacles = self.obstacles(square, has_typed_troops);
        let troops = &self.board.source.words.troops;
        let formation = self.marched(&pieces, rect, &obstacles[0]).unwrap_or_else(|| {
            pieces.cold_sort_by_key(|piece| {
                (troops[piece.unit.troop.kind].arm != Arm::LightInfantry, troops[piece.unit.troop.kind].arm, piece.id)
            });
            let least = 6 * EMU_PER_PIXEL;
            let sizes: Vec<Size> = pieces
                .iter()
                .map(|piece| Size { width: piece.size.width.max(least), height: piece.size.height.max(least) })
                .collect();
            formation::arrange(&sizes, rect, edge, &obstacles)
        });
        for (piece, centre) in pieces.iter().zip(formation.centres) {
            self.put(piece, centre, formation.scale);
        }
    }

    fn put(&mut self, piece: &ReadyCounter, centre: Point, scale: f64) {
        let source = &self.board.source;
        let scaled = |length: Emu| (length as f64 * scale) as Emu;
        let is_covered = self.fixtures.iter().any(|fixture| overlap(fixture.bounds, Rect::around(centre, piece.size)));
        let whole = piece.dots.is_empty().then_some((piece.id, Point::default()));
        for (id, offset) in piece.dots.iter().copied().chain(whole) {
            self.edit.move_shape(id, Point { x: centre.x + scaled(offset.x), y: centre.y + scaled(offset.y) });
            if is_covered {
                self.edit.bring_to_front(id);
            }
            if scale < 1.0 {
                self.edit.scale_shape(id, scale);
            }
        }
        // A rank of tiny counters would pass for a row of dots. Another program may draw them smaller still.
        let least = |length: Emu| scaled(length) * 9 / 10;
        let size = Size { width: least(piece.own_size.width), height: least(piece.own_size.height) };
        let is_speck = dots::is_speck(size, source.field.square_size(&source.geometry));
        let column = |aside: Emu| source.geometry.cell_at(Point { x: centre.x + aside, ..centre }).col;
        let may_stretch = piece.is_elastic && column(-piece.size.width / 2) != column(piece.size.width / 2);
        if (scale < 1.0 && source.size_matters) || is_speck || may_stretch {
            piece.sure_name.iter().for_each(|name| self.edit.set_shape_name(piece.id, name));
        }
    }

    /// The wing as it stood in the square that it has come from, if it fits so here.
    fn marched(&self, pieces: &[ReadyCounter], rect: Rect, obstacles: &[Rect]) -> Option<formation::Formation> {
        let (from, _) = pieces.first()?.was?;
        let then = self.rect(from).centre();
        let now = rect.centre();
        let mut boxes: Vec<Rect> = Vec::new();
        for piece in pieces {
            let (_, was) = piece.was.filter(|(square, _)| *square == from)?;
            let bounds = Rect::around(
                Point { x: was.centre().x - then.x + now.x, y: was.centre().y - then.y + now.y },
                piece.size,
            );
            let is_clear = holds(rect, bounds)
                && rect.contains(bounds.centre())
                && !boxes.iter().chain(obstacles).any(|other| overlap(*other, bounds) || *other == bounds);
            boxes.push(Some(bounds).filter(|_| is_clear)?);
        }
        Some(formation::Formation { centres: boxes.into_iter().map(Rect::centre).collect(), scale: 1.0 })
    }

    /// What to keep clear of: all small things in the square, or failing that only those with words.
    fn obstacles(&self, square: Square, has_typed_troops: bool) -> [Vec<Rect>; 2] {
        let source = &self.board.source;
        let rect = self.rect(square);
        let area = |rect: Rect| i128::from(rect.width()) * i128::from(rect.height());
        let mut all = Vec::new();
        let mut worded = Vec::new();
        for fixture in self.fixtures.iter().filter(|fixture| overlap(fixture.bounds, rect)) {
            let is_small = area(fixture.bounds) * 2 < area(rect);
            let caption = Rect::around(fixture.bounds.centre(), stencil::text_size("Blackwood"));
            let bounds = if is_small { Some(fixture.bounds) } else { fixture.has_words.then_some(caption) };
            all.extend(bounds);
            worded.extend(bounds.filter(|_| fixture.has_words));
        }
        let typed = source.cells.iter().filter(|cell| cell.square == square).map(|cell| source.geometry.rect(cell.at));
        let lines = typed.filter(|cell| cell.height() < rect.height()).map(|cell| Rect { right: rect.right, ..cell });
        for line in lines.chain(has_typed_troops.then_some(Rect { bottom: rect.top + 20 * EMU_PER_PIXEL, ..rect })) {
            all.push(line);
            worded.push(line);
        }
        [all, worded]
    }

    fn stars(&mut self, standing: &[FieldedUnit]) -> Result<(), xlsx::XlsxError> {
        let board = self.board;
        let setup = self.setup;
        let owner = |nation: usize| {
            SideId::BOTH.into_iter().find(|side| setup.sides[*side].name == board.source.roll.name(nation))
        };
        let stars_of = |side| {
            board.source.drawing.stars.iter().filter(move |(nation, _)| owner(*nation) == side).map(|(_, star)| star)
        };
        stars_of(None).for_each(|star| self.edit.delete_shape(star.id));
        for side in SideId::BOTH {
            let name = &setup.sides[side].name;
            let wanted = usize::from(setup.reserves[side]);
            let stars: Vec<_> = stars_of(Some(side)).collect();
            let mut own = standing.iter().filter(|unit| unit.side == side).peekable();
            let is_new_army = board.medium == Medium::Drawn
                && own.peek().is_some()
                && own.all(|unit| unit.medium == Medium::Drawn && unit.token.is_none());
            let shows_stars = self.memory.nations[side as usize].has_stars || (is_new_army && wanted > 0);
            if !shows_stars {
                continue;
            }
            let colour = (stars.is_empty() && wanted > 0).then(|| colour_for(name, board, setup, self.memory));
            self.memory.nations[side as usize].has_stars =
                stars::keep(board, &stars, wanted, (colour, setup.sides[side].edge), self.edit)?;
        }
        Ok(())
    }
}
