//! A write-up in the page, and the post that is made of it for wherever the player says.

use super::requests::WriteUpStyle;
use super::{PageSession, ProgressListener, Reply, downloads, no_battle, reading, separator};
use crate::app::posting::{self, PostingSteps};
use crate::app::{Alone, Error, FileName, MemoryStore, Outlet, Overwrite, Store, Voice, WriteUp, WriteUpOptions};
use crate::report::{Document, Instalment, PastablePost, PostedPicture};
use crate::words::Worded;

asked! {
    pub struct PostRequest {
        /// The `word` of an `OutletView`.
        pub outlet: String,
        /// Where the pictures will be uploaded, or nothing.
        pub image_base: String,
    }
}

view! {
    pub struct OutletView {
        pub word: String,
        pub label: &'static str,
        pub takes_address: bool,
        /// Whether its post has `rich` text.
        pub is_rich: bool,
    }

    pub struct PostView {
        pub text: String,
        pub rich: Option<String>,
        pub posting: PostingSteps,
    }
}

/// It is kept so that another outlet can be chosen without writing it all again.
pub(super) struct LastWriteUp {
    folder: FileName,
    document: Document,
    pictures: Vec<PostedPicture>,
}

impl PageSession {
    pub(super) fn write_up(
        &mut self,
        style: WriteUpStyle,
        instalment: Option<usize>,
        progress: ProgressListener,
    ) -> Result<Reply, Error> {
        progress("Weighing each turn's chances, and drawing the maps", None);
        let options = WriteUpOptions {
            voice: Voice::read(&style.voice),
            dice_notes: style.dice_notes,
            every_turn: style.every_turn,
            separator: separator(style.semicolons),
            ..WriteUpOptions::default()
        };
        let name = self.workbook_name()?;
        let campaign = if self.battle.is_none() { Some(self.open_campaign()?) } else { None };
        let posts = campaign.as_ref().map(|open| Instalment::all(&open.campaign)).unwrap_or_default();
        let instalment = instalment.and_then(|index| Some(posts.get(index)?.0));
        let folder =
            name.beside(&format!("{}-{}", name.stem(), instalment.map_or("report".to_owned(), Instalment::slug)));
        let write_up = WriteUp { folder: folder.clone(), options, overwrite: Overwrite::Replace };
        let written = match campaign {
            Some(open) => write_up.of_instalment(&open, instalment, &Alone, false)?,
            None => write_up.of_battle(self.battle.as_ref().ok_or_else(no_battle)?.battle()?, &self.files, &Alone)?,
        };

        let pictures = PostedPicture::all_in(&written.document, &|path| self.files.read(&folder.join(path)))?;
        self.handed.extend(pictures.iter().map(|picture| (picture.name.clone(), picture.bytes.clone())));
        let reply = Reply::WriteUp {
            text: String::from_utf8_lossy(&self.files.read(&write_up.name())?).into_owned(),
            folder: folder.to_string(),
            warnings: written.warnings.iter().map(|it| reading::diagnostic(it, reading::Severity::Warning)).collect(),
            voices: written.voices,
            outlets: Outlet::ALL.iter().copied().map(outlet_view).collect(),
        };
        self.written = Some(LastWriteUp { folder, document: written.document, pictures });
        Ok(reply)
    }

    pub(super) fn post(&self, asked: &PostRequest) -> Result<Reply, Error> {
        let (post, _) = self.last_write_up()?.post(asked)?;
        let posting = PostingSteps::of(&post);
        Ok(Reply::Post { post: PostView { text: post.text, rich: post.rich, posting } })
    }

    /// The files that the program writes for the same outlet.
    pub(super) fn zip_of_post(&self, asked: &PostRequest) -> Result<downloads::HandedFile, Error> {
        let written = self.last_write_up()?;
        let (post, outlet) = written.post(asked)?;
        let folder = FileName::from(format!("{}-{outlet}", written.folder.last()));
        let files = MemoryStore::default();
        let add = &mut |name: &str, bytes: &[u8]| files.save(&folder.join(name), bytes, Overwrite::Replace).map(drop);
        posting::add_files(&post, &written.pictures, outlet, add)?;
        downloads::zip_of_folder(&files, &folder.to_string())
    }

    fn last_write_up(&self) -> Result<&LastWriteUp, Error> {
        self.written.as_ref().ok_or_else(|| Error::new("Nothing has been written up."))
    }
}

impl LastWriteUp {
    fn post(&self, asked: &PostRequest) -> Result<(PastablePost, Outlet), Error> {
        let outlet = Outlet::read(&asked.outlet).map_err(Error::new)?;
        // The box is out of sight for the others, and may have another outlet's address in it.
        let image_base = outlet.takes_address().then_some(asked.image_base.as_str());
        Ok((PastablePost::of(&self.document, &self.pictures, outlet, image_base), outlet))
    }
}

fn outlet_view(outlet: Outlet) -> OutletView {
    OutletView {
        word: outlet.to_string(),
        label: outlet.label(),
        takes_address: outlet.takes_address(),
        is_rich: outlet.takes_html(),
    }
}
