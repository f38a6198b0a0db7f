//! What a war's seasons are called.

use crate::campaign::rules::settings::CampaignSettings;
use crate::words::{capitalised, fold};

impl CampaignSettings {
    /// `Spring 1757`, or with no year to start from `Season 3: spring of year 2`.
    pub fn season_name(&self, number: usize) -> String {
        if self.start_year.is_some() {
            return capitalised(&self.date(number));
        }
        let (year, name) = self.year_and_season(number);
        match name {
            Some(name) => format!("Season {number}: {name} of year {}", year + 1),
            None => format!("Season {number}: year {}", year + 1),
        }
    }

    /// As it stands in a sentence: `spring 1757`, or with no year to start from `season 3`.
    pub fn date(&self, number: usize) -> String {
        let Some(start) = self.start_year else { return format!("season {number}") };
        let (years, name) = self.year_and_season(number);
        let year = usize::from(start) + years;
        match name {
            Some(name) => format!("{name} {year}"),
            None if self.seasons_per_year == 1 => year.to_string(),
            None => format!("season {} of {year}", number - years * usize::from(self.seasons_per_year)),
        }
    }

    /// The number of the season that the player means by `3`, `Season 3`, `Spring 1757` or `spring of year 2`.
    pub fn season_called(&self, text: &str) -> Option<usize> {
        let wanted = fold(text);
        let is_called = |number: &usize| {
            let name = self.season_name(*number);
            let after_number = name.split_once(": ").map_or("", |(_, rest)| rest);
            let with_of = self.date(*number).replacen(' ', " of ", 1);
            [&name, after_number, &with_of].iter().any(|name| fold(name) == wanted)
        };
        if wanted.is_empty() {
            return None;
        }
        if let Some(number) = (1..=usize::from(self.season_limit)).find(is_called) {
            return Some(number);
        }
        let typed = text.trim().to_lowercase();
        typed.trim_start_matches("season").trim().parse().ok().filter(|number| *number > 0)
    }

    /// The years that have gone by before a season, and any name that it has.
    fn year_and_season(&self, number: usize) -> (usize, Option<&str>) {
        let per_year = usize::from(self.seasons_per_year);
        let names = match (self.own_season_names(), per_year) {
            (Some(own), _) => own,
            (None, 2) => vec!["spring", "autumn"],
            (None, 3 | 4) => vec!["spring", "summer", "autumn", "winter"],
            (None, _) => Vec::new(),
        };
        let earlier = number.saturating_sub(1);
        (earlier / per_year, names.get(earlier % per_year).copied())
    }

    pub fn own_season_names(&self) -> Option<Vec<&str>> {
        let names = self.season_names.split([',', ';', '\n']).flat_map(|it| it.split(" and "));
        let names: Vec<&str> = names.map(str::trim).filter(|name| !name.is_empty()).collect();
        (!names.is_empty()).then_some(names)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_season_is_known_however_the_player_puts_it() {
        let undated = CampaignSettings::default();
        let dated = CampaignSettings { start_year: Some(1757), ..CampaignSettings::default() };
        let yearly = CampaignSettings { seasons_per_year: 1, ..dated.clone() };
        for typed in ["3", " Season 3", "season3", "Spring of year 2", "Season 3: spring of year 2"] {
            assert_eq!(undated.season_called(typed), Some(3), "{typed}");
        }
        for typed in ["4", "Season 4", "autumn 1758", "Autumn, 1758", "Autumn of 1758"] {
            assert_eq!(dated.season_called(typed), Some(4), "{typed}");
        }
        assert_eq!(yearly.season_called("1759"), Some(3));
        for typed in ["", "0", "Autumn", "Winter 1758", "Battle 3"] {
            assert_eq!(dated.season_called(typed), None, "{typed}");
        }
    }
}
