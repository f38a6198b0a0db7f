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
        while let Some(start) = parser.open()?.filter(|start| !start.is("sheetData")) {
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
    let views = workbook.ensure(workbook.kin("bookViews"), &earlier);
    views.ensure(views.kin("workbookView"), &[]).set("activeTab", sheet.0);
}

impl View {
    /// `head` is the worksheet with the sections before its rows.
    pub fn apply(self, head: &mut Element) {
        let views = head.kin("sheetViews");
        let views = section(head, views);
        let Self::InFront { top, cursor } = self else {
            return views.children.iter_mut().for_each(|view| view.unset("tabSelected"));
        };
        let view = views.ensure(views.kin(r#"sheetView workbookViewId="0""#), &[]);
        view.set("tabSelected", 1);
        let mut selection = view.kin("selection").with("activeCell", cursor).with("sqref", cursor);
        match view.child_mut("pane") {
            None => view.set("topLeftCell", CellRef::new(top, 0)),
            Some(pane) if pane.get("state").is_some_and(|state| state.starts_with("frozen")) => {
                let [rows, cols] = ["ySplit", "xSplit"].map(|split| pane.real(split).unwrap_or(0.0) as u32);
                pane.set("topLeftCell", CellRef::new(top.max(rows), cols));
                pane.get("activePane").iter().for_each(|active| selection.set("pane", active));
            }
            // A window that the player has split is theirs to scroll.
            Some(_) => return,
        }
        view.children.retain(|child| !child.is("selection"));
        view.ensure(selection, &["pane"]);
    }
}
