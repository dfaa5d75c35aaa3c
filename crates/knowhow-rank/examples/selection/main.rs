//! Measures how well the ranker selects skills, and prints the tables of `docs/ranking.md`.
//!
//! `cargo run --release -p knowhow-core --example selection -- FOLDER`

mod cost;
mod data;
mod quality;
mod trial;

use std::error::Error;
use std::path::PathBuf;

use data::Data;
use trial::Library;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).map(PathBuf::from);
    let data = Data::read(&folder.ok_or("give the folder that holds dev.jsonl, skills and licences")?)?;
    let library = Library::new(&data.skills, |_| false);
    quality::by_pool(&data, &library);
    quality::by_source(&data, &library);
    quality::cross_validated_gate(&data, &library);
    quality::two_requests(&data, &library);
    quality::without_bodies(&data);
    cost::by_size(&data);
    Ok(())
}

fn print_heading(columns: &str) {
    println!("\n| {columns} |\n|{}", "---|".repeat(columns.split('|').count()));
}
