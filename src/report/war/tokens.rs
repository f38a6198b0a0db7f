//! A chart of who held the political tokens after each battle.

use crate::campaign::Campaign;
use crate::campaign::war::politics::{PoliticalScore, Politics};
use crate::engine::battle::NationColour;
use crate::report::palette::blend;
use crate::report::picture::{Anchor, Canvas, CanvasPoint, INK, PAPER, Pen, Picture, SOFT_INK, Typeface, WIDTH, point};

/// More would not fit, so a longer war shows its last.
const MOST_COLUMNS: usize = 31;
const TITLE: &str = "The political tokens, battle by battle";
/// Where the columns begin, below the title and the first side's name.
const TOP: f32 = 72.0;

/// One side's tokens hang from the top and the other's stand on the bottom. The uncontrolled are between them.
pub fn chart(campaign: &Campaign, politics: &Politics) -> Picture {
    let settings = &campaign.setup.settings;
    let columns = labelled_scores(politics);
    let columns = &columns[columns.len().saturating_sub(MOST_COLUMNS)..];
    let totals = columns.iter().map(|(_, score)| score.tokens[0] + score.tokens[1] + score.uncontrolled(settings));
    let rows = totals.max().unwrap_or(1).max(1);

    let column_width = ((WIDTH - 48.0) / columns.len() as f32).min(56.0);
    let row_height = column_width.min(30.0).min(400.0 / f32::from(rows));
    let left = WIDTH / 2.0 - column_width * (columns.len() - 1) as f32 / 2.0;
    let bottom = TOP + row_height * f32::from(rows);

    let mut canvas = Canvas::default();
    canvas.write(TITLE, point(WIDTH / 2.0, 22.0), centred_pen(Typeface::Title, 17.0));
    let colours = campaign.colours(&politics.sides);
    for (side, y) in [(0, TOP - 14.0), (1, bottom + 36.0)] {
        let pen = centred_pen(Typeface::Title, 13.0).coloured(blend(colours[side], INK, 0.35));
        let name = canvas.shorten(&politics.sides[side], pen, WIDTH - 40.0);
        canvas.write(&name, point(WIDTH / 2.0, y), pen);
    }

    for (column, (label, score)) in columns.iter().enumerate() {
        let x = left + column_width * column as f32;
        for row in 0..rows {
            let y = TOP + row_height * (f32::from(row) + 0.5);
            draw_token(&mut canvas, point(x, y), row_height * 0.4, holder(score, row, rows), colours);
        }
        canvas.write(label, point(x, bottom + 12.0), centred_pen(Typeface::Plain, 10.5).coloured(SOFT_INK));
    }

    let [first, second] = &politics.sides;
    let [ours, theirs] = politics.score.tokens;
    canvas.finish(bottom + 56.0, 2.0, TITLE, &format!("{first} has {ours}, and {second} has {theirs}."))
}

/// The score after each battle, and the score now if that is different. Never empty.
fn labelled_scores(politics: &Politics) -> Vec<(String, PoliticalScore)> {
    let mut scores = Vec::new();
    for (index, round) in politics.rounds.iter().enumerate() {
        scores.push(((index + 1).to_string(), round.score));
    }
    if scores.last().is_none_or(|(_, last)| last.tokens != politics.score.tokens) {
        scores.push(("now".to_owned(), politics.score));
    }
    scores
}

/// The side whose token is in this row of a column, counting from the top.
fn holder(score: &PoliticalScore, row: u16, rows: u16) -> Option<usize> {
    if row < score.tokens[0] {
        Some(0)
    } else if rows - row <= score.tokens[1] {
        Some(1)
    } else {
        None
    }
}

fn draw_token(canvas: &mut Canvas, at: CanvasPoint, radius: f32, holder: Option<usize>, colours: [NationColour; 2]) {
    let CanvasPoint { x, y } = at;
    let pen = match holder {
        Some(side) => format!(r#"fill="{}" stroke="{}""#, colours[side], blend(colours[side], INK, 0.6)),
        None => format!(r#"fill="none" stroke="{SOFT_INK}" stroke-dasharray="2 2.4""#),
    };
    canvas.draw(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" {pen}/>"#));

    // The second side's have a hole, so that hue is never the only difference.
    if holder == Some(1) {
        canvas.draw(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{:.1}" fill="{PAPER}"/>"#, radius * 0.35));
    }
}

fn centred_pen(typeface: Typeface, size: f32) -> Pen {
    Pen::new(typeface, size).anchored(Anchor::Middle)
}
