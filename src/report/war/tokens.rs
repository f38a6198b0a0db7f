//! A chart of who held the political tokens after each battle.

use crate::campaign::Campaign;
use crate::campaign::war::politics::Politics;
use crate::report::palette::blend;
use crate::report::picture::{Anchor, Canvas, INK, PAPER, Pen, Picture, SOFT_INK, Typeface, WIDTH, point};

/// More would not fit, so a longer war shows its last.
const MOST_COLUMNS: usize = 31;

/// One side's tokens hang from the top and the other's stand on the bottom. The uncontrolled are between them.
pub fn chart(campaign: &Campaign, politics: &Politics) -> Picture {
    let settings = &campaign.setup.settings;
    let mut canvas = Canvas::default();
    let mut scores: Vec<_> = (1..).zip(&politics.rounds).map(|(number, it)| (format!("{number}"), it.score)).collect();
    if scores.last().is_none_or(|(_, last)| last.tokens != politics.score.tokens) {
        scores.push(("now".to_owned(), politics.score));
    }
    let scores = &scores[scores.len().saturating_sub(MOST_COLUMNS)..];
    let all =
        scores.iter().map(|(_, it)| it.tokens[0] + it.tokens[1] + it.uncontrolled(settings)).max().unwrap_or(1).max(1);
    let across = ((WIDTH - 48.0) / scores.len() as f32).min(56.0);
    let down = across.min(30.0).min(400.0 / f32::from(all));
    let left = WIDTH / 2.0 - across * (scores.len() - 1) as f32 / 2.0;
    let top = 72.0;
    let bottom = 72.0 + down * f32::from(all);
    let title = "The political tokens, battle by battle";
    let middle = |pen: Pen| pen.anchored(Anchor::Middle);
    canvas.write(title, point(WIDTH / 2.0, 22.0), middle(Pen::new(Typeface::Title, 17.0)));
    let colours = campaign.colours(&politics.sides);
    for ((side, colour), y) in politics.sides.iter().zip(colours).zip([top - 14.0, bottom + 36.0]) {
        let pen = middle(Pen::new(Typeface::Title, 13.0).coloured(blend(colour, INK, 0.35)));
        let name = canvas.shorten(side, pen, WIDTH - 40.0);
        canvas.write(&name, point(WIDTH / 2.0, y), pen);
    }
    for (column, (label, score)) in scores.iter().enumerate() {
        let x = left + across * column as f32;
        for token in 0..all {
            let y = top + down * (f32::from(token) + 0.5);
            let radius = down * 0.4;
            let side = [token < score.tokens[0], all - token <= score.tokens[1]].iter().position(|has_it| *has_it);
            let pen = side.map_or(format!(r#"fill="none" stroke="{SOFT_INK}" stroke-dasharray="2 2.4""#), |side| {
                format!(r#"fill="{}" stroke="{}""#, colours[side], blend(colours[side], INK, 0.6))
            });
            canvas.draw(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" {pen}/>"#));
            // Hue is never the only difference.
            if side == Some(1) {
                canvas.draw(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{:.1}" fill="{PAPER}"/>"#, radius * 0.35));
            }
        }
        canvas.write(label, point(x, bottom + 12.0), middle(Pen::new(Typeface::Plain, 10.5).coloured(SOFT_INK)));
    }
    let [first, second] = &politics.sides;
    let [ours, theirs] = politics.score.tokens;
    canvas.finish(bottom + 56.0, 2.0, title, &format!("{first} has {ours}, and {second} has {theirs}."))
}
