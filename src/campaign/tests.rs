//! The sample campaign is what its source gives. A campaign as players meet it is tested in `tests/player`.

use crate::workbook::template::tests::{assert_up_to_date, parts};

#[test]
fn the_committed_campaign_is_up_to_date() {
    assert_up_to_date("battles/grayrock-campaign.xlsx", &super::starter(None, None).unwrap(), parts);
}
