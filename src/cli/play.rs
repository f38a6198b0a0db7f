//! The `play` command.

use super::{Done, Failure};

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Done {
    Err(Failure::Call("This command is not built yet.".to_owned()))
}
