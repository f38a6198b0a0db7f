//! Which sheet a workbook opens at, and where on it.

use super::workbook::section;
use crate::xlsx::address::CellRef;
use crate::xlsx::book::{Book, Sheet, SheetId};
use crate::xlsx::xml::Element;

#[derive(Clone, Copy)]
pub enum View {
    Behind,
    InFront { top: u32, cursor: CellRef },
}

pub fn is_selected(book: &Book, sheet: &Sheet) -> bool {
    let selected = book.package.stream(&sheet.part, |parser| {
        parser.root()?;
        while let Some(start) = parser.open()? {
            if start.is("sheetData") {
                break;
            }
            let views = parser.finish(start)?;
            if views.is("sheetViews") {
                return Ok(views.children.iter().any(|view| view.flag("tabSelected")));
            }
        }
        Ok(false)
    });
    selected.unwrap_or(false)
}

pub fn put_in_front(workbook: &mut Element, sheet: SheetId) {
    let earlier = ["fileVersion", "fileSharing", "workbookPr", "AlternateContent", "revisionPtr", "workbookProtection"];
    let views = workbook.ensure(workbook.new_element("bookViews"), &earlier);
    views.ensure(views.new_element("workbookView"), &[]).set("activeTab", sheet.0);
}

impl View {
    /// `head` is the worksheet with the sections before its rows.
    pub fn apply(self, head: &mut Element) {
        let views = head.new_element("sheetViews");
        let views = section(head, views);
        let Self::InFront { top, cursor } = self else {
            for view in &mut views.children {
                view.unset("tabSelected");
            }
            return;
        };
        let view = views.ensure(views.new_element(r#"sheetView workbookViewId="0""#), &[]);
        view.set("tabSelected", 1);
        let mut selection = view.new_element("selection").with("activeCell", cursor).with("sqref", cursor);
        match view.child_mut("pane") {
            None => view.set("topLeftCell", CellRef::new(top, 0)),
            Some(pane) if pane.get("state").is_some_and(|state| state.starts_with("frozen")) => {
                let frozen_rows = pane.real("ySplit").unwrap_or(0.0) as u32;
                let frozen_cols = pane.real("xSplit").unwrap_or(0.0) as u32;
                pane.set("topLeftCell", CellRef::new(top.max(frozen_rows), frozen_cols));
                if let Some(active) = pane.get("activePane") {
                    selection.set("pane", active);
                }
            }
            // A window that the player has split is theirs to scroll.
            Some(_) => return,
        }
        view.children.retain(|child| !child.is("selection"));
        view.ensure(selection, &["pane"]);
    }
}
