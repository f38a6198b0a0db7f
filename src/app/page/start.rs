//! What there is to begin with: the sample battles, and new workbooks.

use super::course::map;
use super::requests::SampleKind;
use crate::app::{BATTLES, Design, Error, FileName, Medium, Preset, WarKind, Worded, war_starter};

view! {
    pub struct SampleView {
        pub sample: SampleKind,
        pub title: String,
        pub about: String,
        pub rules: &'static str,
        /// The opening position, for a sample battle.
        pub map: Option<super::course::MapView>,
    }
}

/// The sample battles, and then a new battle under each preset.
pub fn samples() -> Result<Vec<SampleView>, Error> {
    let battle = |name: &str| {
        let Design { title, about, preset, setup, rules, .. } = BATTLES.design(name)?;
        let sample = SampleKind::Battle { name: name.to_owned() };
        let map = Some(map("", "", &setup, &rules, &[], &[]));
        Ok(SampleView { sample, title, about, rules: preset.word(), map })
    };
    let templates = Preset::ALL.iter().map(|preset| {
        let sample = SampleKind::Template { preset: preset.to_string(), drawn: true };
        Ok(SampleView {
            sample,
            title: preset.to_string(),
            about: preset.credit().to_owned(),
            rules: preset.word(),
            map: None,
        })
    });
    BATTLES.names().map(battle).chain(templates).collect()
}

pub fn workbook(sample: &SampleKind) -> Result<(FileName, Vec<u8>), Error> {
    let preset = |word: &str| Preset::read(word).map_err(Error::new);
    let (name, bytes) = match sample {
        SampleKind::Battle { name } => (name.as_str(), BATTLES.design(name).and_then(|it| it.workbook(it.medium))),
        SampleKind::Template { preset: word, drawn } => {
            ("battle", Design::template(preset(word)?)?.workbook(if *drawn { Medium::Drawn } else { Medium::Typed }))
        }
        SampleKind::Campaign { preset: word, war } => {
            let war = WarKind::read(war).map_err(Error::new)?;
            let preset = preset(word)?;
            let name = if war == WarKind::Fixtures { "campaign" } else { "war" };
            (name, war_starter(war, Some(preset).filter(|it| *it != Preset::default()), None))
        }
    };
    Ok((format!("{name}.xlsx").into(), bytes?))
}
