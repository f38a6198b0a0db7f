//! Templates, signatures, and a file that changes while a battle is fought.

use std::io::{Cursor, Read, Write};
use std::process::Stdio;

use boardless::app::{BattleOptions, CampaignPlan, Destination, ExtraOutputs, MemoryStore, OpenCampaign};

use super::{OUT, desk_with, run};
use crate::repair;
use crate::support::{Desk, project};

#[test]
fn a_template_gives_a_workbook_unless_it_is_replaced() {
    let desk = desk_with(&["template.xltx"]);
    let is_template = |file: &str| desk.part(file, "[Content_Types].xml").contains("template.main");
    run(&desk, "resolve template.xltx --turns 1");
    desk.ok("resolve template.xltx --turns 1");
    desk.ok("adopt template.xltx");
    desk.ok("resolve template.xltx --turns 1 --in-place");
    let files = [OUT, "template.turn-01.xlsx", "template.adopted.xlsx", "template.xltx"];
    assert_eq!(files.map(is_template), [false, false, false, true]);
}

#[test]
fn a_signed_workbook_is_warned_of() {
    for (file, command) in
        [("rich-text.xlsx", "resolve"), ("rich-text.xlsx", "adopt"), ("roster-as-table.xlsx", "campaign")]
    {
        let desk = desk_with(&[file]);
        let mut zip = zip::ZipWriter::new_append(Cursor::new(desk.bytes(file))).unwrap();
        zip.start_file("_xmlsignatures/sig1.xml", zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(b"<Signature/>").unwrap();
        std::fs::write(desk.path(file), zip.finish().unwrap().into_inner()).unwrap();
        let ran = run(&desk, &format!("{command} {file}"));
        assert!((ran.out + &ran.err).contains("the signature does not hold"), "{command}");
    }
}

#[test]
fn a_file_that_changed_during_play_is_not_replaced() {
    let desk = Desk::with_board("grayrock-typed.xlsx");
    let file = "grayrock-typed.xlsx";
    let mut command = desk.command();
    command.args(["play", file, "--side", "both", "--seed", "1", "--in-place"]);
    let mut game = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // It has read the file by the time that it says anything.
    game.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    desk.retype(file, "Sides", |rows| rows.push(vec!["Note: saved in the meantime".to_owned()]));
    let changed = desk.bytes(file);
    let ended = game.wait_with_output().unwrap();
    let message = String::from_utf8(ended.stderr).unwrap();
    let kept = "grayrock-typed.turn-00.xlsx";
    assert_eq!(ended.status.code(), Some(1), "{message}");
    assert!(message.contains("has changed") && message.contains(kept), "{message}");
    assert!(desk.bytes(file) == changed);
    assert_eq!(desk.files(), [kept, file]);
    desk.ok(&format!("verify {kept}"));
}

#[test]
fn a_campaign_that_changed_while_it_was_fought_is_not_replaced() {
    let store = MemoryStore::default();
    let sample = |name| std::fs::read(project("tests/own-work").join(name)).unwrap();
    store.contents().insert("war.xlsx".to_owned(), sample("roster-as-table.xlsx"));
    let mut campaign = OpenCampaign::open(&store, &"war.xlsx".into(), &BattleOptions::default()).unwrap();
    store.contents().insert("war.xlsx".to_owned(), sample("rich-text.xlsx"));
    let plan = CampaignPlan { battles: Some(1), ..CampaignPlan::default() };
    let refusal = campaign.advance(&plan, &Destination::InPlace, &ExtraOutputs::default()).unwrap_err().to_string();
    assert!(refusal.contains("war.xlsx has changed") && refusal.ends_with("war.battle-01.xlsx"), "{refusal}");
    let files = store.contents();
    assert!(files["war.xlsx"] == sample("rich-text.xlsx") && files.len() == 3);
    assert_eq!(repair::faults(&files["war.battle-01.xlsx"]), [""; 0]);
}
