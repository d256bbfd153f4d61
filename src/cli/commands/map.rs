use crate::cli::hide::HideArgs;
use crate::cli::selection::SelectionArgs;
use crate::cli::{Context, Status, output};
use crate::library::{Library, layout};
use crate::map::frame::Frame;
use crate::map::{self, MapRide, Page, Picture, Size, geojson, palette};
use crate::model::wording::counted;
use crate::query::Chosen;
use crate::sys::monitor::Monitor;
use crate::sys::{disk, platform};
use anyhow::{Context as _, Result, bail, ensure};
use clap::ValueEnum;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Draw rides on one map: a page to explore, a picture or GeoJSON
///
/// The page is one file that needs no server and no network. From a terminal, it is opened in
/// your browser. Exits 1, and writes nothing, if there is no ride to draw.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides map
  rides map --date 2019 --hide home -o 2019.html
  rides map -o heat.png --size 3840x2160
  rides map --distance 100.. -o rides.geojson")]
pub struct Args {
    /// A .html, .png or .geojson file, or - for standard output [default: rides-map.html]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// What to write, whatever the file is called
    #[arg(long)]
    format: Option<Format>,

    /// What to show: 'all', or WEST,SOUTH,EAST,NORTH [default: where most of the rides are]
    #[arg(long, value_name = "BOX", allow_hyphen_values = true)]
    bounds: Option<Frame>,

    /// A picture's size in pixels [default: 1920x1080]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,

    /// A picture's colours [default: dark]
    #[arg(long)]
    theme: Option<Theme>,

    /// Do not open the page in a browser
    #[arg(long)]
    no_open: bool,

    #[command(flatten)]
    hide: HideArgs,

    #[command(flatten)]
    selection: SelectionArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    #[value(alias = "htm")]
    Html,
    Png,
    #[value(alias = "json")]
    Geojson,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Theme {
    Dark,
    Light,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let (format, file) = args.destination()?;
    let selection = args.selection.selection()?;
    let library = context.open()?;
    let hidden = args.hide.hidden(context, &library, &selection.query)?;
    let Chosen { rides: mut selected, filter } = selection.choose(&library, &context.console)?;
    let matched = selected.len();
    selected.retain(|ride| ride.has_positions() && filter.trusts_positions_of(ride));
    let rides = map::gather(&library, &selected, &hidden)?;

    for (count, reason) in [
        (matched - selected.len(), "virtual, or with no positions"),
        (selected.len() - rides.len(), "wholly within a hidden place"),
    ] {
        if count > 0 {
            context.console.note(&format!("left out {}: {reason}", counted(count, "ride")));
        }
    }
    if rides.is_empty() {
        context.console.note("no ride to draw, so no map was written");
        return Ok(Status::No);
    }

    // A page to share does not name the rider's folders, or the places in their filters.
    let find_args = if hidden.is_empty() { args.find_args(context, &library)? } else { Vec::new() };
    let write = |out: &mut dyn Write| args.write(format, &rides, &library, &find_args, out);
    let Some(file) = file else {
        output::with_stdout(|out| write(out))?;
        return Ok(Status::Yes);
    };
    disk::replace(&file, |out| write(out))?;
    output::print_lines([format!("drew {} in {}", counted(rides.len(), "ride"), file.display())])?;
    if format == Format::Html && !args.no_open && io::stdout().is_terminal() && open(&file).is_err()
    {
        context
            .console
            .note(&format!("cannot run {}: open the file in a browser", platform::OPENER));
    }
    Ok(Status::Yes)
}

impl Args {
    /// The format, and the file unless it is standard output.
    fn destination(&self) -> Result<(Format, Option<PathBuf>)> {
        let named = self.output.as_deref().filter(|path| *path != Path::new("-"));
        let format = match (self.format, named) {
            (Some(format), _) => format,
            (None, None) => Format::Html,
            (None, Some(path)) => {
                let extension = path.extension().unwrap_or_default().to_string_lossy();
                Format::from_str(&extension, true).ok().with_context(|| {
                    let path = path.display();
                    format!("cannot tell what to write to {path}: end its name in .html, .png or .geojson")
                })?
            }
        };
        if format != Format::Png && (self.size.is_some() || self.theme.is_some()) {
            bail!("--size and --theme are for a picture: add -o heat.png");
        }
        if format == Format::Geojson && self.bounds.is_some() {
            bail!("--bounds frames a page or a picture: to choose rides by area, use --enters");
        }
        let file = match (&self.output, format) {
            (Some(_), _) => named.map(Path::to_owned),
            (None, Format::Html) => Some("rides-map.html".into()),
            (None, Format::Png) => Some("rides-map.png".into()),
            (None, Format::Geojson) => Some("rides-map.geojson".into()),
        };
        if file.is_none() && format != Format::Geojson && io::stdout().is_terminal() {
            bail!("a terminal cannot show this: pipe it to a program, or name a file with -o");
        }
        Ok((format, file))
    }

    /// What `rides find` needs to select the same rides.
    fn find_args(&self, context: &Context, library: &Library) -> Result<Vec<String>> {
        let mut args =
            self.selection.selection()?.query.to_pinned_words(&context.locator(library))?;
        let usual = std::env::home_dir().and_then(|home| disk::resolve(&home.join("rides")).ok());
        if usual.as_deref() != Some(library.root()) {
            args.push(format!("--library={}", library.root().display()));
        }
        Ok(args)
    }

    fn write(
        &self,
        format: Format,
        rides: &[MapRide],
        library: &Library,
        find_args: &[String],
        out: &mut dyn Write,
    ) -> Result<()> {
        let sketches = map::sketches(rides);
        let frame = self.bounds.unwrap_or(Frame::Home);
        let bounds = || frame.bounds(&sketches).context("there is no ride to draw");
        match format {
            Format::Geojson => geojson::write(rides, out),
            Format::Png => {
                let light = self.theme == Some(Theme::Light);
                let picture = Picture {
                    size: self.size.unwrap_or(Size::FULL_HD),
                    frame: bounds()?,
                    margin: if matches!(frame, Frame::Exactly(_)) { 0.0 } else { 0.04 },
                    palette: if light { &palette::LIGHT } else { &palette::DARK },
                };
                picture.write(&sketches, out)
            }
            Format::Html => {
                let (units, street_style) = (library.config().units, street_style(library)?);
                Page { opening: bounds()?, units, street_style, find_args }.write(rides, out)
            }
        }
    }
}

fn street_style(library: &Library) -> Result<Option<&str>> {
    let style = library.config().map_style.as_deref();
    ensure!(
        style.is_none_or(|style| style.starts_with("https://") || style.starts_with("http://")),
        "map_style in {} must be the address of a MapLibre style, starting with https://",
        library.root().join(layout::CONFIG).display()
    );
    Ok(style)
}

/// Does not wait: the opener may be the browser itself.
fn open(file: &Path) -> io::Result<()> {
    let mut opener = Command::new(platform::OPENER);
    opener.arg(std::path::absolute(file)?);
    opener.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(drop)
}
