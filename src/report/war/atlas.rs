//! The map of the provinces: sea, land, owners and names. The armies and their moves are [`super::marks`].

use std::fmt::Write;

use super::marks::{self, MapRoom, MarksPlan};
use super::on_picture::Backdrop;
use super::regions::{Border, Region, bounds, inland_regions, regions, ripple};
use super::scene::Scene;
use crate::campaign::Campaign;
use crate::campaign::war::map::Theatre;
use crate::engine::battle::NationColour;
use crate::report::palette::blend;
use crate::report::picture::{
    Anchor, Area, Canvas, CanvasPoint, INK, PAPER, Pen, Picture, SOFT_INK, Typeface, WIDTH, point,
};
use crate::sorting::ColdSort;
use crate::words::{counted, fold, listed};

/// The distance between neighbours, in the units that all sizes here are given in. The whole is then scaled to fit.
pub const SPAN: f32 = 96.0;
const SEA: NationColour = NationColour([0xC4, 0xD8, 0xDA]);
const LAND: NationColour = NationColour([0xF3, 0xEA, 0xCF]);
const SHORE: NationColour = NationColour([0x4F, 0x5F, 0x62]);
pub(super) const MARGIN: f32 = 10.0;
/// The height of the strip above the frame, where the title goes.
pub(super) const HEAD: f32 = 42.0;
const TALLEST: f32 = 760.0;
const LEAST_DEPTH: f32 = 160.0;
const LARGEST_SCALE: f32 = 1.5;
/// A border shorter than this is only a corner.
const CORNER: f32 = 0.1 * SPAN;
const PEAK_SPACING: f32 = 11.0;
/// The compass is left out unless it can be this far from the land.
const COMPASS_ROOM: f32 = 36.0;

/// What is the same in every picture of one map.
pub struct Atlas<'t> {
    pub(super) theatre: &'t Theatre,
    pub(super) regions: Vec<Region>,
    /// From the map's units to the page's.
    pub(super) scale: f32,
    pub(super) shift: CanvasPoint,
    /// The height of the sea's frame.
    pub(super) depth: f32,
    pub(super) ground: MapGround,
}

/// What fills the frame.
#[derive(PartialEq)]
pub(super) enum MapGround {
    Island,
    /// The land runs off every edge.
    Inland,
    /// The player's own picture, as an SVG element.
    Picture(String),
}

/// A border between two provinces.
struct InlandBorder<'b> {
    own: usize,
    other: usize,
    border: &'b Border,
}

/// The SVG path through these points.
fn path(points: impl IntoIterator<Item = CanvasPoint>) -> String {
    let mut path = String::new();
    for at in points {
        let lead = if path.is_empty() { 'M' } else { ' ' };
        let _ = write!(path, "{lead}{at}");
    }
    path
}

/// One SVG path along all these borders.
fn path_along<'b>(borders: impl Iterator<Item = &'b Border>) -> String {
    borders.map(|border| path(border.line.iter().copied())).collect()
}

/// A pale tint that keeps the hue of a dull colour, which thinning alone would turn to grey.
fn wash(NationColour(rgb): NationColour) -> NationColour {
    let strongest = rgb.into_iter().max().unwrap_or(0).max(1);
    let is_grey = rgb.iter().all(|channel| strongest - channel < 24);
    let bright = if is_grey { rgb } else { rgb.map(|channel| (u16::from(channel) * 180 / u16::from(strongest)) as u8) };
    blend(blend(PAPER, NationColour(rgb), 0.12), NationColour(bright), 0.2)
}

impl<'t> Atlas<'t> {
    pub fn of(campaign: &Campaign, theatre: &'t Theatre) -> Self {
        let backdrop = campaign.picture().map(|(picture, book)| Backdrop::of(picture, book));
        match backdrop.filter(|backdrop| !backdrop.address.is_empty()) {
            Some(backdrop) => Self::on_picture(theatre, &backdrop),
            None if campaign.setup.settings.coast => Self::of_island(theatre),
            None => Self::of_inland(theatre),
        }
    }

    fn of_inland(theatre: &'t Theatre) -> Self {
        let sites = super::layout::sites(&theatre.land);
        let [least, most] = bounds(sites.iter().copied());
        let size = (most - least + point(1.25, 1.1)) * SPAN;
        let width = WIDTH - 2.0 * MARGIN;
        let scale = (width / size.x).min(TALLEST / size.y).min(LARGEST_SCALE);
        let depth = (size.y * scale).max(LEAST_DEPTH);
        let middle = least.towards(most, 0.5);
        // The outer borders are bent like any other, and must stay out of sight.
        let reach = point(width, depth) * (0.5 / (scale * SPAN)) + point(0.3, 0.3);
        let mut regions = inland_regions(&sites, [middle - reach, middle + reach]);
        for region in &mut regions {
            region.enlarge(SPAN);
        }
        let shift = point(WIDTH / 2.0, HEAD + depth / 2.0) - middle * (SPAN * scale);
        Self { theatre, regions, scale, shift, depth, ground: MapGround::Inland }
    }

    fn of_island(theatre: &'t Theatre) -> Self {
        let mut regions = regions(&theatre.land, &super::layout::sites(&theatre.land));
        for region in &mut regions {
            region.enlarge(SPAN);
        }

        let [least, most] = bounds(regions.iter().flat_map(Region::outline));
        let size = most - least + point(0.5, 0.5) * SPAN;
        let scale = ((WIDTH - 2.0 * MARGIN) / size.x).min(TALLEST / size.y).min(LARGEST_SCALE);
        let depth = (size.y * scale).max(LEAST_DEPTH);
        let shift = point(WIDTH / 2.0, HEAD + depth / 2.0) - least.towards(most, 0.5) * scale;
        Self { theatre, regions, scale, shift, depth, ground: MapGround::Island }
    }

    /// A province's outline on the page, as an SVG path, for a front end to lay something over it.
    pub fn outline(&self, province: usize) -> String {
        let points = self.regions[province].outline().step_by(2).map(|at| self.on_page(at));
        let points = points.map(|at| point(at.x.clamp(MARGIN, WIDTH - MARGIN), at.y.clamp(HEAD, HEAD + self.depth)));
        format!("{}z", path(points))
    }

    /// Where its name and its army stand on the page.
    pub fn heart(&self, province: usize) -> [f32; 2] {
        let CanvasPoint { x, y } = self.on_page(self.regions[province].heart);
        [x, y]
    }

    /// The width and height of each picture.
    pub fn size(&self) -> [f32; 2] {
        [WIDTH, (HEAD + self.depth + 16.0 + marks::legend_height(self.theatre)).ceil()]
    }

    pub fn draw(&self, scene: &Scene) -> Picture {
        let mut canvas = Canvas::default();
        let width = WIDTH - 2.0 * MARGIN;
        let depth = self.depth;
        canvas.define(include_str!("../map/symbols.svg"));
        let pen = Pen::new(Typeface::Title, 17.0).anchored(Anchor::Middle);
        canvas.write(&scene.title, point(WIDTH / 2.0, HEAD / 2.0 + 1.0), pen);

        let frame = format!(r#"x="{MARGIN}" y="{HEAD}" width="{width}" height="{depth:.1}""#);
        canvas.define(format!(r#"<clipPath id="frame"><rect {frame}/></clipPath>"#));
        canvas.draw(format!(r#"<rect {frame} fill="{SEA}"/><g clip-path="url(#frame)">"#));
        if let MapGround::Picture(image) = &self.ground {
            canvas.draw(image);
        }
        let plan = MarksPlan::of(&mut canvas, self, scene);
        canvas.transformed(&format!("translate({}) scale({:.4})", self.shift, self.scale), |canvas| {
            if self.is_on_picture() {
                self.draw_discs(canvas, scene);
                self.draw_routes(canvas);
            } else {
                if self.ground == MapGround::Island {
                    self.draw_shallows(canvas);
                }
                self.draw_provinces(canvas, scene);
                self.draw_borders(canvas, scene);
                self.draw_scenery(canvas, &plan.room);
            }
            self.draw_fog(canvas, scene);
            marks::draw(canvas, self.theatre, scene, &plan);
        });
        canvas.draw(format!(r#"</g><rect {frame} fill="none" stroke="{INK}" stroke-width="1.6"/>"#));
        let inner =
            format!(r#"x="{}" y="{}" width="{}" height="{:.1}""#, MARGIN + 3.5, HEAD + 3.5, width - 7.0, depth - 7.0);
        canvas.draw(format!(r#"<rect {inner} fill="none" stroke="{INK}" stroke-width=".5"/>"#));

        if self.ground == MapGround::Island
            && let Some(at) = self.place_for_compass()
        {
            draw_compass(&mut canvas, at);
        }
        marks::draw_legend(&mut canvas, self, scene, HEAD + depth + 20.0);

        let [_, height] = self.size();
        let density = (1.4 / self.scale).clamp(2.0, 6.0);
        canvas.finish(height, density, &scene.title, &self.description(scene)).with_backdrop(self.is_on_picture())
    }

    pub(super) fn is_on_picture(&self) -> bool {
        matches!(self.ground, MapGround::Picture(_))
    }

    /// Where names may go, in the map's units.
    pub(super) fn frame(&self) -> Area {
        let inside = Area { corner: point(MARGIN, HEAD), size: point(WIDTH - 2.0 * MARGIN, self.depth) }.grown(-4.0);
        Area { corner: (inside.corner - self.shift) * (1.0 / self.scale), size: inside.size * (1.0 / self.scale) }
    }

    fn on_page(&self, at: CanvasPoint) -> CanvasPoint {
        at * self.scale + self.shift
    }

    /// Bands of paler water round the coast, each with a darker rim.
    fn draw_shallows(&self, canvas: &mut Canvas) {
        let borders = self.regions.iter().flat_map(|region| &region.borders);
        let coast = path_along(borders.filter(|border| border.beyond.is_none()));
        canvas.define(format!(r#"<path id="coast" d="{coast}" fill="none" stroke-linecap="round"/>"#));
        for (width, light) in [(40.0, 0.12), (25.0, 0.28), (12.0, 0.48)] {
            let rim = (width + 1.1, blend(SEA, SHORE, 0.16));
            let band = (width, blend(SEA, PAPER, light));
            for (width, colour) in [rim, band] {
                canvas.draw(format!(r##"<use href="#coast" stroke="{colour}" stroke-width="{width}"/>"##));
            }
        }
    }

    /// Each in a wash of its owner's colour that deepens at a frontier.
    fn draw_provinces(&self, canvas: &mut Canvas, scene: &Scene) {
        for (own, (region, &owner)) in self.regions.iter().zip(&scene.owners).enumerate() {
            let colour = owner.map(|realm| self.theatre.realms[realm].colour);
            let fill = colour.map_or(LAND, wash);
            canvas.define(format!(r#"<path id="p{own}" d="{}z"/>"#, path(region.outline())));
            canvas.draw(format!(r##"<use href="#p{own}" fill="{fill}" stroke="{fill}" stroke-width=".6"/>"##));

            let Some(colour) = colour else { continue };
            let is_frontier = |border: &&Border| border.beyond.is_none_or(|other| scene.owners[other] != owner);
            let frontier = path_along(region.borders.iter().filter(is_frontier));
            if frontier.is_empty() {
                continue;
            }
            let deeper = blend(fill, colour, 0.36);
            let pen = format!(r#"fill="none" stroke="{deeper}" stroke-width="9" stroke-linecap="round""#);
            canvas.define(format!(r##"<clipPath id="c{own}"><use href="#p{own}"/></clipPath>"##));
            canvas.draw(format!(r#"<path d="{frontier}" {pen} clip-path="url(#c{own})"/>"#));
        }
    }

    /// Each in a tint of its owner's colour, through which the player's picture shows.
    fn draw_discs(&self, canvas: &mut Canvas, scene: &Scene) {
        for (region, owner) in self.regions.iter().zip(&scene.owners) {
            let colour = owner.map(|realm| self.theatre.realms[realm].colour);
            let fill = colour.map_or(PAPER, |colour| blend(PAPER, colour, 0.55));
            let pen = format!(r#"stroke="{}" stroke-width="2""#, colour.unwrap_or(PAPER));
            canvas.draw(format!(r#"<path d="{}z" fill="{fill}" fill-opacity=".55" {pen}/>"#, path(region.outline())));
        }
    }

    /// Provinces that touch and are not neighbours have mountains between them, and neighbours that do not touch have
    /// a road or a crossing. So the picture is true to the sheet, however the provinces lie.
    fn draw_borders(&self, canvas: &mut Canvas, scene: &Scene) {
        let inland = self.inland_borders();
        let dotted = r#"stroke-width=".8" stroke-dasharray="1 2.6""#;
        let solid = r#"stroke-width="1""#;
        let is_frontier = |between: &InlandBorder| scene.owners[between.own] != scene.owners[between.other];
        for (wants_frontiers, pen) in [(false, dotted), (true, solid)] {
            let wanted = inland.iter().filter(|between| is_frontier(between) == wants_frontiers);
            let path = path_along(wanted.map(|between| between.border));
            canvas.draw(format!(r#"<path d="{path}" fill="none" stroke="{SOFT_INK}" stroke-linecap="round" {pen}/>"#));
        }
        if self.ground == MapGround::Island {
            canvas.draw(format!(r##"<use href="#coast" stroke="{}" stroke-width="1.3"/>"##, blend(SHORE, INK, 0.5)));
        }

        self.draw_mountains(canvas, &inland);
        self.draw_routes(canvas);
    }

    /// Each once, though both its provinces have it.
    fn inland_borders(&self) -> Vec<InlandBorder<'_>> {
        let mut inland = Vec::new();
        for (own, region) in self.regions.iter().enumerate() {
            for border in &region.borders {
                if let Some(other) = border.beyond
                    && other < own
                {
                    inland.push(InlandBorder { own, other, border });
                }
            }
        }
        inland
    }

    /// So that a province which is out of sight is not taken for an empty one.
    fn draw_fog(&self, canvas: &mut Canvas, scene: &Scene) {
        for place in &scene.unseen {
            let outline = path(self.regions[*place].outline());
            canvas.draw(format!(r#"<path d="{outline}z" fill="{SHORE}" fill-opacity=".3"/>"#));
        }
    }

    fn draw_mountains(&self, canvas: &mut Canvas, inland: &[InlandBorder]) {
        let mut peaks: Vec<CanvasPoint> = Vec::new();
        for &InlandBorder { own, other, border } in inland {
            if !self.theatre.land.are_neighbours(own, other) && border.length() > CORNER / 2.0 {
                // One in the middle of each of so many equal stretches.
                let count = (border.length() / PEAK_SPACING) as usize + 1;
                peaks.extend((0..count).map(|nth| border.line[(2 * nth + 1) * border.line.len() / (2 * count)]));
            }
        }

        sort_back_to_front(&mut peaks);
        for at in peaks {
            canvas.stamp("crag", at, 0.85 + 0.15 * ripple(at, 5.0, 8));
        }
    }

    fn draw_routes(&self, canvas: &mut Canvas) {
        for (own, region) in self.regions.iter().enumerate() {
            for other in self.theatre.land.neighbours(own).filter(|other| *other < own) {
                let touches =
                    region.borders.iter().any(|border| border.beyond == Some(other) && border.length() > CORNER);
                if touches {
                    continue;
                }
                let from = region.heart;
                let to = self.regions[other].heart;
                let clearance = (to - from).unit() * 26.0;
                let bend = from.towards(to, 0.5) + (to - from).right() * 0.08;
                let from = from + clearance;
                let to = to - clearance;
                if self.is_on_picture() {
                    let halo = format!(r#"fill="none" stroke="{PAPER}" stroke-width="4" opacity=".7""#);
                    canvas.draw(format!(r#"<path d="M{from}Q{bend} {to}" {halo}/>"#));
                }
                marks::draw_route(canvas, from, bend, to);
            }
        }
    }

    /// A hint of each province's field, round its edge where nothing else goes.
    fn draw_scenery(&self, canvas: &mut Canvas, room: &MapRoom) {
        canvas.define(format!(
            r##"<g id="knoll" fill="none" stroke="{SOFT_INK}" stroke-linecap="round"><path d="M-10 4q9-17 20 0" fill="#E3D3A6"/><path d="M3-2l-2 5M6 0l-1.5 3.5" stroke-width=".6"/></g>
<path id="rill" d="M-9-2q3-3 6 0t6 0t6 0M-9 2q3-3 6 0t6 0t6 0" fill="none" stroke="#4F86A6" stroke-linecap="round"/>"##
        ));
        for (province, region) in self.theatre.land.provinces.iter().zip(&self.regions) {
            let field = province.field.as_ref().map(|field| fold(&field.name)).unwrap_or_default();
            let ([first, second], gap) = match field.as_str() {
                "woods" => (["tree", "fir"], 9.0),
                "ridge" | "hemlockridge" => (["knoll"; 2], 15.0),
                "river" | "rivercrossing" | "riverfords" | "millersford" => (["rill"; 2], 22.0),
                "town" | "village" => (["house"; 2], 19.0),
                "camp" => (["tent"; 2], 19.0),
                _ => (["tree", "scrub"], 52.0),
            };
            let [least, most] = bounds(region.outline());
            let room = room.near(Area { corner: least, size: most - least });
            for at in scenery_spots(region, gap) {
                if room.crowding(Area::around(at, point(12.0, 12.0))) > 0.1 {
                    continue;
                }
                let symbol = if ripple(at, 3.0, 10) > 0.0 { second } else { first };
                canvas.stamp(symbol, at, 0.62);
            }
        }
    }

    /// Whichever corner has most sea, if any has enough.
    fn place_for_compass(&self) -> Option<CanvasPoint> {
        let corners = [(1.0, 1.0), (0.0, 1.0), (1.0, 0.0), (0.0, 0.0)].map(|(x, y)| {
            point(MARGIN + 40.0 + x * (WIDTH - 2.0 * MARGIN - 80.0), HEAD + 46.0 + y * (self.depth - 86.0))
        });
        let rooms = corners.map(|corner| (corner, self.distance_to_land(corner)));
        let (corner, room) = rooms.into_iter().max_by(|(_, one), (_, other)| one.total_cmp(other))?;
        (room >= COMPASS_ROOM).then_some(corner)
    }

    /// From a point on the page, in the page's units.
    fn distance_to_land(&self, from: CanvasPoint) -> f32 {
        let edges = self.regions.iter().flat_map(Region::outline);
        edges.map(|at| (self.on_page(at) - from).length()).fold(f32::MAX, f32::min)
    }

    /// For readers who cannot see the picture.
    fn description(&self, scene: &Scene) -> String {
        let Theatre { land, realms, .. } = self.theatre;
        let mut text = format!("A map of {}.", counted(land.provinces.len() as u64, "province"));
        for realm in realms.as_listed() {
            let owned = land.provinces.iter().zip(&scene.owners).filter(|(_, owner)| **owner == Some(realm));
            let names: Vec<&str> = owned.map(|(province, _)| &*province.name).collect();
            if !names.is_empty() {
                let _ = write!(text, " {} holds {}.", realms[realm].name, listed(names, "and"));
            }
        }
        text
    }
}

/// So that a symbol lower on the page is drawn over one behind it.
fn sort_back_to_front(spots: &mut [CanvasPoint]) {
    spots.cold_sort_by(|a, b| a.y.total_cmp(&b.y));
}

/// Points a little way inside a province's edge, more than `gap` apart, in the order to draw them.
fn scenery_spots(region: &Region, gap: f32) -> Vec<CanvasPoint> {
    let mut spots: Vec<CanvasPoint> = Vec::new();
    for edge in region.outline() {
        let at = edge + (region.heart - edge).unit() * (15.0 + 4.0 * ripple(edge, 6.0, 9));
        let from_heart = at - region.heart;
        let is_clear_of_marks = from_heart.x.abs() > 40.0 || !(-27.0..31.0).contains(&from_heart.y);
        let is_clear = is_clear_of_marks && region.outline().all(|edge| (edge - at).length() > 9.0);
        if is_clear && spots.iter().all(|spot| (*spot - at).length() > gap) {
            spots.push(at);
        }
    }
    sort_back_to_front(&mut spots);
    spots
}

fn draw_compass(canvas: &mut Canvas, at: CanvasPoint) {
    canvas.draw(format!(
        r#"<circle cx="{:.1}" cy="{:.1}" r="15" fill="none" stroke="{SHORE}" stroke-width=".7"/>"#,
        at.x, at.y
    ));

    // The short points go under the long ones.
    for (bearings, length) in [([45, 135, 225, 315], 15), ([360, 450, 540, 630], 25)] {
        for bearing in bearings {
            canvas.transformed(&format!("translate({at}) rotate({bearing})"), |canvas| {
                canvas.draw(format!(
                    r#"<path d="M0-{length}L4-4L0 0L-4-4z" fill="{PAPER}" stroke="{SHORE}" stroke-width=".6"/>"#
                ));
                canvas.draw(format!(r#"<path d="M0-{length}L4-4L0 0z" fill="{SHORE}"/>"#));
            });
        }
    }

    let pen = Pen::new(Typeface::Title, 9.0).coloured(SHORE).anchored(Anchor::Middle);
    canvas.write("N", at - point(0.0, 32.0), pen);
}
