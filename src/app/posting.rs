//! A post that is ready to paste, as files: its text, and its pictures by number.

use std::collections::BTreeMap;

use super::{Error, Outlet};
use crate::report::{FileSink, PastablePost, PostedPicture, WrittenReport};

/// What the player is told of a post that has been written.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PostingSteps {
    /// It is not in the text, since a post has a box of its own for that.
    pub title: String,
    pub steps: Vec<String>,
    pub needs_upload: bool,
}

impl PostingSteps {
    pub(super) fn of(post: &PastablePost) -> Self {
        Self { title: post.title.clone(), steps: post.steps.clone(), needs_upload: post.needs_upload }
    }
}

pub(super) fn add_files(
    post: &PastablePost,
    pictures: &[PostedPicture],
    outlet: Outlet,
    add: FileSink,
) -> Result<(), Error> {
    for picture in pictures {
        add(&picture.name, &picture.bytes)?;
    }
    add(outlet.file_name(), post.file().as_bytes())
}

/// Has a write-up made, and adds only the post that comes of it.
pub(super) fn write_post(
    write: impl FnOnce(FileSink) -> Result<WrittenReport, Error>,
    outlet: Outlet,
    image_base: Option<&str>,
    add: FileSink,
) -> Result<(WrittenReport, PostingSteps), Error> {
    let mut made = BTreeMap::new();
    let mut written = write(&mut |name, bytes| {
        // They are bulky, and no post shows one.
        if !name.ends_with(".svg") {
            made.insert(name.to_owned(), bytes.to_vec());
        }
        Ok(())
    })?;
    let read = |path: &str| made.get(path).cloned().ok_or_else(|| Error::new(format!("{path} was not drawn.")));
    let pictures = PostedPicture::all_in(&written.document, &read)?;
    let post = PastablePost::of(&written.document, &pictures, outlet, image_base);
    add_files(&post, &pictures, outlet, add)?;
    written.pictures = pictures.into_iter().map(|picture| picture.name).collect();
    Ok((written, PostingSteps::of(&post)))
}
