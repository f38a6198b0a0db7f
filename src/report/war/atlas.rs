//! The map of the provinces: sea, land, owners and names. The armies and their moves are [`super::marks`].

use std::fmt::Write;

use super::marks;
use super::regions::{Border, Region, bounds, regions, ripple};
use super::scene::Scene;
use crate::campaign::war::map::Theatre;
use crate::engine::battle::NationColour;
use crate::report::palette::blend;
use crate::report::picture::{Anchor, Canvas, CanvasPoint, INK, PAPER, Pen, Picture, SOFT_INK, Typeface, WIDTH, point};
use crate::sorting::ColdSort;
use crate::words::{counted, fold, listed};

/// The distance between neighbours, in the units that all sizes here are given in. The whole is then scaled to fit.
pub const SPAN: f32 = 96.0;
const SEA: NationColour = NationColour([0xC4, 0xD8, 0xDA]);
const LAND: NationColour = NationColour([0xF3, 0xEA, 0xCF]);
const SHORE: NationColour = NationColour([0x4F, 0x5F, 0x62]);
const MARGIN: f32 = 10.0;
const HEAD: f32 = 42.0;
const TALLEST: f32 = 760.0;
/// A border shorter than this is only a corner.
const CORNER: f32 = 0.1 * SPAN;

/// What is the same in every picture of one map.
pub struct Atlas<'t> {
    pub(super) theatre: &'t Theatre,
    pub(super) regions: Vec<Region>,
    /// From the map's units to the page's.
    scale: f32,
    shift: CanvasPoint,
    /// The height of the sea's frame.
    depth: f32,
}

fn path(points: impl IntoIterator<Item = CanvasPoint>) -> String {
    points.into_iter().enumerate().fold(String::new(), |mut path, (index, at)| {
        let _ = write!(path, "{}{at}", if index == 0 { 'M' } else { ' ' });
        path
    })
}

/// A pale tint that keeps the hue of a dull colour, which thinning alone would turn to grey.
fn wash(NationColour(rgb): NationColour) -> NationColour {
    let most = rgb.into_iter().max().unwrap_or(0).max(1);
    let bright = if rgb.iter().all(|it| most - it < 24) {
        rgb
    } else {
        rgb.map(|it| (u16::from(it) * 180 / u16::from(most)) as u8)
    };
    blend(blend(PAPER, NationColour(rgb), 0.12), NationColour(bright), 0.2)
}

fn lines<'b>(borders: impl Iterator<Item = &'b Border>) -> String {
    borders.map(|border| path(border.line.iter().copied())).collect()
}

impl<'t> Atlas<'t> {
    pub fn of(theatre: &'t Theatre) -> Self {
        let mut regions = regions(&theatre.land, &super::layout::sites(&theatre.land));
        for Region { heart, borders } in &mut regions {
            borders.iter_mut().flat_map(|border| &mut border.line).chain([heart]).for_each(|at| *at = *at * SPAN);
        }
        let [least, most] = bounds(regions.iter().flat_map(Region::outline));
        let size = most - least + point(0.5, 0.5) * SPAN;
        let scale = ((WIDTH - 2.0 * MARGIN) / size.x).min(TALLEST / size.y).min(1.5);
        let depth = (size.y * scale).max(160.0);
        let shift = point(WIDTH / 2.0, HEAD + depth / 2.0) - least.towards(most, 0.5) * scale;
        Self { theatre, regions, scale, shift, depth }
    }

    /// A province's outline on the page, as an SVG path, for a front end to lay something over it.
    #[cfg(any(test, feature = "page"))]
    pub fn outline(&self, province: usize) -> String {
        format!("{}z", path(self.regions[province].outline().step_by(2).map(|at| at * self.scale + self.shift)))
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
        canvas.transformed(&format!("translate({}) scale({:.4})", self.shift, self.scale), |canvas| {
            self.ground(canvas, scene);
            self.borders(canvas, scene);
            self.scenery(canvas);
            marks::draw(canvas, self, scene, |canvas| self.names(canvas));
        });
        canvas.draw(format!(r#"</g><rect {frame} fill="none" stroke="{INK}" stroke-width="1.6"/>"#));
        let inner =
            format!(r#"x="{}" y="{}" width="{}" height="{:.1}""#, MARGIN + 3.5, HEAD + 3.5, width - 7.0, depth - 7.0);
        canvas.draw(format!(r#"<rect {inner} fill="none" stroke="{INK}" stroke-width=".5"/>"#));
        self.compass(&mut canvas);
        marks::legend(&mut canvas, self.theatre, scene, HEAD + depth + 20.0);
        canvas.finish(self.size()[1], (1.4 / self.scale).clamp(2.0, 6.0), &scene.title, &self.description(scene))
    }

    fn colour(&self, owner: Option<usize>) -> Option<NationColour> {
        owner.map(|realm| self.theatre.realms[realm].colour)
    }

    /// The shallows round the coast, and each province in a wash of its owner's colour that deepens at a frontier.
    fn ground(&self, canvas: &mut Canvas, scene: &Scene) {
        let coast = lines(self.regions.iter().flat_map(|it| &it.borders).filter(|it| it.beyond.is_none()));
        canvas.define(format!(r#"<path id="coast" d="{coast}" fill="none" stroke-linecap="round"/>"#));
        for (width, light) in [(40.0, 0.12), (25.0, 0.28), (12.0, 0.48)] {
            for (width, colour) in [(width + 1.1, blend(SEA, SHORE, 0.16)), (width, blend(SEA, PAPER, light))] {
                canvas.draw(format!(r##"<use href="#coast" stroke="{colour}" stroke-width="{width}"/>"##));
            }
        }
        for (own, (region, owner)) in self.regions.iter().zip(&scene.owners).enumerate() {
            canvas.define(format!(r#"<path id="p{own}" d="{}z"/>"#, path(region.outline())));
            let fill = self.colour(*owner).map_or(LAND, wash);
            canvas.draw(format!(r##"<use href="#p{own}" fill="{fill}" stroke="{fill}" stroke-width=".6"/>"##));
            let frontier =
                lines(region.borders.iter().filter(|it| it.beyond.is_none_or(|other| scene.owners[other] != *owner)));
            let Some(colour) = self.colour(*owner).filter(|_| !frontier.is_empty()) else { continue };
            canvas.define(format!(r##"<clipPath id="c{own}"><use href="#p{own}"/></clipPath>"##));
            let pen = format!(
                r#"fill="none" stroke="{}" stroke-width="9" stroke-linecap="round""#,
                blend(fill, colour, 0.36)
            );
            canvas.draw(format!(r#"<path d="{frontier}" {pen} clip-path="url(#c{own})"/>"#));
        }
    }

    /// Provinces that touch and are not neighbours have mountains between them, and neighbours that do not touch have
    /// a road or a crossing. So the picture is true to the sheet, however the provinces lie.
    fn borders(&self, canvas: &mut Canvas, scene: &Scene) {
        let land = &self.theatre.land;
        let all =
            self.regions.iter().enumerate().flat_map(|(own, region)| region.borders.iter().map(move |it| (own, it)));
        let inland: Vec<_> =
            all.filter_map(|(own, it)| Some((own, it.beyond.filter(|other| *other < own)?, it))).collect();
        for (is_frontier, pen) in
            [(false, r#"stroke-width=".8" stroke-dasharray="1 2.6""#), (true, r#"stroke-width="1""#)]
        {
            let those =
                inland.iter().filter(|(own, other, _)| (scene.owners[*own] != scene.owners[*other]) == is_frontier);
            let path = lines(those.map(|(.., border)| *border));
            canvas.draw(format!(r#"<path d="{path}" fill="none" stroke="{SOFT_INK}" stroke-linecap="round" {pen}/>"#));
        }
        canvas.draw(format!(r##"<use href="#coast" stroke="{}" stroke-width="1.3"/>"##, blend(SHORE, INK, 0.5)));
        let mut peaks: Vec<CanvasPoint> = Vec::new();
        for (.., border) in
            inland.iter().filter(|(own, other, it)| !land.are_neighbours(*own, *other) && it.length() > CORNER / 2.0)
        {
            let count = (border.length() / 11.0) as usize + 1;
            peaks.extend((0..count).map(|nth| border.line[(2 * nth + 1) * border.line.len() / (2 * count)]));
        }
        peaks.cold_sort_by(|a, b| a.y.total_cmp(&b.y));
        peaks.into_iter().for_each(|at| canvas.stamp("crag", at, 0.85 + 0.15 * ripple(at, 5.0, 8)));
        for (own, region) in self.regions.iter().enumerate() {
            let touches =
                |other: &usize| region.borders.iter().any(|it| it.beyond == Some(*other) && it.length() > CORNER);
            for other in land.neighbours(own).filter(|other| *other < own && !touches(other)) {
                let from = region.heart;
                let to = self.regions[other].heart;
                let way = (to - from).unit() * 26.0;
                let bend = from.towards(to, 0.5) + (to - from).right() * 0.08;
                marks::route(canvas, [from + way, bend, to - way]);
            }
        }
    }

    /// A hint of each province's field, round its edge where nothing else goes.
    fn scenery(&self, canvas: &mut Canvas) {
        canvas.define(format!(
            r##"<g id="knoll" fill="none" stroke="{SOFT_INK}" stroke-linecap="round"><path d="M-10 4q9-17 20 0" fill="#E3D3A6"/><path d="M3-2l-2 5M6 0l-1.5 3.5" stroke-width=".6"/></g>
<path id="rill" d="M-9-2q3-3 6 0t6 0t6 0M-9 2q3-3 6 0t6 0t6 0" fill="none" stroke="#4F86A6" stroke-linecap="round"/>"##
        ));
        for (province, region) in self.theatre.land.provinces.iter().zip(&self.regions) {
            let field = province.field.as_ref().map(|field| fold(&field.name)).unwrap_or_default();
            let (symbols, gap) = match field.as_str() {
                "woods" => (["tree", "fir"], 9.0),
                "ridge" | "hemlockridge" => (["knoll"; 2], 15.0),
                "river" | "rivercrossing" | "riverfords" | "millersford" => (["rill"; 2], 22.0),
                "town" | "village" => (["house"; 2], 19.0),
                "camp" => (["tent"; 2], 19.0),
                _ => (["tree", "scrub"], 52.0),
            };
            let mut spots: Vec<CanvasPoint> = Vec::new();
            for edge in region.outline() {
                let at = edge + (region.heart - edge).unit() * (15.0 + 4.0 * ripple(edge, 6.0, 9));
                let off = at - region.heart;
                let is_clear = (off.x.abs() > 40.0 || !(-27.0..31.0).contains(&off.y))
                    && region.outline().all(|it| (it - at).length() > 9.0);
                if is_clear && spots.iter().all(|spot| (*spot - at).length() > gap) {
                    spots.push(at);
                }
            }
            spots.cold_sort_by(|a, b| a.y.total_cmp(&b.y));
            spots.into_iter().for_each(|at| canvas.stamp(symbols[usize::from(ripple(at, 3.0, 10) > 0.0)], at, 0.62));
        }
    }

    fn names(&self, canvas: &mut Canvas) {
        for (province, region) in self.theatre.land.provinces.iter().zip(&self.regions) {
            let pen =
                if province.is_centre { Pen::new(Typeface::Title, 11.5) } else { Pen::new(Typeface::Italic, 11.5) };
            let pen = pen.anchored(Anchor::Middle).haloed();
            let room = 0.85 * SPAN;
            let pen = canvas.fit(&province.name, pen, room, 9.5).unwrap_or(Pen { size: 9.5, ..pen });
            let lines = canvas.wrap(&province.name, pen, room + 4.0, 2);
            for (above, line) in (0_u8..).zip(lines.iter().rev()) {
                canvas.write(line, region.heart - point(0.0, 15.0 + 10.0 * f32::from(above)), pen);
            }
        }
    }

    /// In whichever corner has most sea, if any has enough.
    fn compass(&self, canvas: &mut Canvas) {
        let corners = [(1.0, 1.0), (0.0, 1.0), (1.0, 0.0), (0.0, 0.0)];
        let corners = corners.map(|(x, y)| {
            point(MARGIN + 40.0 + x * (WIDTH - 2.0 * MARGIN - 80.0), HEAD + 46.0 + y * (self.depth - 86.0))
        });
        let coast = || self.regions.iter().flat_map(Region::outline).map(|at| at * self.scale + self.shift);
        let room = |corner: CanvasPoint| coast().map(|at| (at - corner).length()).fold(f32::MAX, f32::min);
        let Some((at, 36.0..)) = corners.into_iter().map(|it| (it, room(it))).max_by(|a, b| a.1.total_cmp(&b.1)) else {
            return;
        };
        canvas.draw(format!(
            r#"<circle cx="{:.1}" cy="{:.1}" r="15" fill="none" stroke="{SHORE}" stroke-width=".7"/>"#,
            at.x, at.y
        ));
        for (turn, length) in (0..8).map(|nth| (45 + 90 * nth - 45 * (nth / 4), if nth < 4 { 15 } else { 25 })) {
            canvas.transformed(&format!("translate({at}) rotate({turn})"), |canvas| {
                canvas.draw(format!(
                    r#"<path d="M0-{length}L4-4L0 0L-4-4z" fill="{PAPER}" stroke="{SHORE}" stroke-width=".6"/>"#
                ));
                canvas.draw(format!(r#"<path d="M0-{length}L4-4L0 0z" fill="{SHORE}"/>"#));
            });
        }
        canvas.write(
            "N",
            at - point(0.0, 32.0),
            Pen::new(Typeface::Title, 9.0).coloured(SHORE).anchored(Anchor::Middle),
        );
    }

    /// For readers who cannot see the picture.
    fn description(&self, scene: &Scene) -> String {
        let Theatre { land, realms, .. } = self.theatre;
        let told = realms.as_listed().into_iter().filter_map(|realm| {
            let owned = land.provinces.iter().zip(&scene.owners).filter(|(_, owner)| **owner == Some(realm));
            let owned: Vec<&str> = owned.map(|(province, _)| &*province.name).collect();
            (!owned.is_empty()).then(|| format!(" {} holds {}.", realms[realm].name, listed(owned, "and")))
        });
        format!("A map of {}.{}", counted(land.provinces.len() as u64, "province"), String::from_iter(told))
    }
}
