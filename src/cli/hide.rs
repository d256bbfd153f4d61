//! The `--hide` flag of `export` and `map`.

use super::Context;
use crate::library::Library;
use crate::query::Query;
use crate::share::{Hidden, circles_to_hide};
use crate::upkeep::secret::hide_secret;
use anyhow::Result;

#[derive(clap::Args)]
pub struct HideArgs {
    /// Leave out everything near a place: home, or 52.67,-1.43@1km [default radius: 500m]
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    hide: Vec<String>,
}

impl HideArgs {
    /// Makes and saves the library's secret, the first time that there is something to hide.
    pub fn hidden(&self, context: &Context, library: &Library, query: &Query) -> Result<Hidden> {
        if self.hide.is_empty() {
            return Ok(Hidden::default());
        }
        let circles = circles_to_hide(&self.hide, query.radius_m(), library, &context.console)?;
        Ok(Hidden::new(&circles, hide_secret(library, &context.console)?))
    }
}
