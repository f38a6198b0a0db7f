//! All that a brief says, as plain values. Its sheets are written from these, and it carries them for the page to show.

/// Declares what is both written in a brief and read from one.
macro_rules! carried {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(default)]
        $item
    )*};
}

carried! {
    pub struct BriefContents {
        pub player: String,
        pub title: String,
        /// How things stand, in a line, and anything more that the answer turns on.
        pub heading: String,
        pub facts: Vec<String>,
        pub sections: Vec<BriefingSection>,
        /// Each is a sheet.
        pub tables: Vec<BriefTable>,
        pub write_ups: Vec<BriefingSection>,
        /// The map's width and height, in the units of its spots.
        pub size: [f32; 2],
        pub spots: Vec<MapSpot>,
        /// None if no orders are wanted.
        pub takers: Vec<OrderTaker>,
        /// In a war: the column that says whose an order is, since each army has just one.
        pub key_column: Option<usize>,
    }

    pub struct BriefingSection {
        pub title: String,
        pub lines: Vec<String>,
    }

    pub struct BriefTable {
        pub name: String,
        pub headings: Vec<String>,
        pub rows: Vec<Vec<String>>,
    }

    /// A square or a province.
    pub struct MapSpot {
        pub name: String,
        /// An SVG path.
        pub outline: String,
        pub middle: [f32; 2],
        /// What is there.
        pub told: String,
    }

    /// A wing, an army, a unit that is to come on, or the whole side.
    pub struct OrderTaker {
        pub name: String,
        pub spot: Option<String>,
        pub kinds: Vec<OrderKind>,
    }

    pub struct OrderKind {
        pub label: String,
        /// What to click. Empty if there is nothing to.
        pub prompt: String,
        pub offers: Vec<OrderOffer>,
        /// For an order that may name any spot: its cells, and the one of them that takes the name.
        pub anywhere: Option<(Vec<String>, usize)>,
    }

    pub struct OrderOffer {
        pub label: String,
        /// The one to click. With none it is a button.
        pub spot: Option<String>,
        /// Its row of Orders or Moves, without the Status.
        pub cells: Vec<String>,
        /// Fuller orders that may then take its place, such as the same move with an attack.
        pub then: Vec<OrderOffer>,
    }
}

impl BriefingSection {
    pub fn new(title: impl Into<String>, lines: Vec<String>) -> Self {
        Self { title: title.into(), lines }
    }
}

impl BriefTable {
    pub fn new(name: &str, headings: &[&str]) -> Self {
        let headings = headings.iter().map(|heading| (*heading).to_owned()).collect();
        Self { name: name.to_owned(), headings, rows: Vec::new() }
    }

    /// Without the columns that no row has anything in.
    #[must_use]
    pub fn trimmed(mut self) -> Self {
        for col in (1..self.headings.len()).rev() {
            if self.rows.iter().all(|row| row[col].is_empty()) {
                self.headings.remove(col);
                for row in &mut self.rows {
                    row.remove(col);
                }
            }
        }
        self
    }
}

impl OrderKind {
    /// One that is given by a button alone.
    pub fn plain(label: &str, cells: Vec<String>) -> Self {
        let offer = OrderOffer { label: label.to_owned(), cells, ..OrderOffer::default() };
        Self { label: label.to_owned(), offers: vec![offer], ..Self::default() }
    }

    pub fn by_clicking(label: &str, prompt: String, offers: Vec<OrderOffer>) -> Self {
        Self { label: label.to_owned(), prompt, offers, anywhere: None }
    }
}

impl OrderOffer {
    pub fn at(spot: impl ToString, label: String, cells: Vec<String>) -> Self {
        Self { label, spot: Some(spot.to_string()), cells, then: Vec::new() }
    }
}
