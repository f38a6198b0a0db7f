//! The `verify` command: whether the recorded battle follows from its dice and decisions.

use super::flags::JsonFlag;
use super::progress::meanwhile;
use super::{Done, console};
use crate::app::{Error, FileName, Store, Verification};
use crate::native::Disk;

#[derive(Debug, clap::Args)]
pub struct VerifyArgs {
    /// A workbook that resolve or play has saved
    file: FileName,
    #[command(flatten)]
    json: JsonFlag,
}

pub fn run(args: VerifyArgs) -> Done {
    let verification = meanwhile("Replaying", || Verification::of(Disk.read(&args.file)?, &args.file))?;
    console::warn(Disk.caution(&args.file));
    if args.json.json {
        console::json(&verification);
    } else {
        for line in &verification.account {
            console::say(line);
        }
    }
    let Some(first) = verification.first_difference else { return Ok(()) };
    Err(Error::new(format!("The battle does not verify. {first}")).in_file(&args.file).into())
}
