//! Tests that use the built program as a player does. They are one binary, so that it is linked once.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod app;
mod batch;
mod beside_excel;
mod boards;
mod briefing;
mod campaign;
mod excel;
mod grids;
mod habits;
mod house_rules;
mod layers;
mod mail;
mod meant;
mod names;
mod odds;
mod open;
mod orders;
mod own_work;
mod play;
mod recipes;
mod repair;
mod report;
mod resolve;
mod resume;
mod scenarios;
mod sheets;
mod support;
mod tables;
mod templates;
mod tinkering;
mod verify;
mod windows;
