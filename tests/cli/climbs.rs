//! Tests of climbs.
