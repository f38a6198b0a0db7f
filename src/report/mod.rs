//! Write-ups of battles and campaigns, with maps.
