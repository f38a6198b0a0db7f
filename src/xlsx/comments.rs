//! What is pinned to cells: notes, and the threaded comments of newer Excels.

use std::collections::BTreeMap;

use super::address::CellRef;
use super::book::{Book, SheetId};
use super::layout::block_of;
use super::strings::{decode, words_of_run};
use super::xml::Element;

/// How the note begins that Excel leaves for older programs in place of a thread.
const STAND_IN: &str = "[Threaded comment]";

impl Book {
    /// The words on each cell that has any, without their author's name. A thread's replies follow it line by line,
    /// and one that is resolved has no words.
    pub fn comments(&self, id: SheetId) -> BTreeMap<CellRef, String> {
        let mut comments = BTreeMap::new();
        let Ok(links) = self.package.links(&self.sheet(id).part) else { return comments };
        let parts = |kind| links.parts(kind).filter_map(|part| self.package.tree(&part).ok());
        for part in parts("comments") {
            for note in part.list("commentList") {
                let author = note.number::<usize>("authorId").and_then(|id| part.list("authors").get(id));
                if let Some(block) = block_of(note) {
                    comments.insert(block.first, words_of_note(note, &author.map(Element::text).unwrap_or_default()));
                }
            }
        }

        let mut resolved = Vec::new();
        for part in parts("threadedComment") {
            for post in part.all("threadedComment") {
                let Some(block) = block_of(post) else { continue };
                let thread = comments.entry(block.first).or_default();
                if post.get("parentId").is_none() {
                    thread.clear();
                }
                *thread += &format!("{}\n", post.child("text").map(Element::text).unwrap_or_default());
                if post.flag("done") {
                    resolved.push(block.first);
                }
            }
        }
        comments.retain(|at, words| !resolved.contains(at) && !words.trim().is_empty());
        comments
    }
}

fn words_of_note(note: &Element, author: &str) -> String {
    let runs = note.list("text").iter().filter_map(words_of_run);
    let text: String = runs.map(|words| decode(&words.text()).into_owned()).collect();
    if text.starts_with(STAND_IN)
        && let Some((_, thread)) = text.split_once("Comment:")
    {
        return thread.replace("Reply:", "");
    }
    text.strip_prefix(&format!("{author}:")).unwrap_or(&text).to_owned()
}
