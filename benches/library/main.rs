//! `cargo bench --bench library -- [RIDES] [--browser] [--real FOLDER] [--only GROUP]`
//!
//! `rides` against its peers, on a made-up history and on any folder of real files. It needs
//! gpsbabel and Python, and about 8 GB of disk at the usual 1,500 rides.

mod bench;
mod growth;
mod history;
mod peers;
mod real;
mod synthetic;
mod timing;
mod weekly;

use bench::Bench;
use std::cell::Cell;
use std::path::Path;

fn main() {
    let args: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    // The benchmark runs itself for work that should be a process of its own.
    match &args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["make", folder, rides, scale] => {
            synthetic::write(folder.as_ref(), rides.parse().unwrap(), scale.parse().unwrap())
        }
        ["make-hard", case, size] => growth::write(case, size.parse().unwrap()),
        ["gpx-crate", folder] => peers::scan_with_the_gpx_crate(folder.as_ref()),
        ["stat", folders @ ..] => println!(
            "{}",
            folders.iter().map(|folder| peers::stat_everything(folder.as_ref())).sum::<u64>()
        ),
        options => run(options),
    }
}

fn run(options: &[&str]) {
    let value_of = |flag| options.iter().skip_while(|option| **option != flag).nth(1).copied();
    let is_wanted = |group| value_of("--only").is_none_or(|only| only == group);
    let rides = options.iter().find_map(|option| option.parse().ok()).unwrap_or(1500);
    let peak = Cell::new(0);
    println!("{} threads", rayon::current_num_threads());

    if let Some(folder) = value_of("--real").filter(|_| is_wanted("real")) {
        real::run(&Path::new(folder).canonicalize().unwrap(), &Bench::new(&peak));
    }
    if is_wanted("history") {
        history::run(&Bench::with_history(rides, 1.0, &peak), options.contains(&"--browser"));
    }
    if is_wanted("weekly") {
        weekly::run(rides * 5 / 3, &peak);
    }
    if is_wanted("growth") {
        growth::run(rides, &peak);
    }
    timing::heading("Memory");
    timing::limit("peak memory of any `rides` command above", peak.get() as f64 / 1e6, 250.0, "MB");
}
